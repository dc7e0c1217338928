experiment('cluster') {
    description 'Four hosts, one link at a quarter of the rate'
    hosts    'node-a', 'node-b', 'node-c', 'node-d'
    ops      all_reduce, barrier
    dtypes   float32
    sizes    8.B..4.KiB, factor: 8
    trials   10
    env      EXAMPLE: 'text, with a comma'
    links {
        sizes 256.KiB, 1.MiB
    }
    expect no_slow_links
}
