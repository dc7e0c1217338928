// One night of benchmarks/nights on two hosts whose link is limited: one curve, launched once.
experiment('night') {
    device host
    hosts  'node-a', 'node-b'
    ranks  2
    ops    all_reduce
    sizes  1.KiB..2.MiB
    budget 150.ms
}
