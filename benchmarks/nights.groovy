// One night of benchmarks/nights on shared memory: 102 points, with slowdown.c between the ranks and MPI.
experiment('night') {
    device   host
    ranks    2
    ops      all_reduce, all_gather, reduce_scatter, all_to_all, broadcast, sendrecv
    sizes    8.B..512.KiB
    budget   4.ms
    launches 3
    env      LD_PRELOAD: param('shim', ''), SLOW_PERCENT: param('percent', 0),
             SLOW_FROM: param('from', 0), SLOW_TO: param('to', 0)
}
