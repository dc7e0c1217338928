// Every word, value and unit that the first release offered. Later releases must accept it as it is.
include 'included.groovy'

experiment('values') {
    description 'Every op, dtype and reduction'
    ranks      4
    ops        all_reduce, all_gather, reduce_scatter, all_to_all, broadcast, reduce, gather, scatter,
               pt2pt, sendrecv, barrier
    dtypes     bool, int8, uint8, int16, int32, uint32, int64, uint64, float16, bfloat16, float32,
               float64, complex64, complex128
    reductions sum, prod, min, max, avg
    sizes      1.KiB
}

experiment('aliases') {
    ops    'AllReduce'
    dtypes half, bf16, float, double, int, long
    sizes  '64K', 2.K, 1.M, 1.G, 1.KB, 1.MB, 1.GB, 2.GiB
}

experiment('method') {
    ranks       param('ranks', 2..4)
    device      host
    backend     mpi
    mpiBinding  auto, official, direct
    ops         broadcast
    dtypes      fp16, fp32
    root        0, 1
    inPlace     true, false
    nonBlocking true, false
    timing      isolated, pipelined
    sizes       8.B..512.B, factor: 4
    warmups     5
    trials      50
    verify      false
    seed        7
    launches    2
    timeout     2.min
    unit        Gbps
}

experiment('gpus') {
    device       cuda, hip
    backend      nccl
    gpus         best
    graphs       true, false
    ops          all_reduce, host_to_device, device_to_host, device_to_device
    dtypes       float8_e4m3, float8_e5m2
    sizes        from: 8.B, to: max
    memoryFactor 0.25
    precision    1.percent
    budget       2.s
    env          NCCL_ALGO: [null, 'Tree'], NCCL_PROTO: 'LL'
}

experiment('placement') {
    ranks    2
    device   auto
    backend  auto
    gpus     0, 1
    affinity auto, none, socket, single, single_unique, socket_unique_interleaved,
             socket_unique_continuous, scope: socket, smt: false
    profile  none, zentorch
    sizes    max
}

experiment('cluster') {
    hosts        'a:8', 'gpu[01-03]:8'
    nodes        2, 4
    ranksPerHost 8
    launcher     auto, mpirun, srun
    launcherArgs '--verbose'
    groups       all, per_host, across_hosts, blocks: 4, stride: 8
    sizes        1.MiB..4.MiB, step: 1.MiB

    expect median, atMost: 40.us, size: 1.MiB..2.MiB
    expect p99, atMost: 3.ms, op: all_reduce
    expect algbw, atLeast: 8.Gbps, size: max
    expect busbw, atLeast: 1.GBps, atMost: 900.GBps, nodes: 2
    expect alpha, atMost: 5000.ns
    expect beta, atMost: 0.01
    expect no_slow_groups
}

experiment('links') {
    hostfile 'hosts.txt'
    affinity socket, scope: near
    ranks    4
    links {
        op         all_reduce
        among      0..2
        sizes      1.MiB, 4.MiB
        concurrent false
    }
    expect no_slow_links
}

afterRun { results -> println results.rowCount() }
