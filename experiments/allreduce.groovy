// How long does an all-reduce take, from 8 bytes to 64 MiB?
//
//   java -jar runner.jar experiments/allreduce.groovy
//   java -jar runner.jar experiments/allreduce.groovy -P ranks=2,4
experiment('allreduce') {
    description 'All-reduce of float32, from 8 B to 64 MiB'
    ranks  param('ranks', null)    // null leaves the count to the machine
    ops    all_reduce
    dtypes float32
    sizes  8.B..64.MiB             // a range of sizes doubles
}
