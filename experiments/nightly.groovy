// The script for cron or CI. It ends with exit 1 if a limit is missed or anything got slower:
//   java -jar runner.jar experiments/nightly.groovy --baseline runs/nightly
experiment('nightly') {
    description 'The collectives of a training job, at small and middling sizes'
    ranks    param('ranks', null)
    ops      all_reduce, all_gather, reduce_scatter, all_to_all, broadcast
    sizes    param('sizes', 8.B..4.MiB)
    budget   param('budget', 50.ms)
    launches param('launches', 3)    // launches differ far more than samples do, so take several

    // A comparison misses a slow drift, and knows nothing on the first night. Limits cover both.
    // Set these a little short of what your machine does when it is well.
    expect busbw, atLeast: param('busbw', 0.001.GBps), op: all_reduce, size: max
    expect alpha, atMost: param('alpha', 50.ms), op: all_reduce
}
