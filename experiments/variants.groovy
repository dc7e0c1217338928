// Which way to all-reduce is the fastest? Each experiment asks one question, and the report names
// the winner of each for every range of sizes.

// Words above the experiments hold for all of them.
device host
ops    all_reduce
sizes  param('sizes', 64.B..4.MiB), factor: 16
budget param('budget', 200.ms)

experiment('types') {
    description 'Element types, in place or not'
    dtypes  float32, float64, int32    // an experiment is the product of its sweeps: 3 x 2 series
    inPlace false, true
}

experiment('bindings') {
    description 'Calling libmpi directly, or through the Java bindings of Open MPI'
    mpiBinding direct, official        // each value needs a launch of its own
    launches   param('launches', 3)    // launches take turns, so drift favours neither
}
