// Does NCCL pick the best algorithm and protocol here? Each row's note says which it really ran.
backend nccl
ops     all_reduce
sizes   param('sizes', 1.KiB..256.MiB), factor: 4
budget  param('budget', 500.ms)

experiment('forced') {
    description 'Every algorithm with every protocol'
    // NCCL leaves LL128 out on links where it can corrupt data. If it does here, the check says so.
    env NCCL_ALGO: ['Ring', 'Tree'], NCCL_PROTO: ['LL', 'LL128', 'Simple']
}

experiment('own_choice') {
    description 'What NCCL picks by itself, and how much of a call is its launch'
    env    NCCL_ALGO: null, NCCL_PROTO: null
    graphs false, true
}
