experiment('step words') {
    ranks   4
    ops     all_to_all_v
    traffic even, skew: 4, matrix: 'traffic.txt'
    groups([[0, 3], [1, 2]])
    step('layer') {
        all_gather 64.MiB, dtype: bfloat16, groups: across_hosts
        overlap {
            compute 3.ms
            sequence {
                reduce 1.MiB, reduction: max, root: 1
                barrier()
            }
        }
        repeat(4) { all_to_all_v 8.MiB, groups: [stride: 2], traffic: [skew: 2] }
    }
    expect median, atMost: 1.s, step: 'layer'
}
