// How do the ops compare?
//
// Several values for one word are a sweep. Here: every op, at a small, a middling and a large size.
experiment('collectives') {
    description 'Every op on host memory'
    device host
    ranks  param('ranks', 2)
    ops    all_reduce, all_gather, reduce_scatter, all_to_all,
           broadcast, reduce, gather, scatter,
           pt2pt, sendrecv, barrier
    sizes  param('sizes', [64.B, 16.KiB, 4.MiB])    // or a range: -P sizes=8..64M
    budget param('budget', 200.ms)                  // the most time that one point may take
}
