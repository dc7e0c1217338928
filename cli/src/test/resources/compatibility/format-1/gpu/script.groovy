experiment('unaligned') {
    ranks    3
    affinity none
    ops      all_gather
    sizes    1000.B, 4000.B, 1.MiB
    warmups  0
    trials   3
}
