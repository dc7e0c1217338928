// A first experiment, to change as you like.
//
//   java -jar runner.jar check starter.groovy       finds mistakes, and runs nothing
//   java -jar runner.jar starter.groovy -P ranks=2,4
experiment('starter') {
    description 'All-reduce and all-gather, from 8 bytes to 4 MiB'
    ranks  param('ranks', null)       // without -P: one for each GPU, or 2
    ops    all_reduce, all_gather     // several values are a sweep
    dtypes float32
    sizes  8.B..4.MiB                 // doubling
    budget 200.ms                     // the most time for one point

    // launches 3
    // env NCCL_ALGO: [null, 'Tree']
    // expect busbw, atLeast: 1.GBps, op: all_reduce, size: 4.MiB
}
