// What `prove` runs: first that results are right, then the points to hold against nccl-tests.
List<Object> collectives = [all_reduce, all_gather, reduce_scatter, all_to_all, broadcast, reduce,
                            gather, scatter, pt2pt, sendrecv, barrier]
List<Object> copies = [host_to_device, device_to_host, device_to_device]
int rankCount = param('ranks', 1)
boolean withMpi = param('mpi', true)
boolean withNccl = param('nccl', true)
boolean withJcuda = param('jcuda', false)
boolean shareGpu = param('share', false)
Object size = param('size', 1.MB)
Object largest = param('largest', 64.MiB)
int timedLaunches = param('launches', 1)
int timedWarmups = param('warmups', 1)
int timedCalls = param('calls', 1)

ranks   rankCount
sizes   size
warmups 0
trials  1

if (shareGpu) {
    gpus([0] * rankCount)
    // NCCL takes each rank for a host of its own, and must reach them through neither a NIC nor NVLink.
    env NCCL_HOSTID: 'ringside-rank-%r', NCCL_NET: 'Socket', NCCL_SOCKET_IFNAME: 'lo', NCCL_MNNVL_ENABLE: 0
}

if (withNccl) {
    experiment('types') {
        description 'Every op, dtype and reduction through NCCL'
        backend    nccl
        ops        collectives
        dtypes     bool, int8, uint8, int16, int32, uint32, int64, uint64, float16, bfloat16,
                   float32, float64, complex64, complex128, float8_e4m3, float8_e5m2
        reductions sum, prod, min, max, avg
    }
}

experiment('forms') {
    description 'Every op and copy: in place, in graphs, and timed by events'
    cudaBinding(withJcuda ? ['jcuda', 'direct'] : ['auto'])
    backend((withNccl ? [nccl] : []) + (withMpi && !shareGpu ? [mpi] : []) ?: [mpi])
    ops     withNccl || withMpi ? collectives + copies : copies
    inPlace false, true
    graphs  false, true
    timing  pipelined, isolated
}

if (withNccl) {
    experiment('registration') {
        description  'Every op on registered buffers'
        backend      nccl
        ops          collectives - [barrier]
        registration(shareGpu ? ['local'] : ['local', 'symmetric'])
    }
}

if (withNccl) {
    experiment('step') {
        description 'Two collectives beside a kernel, each on a stream of its own'
        backend nccl
        batch   2
        step('overlap') {
            overlap {
                all_reduce size
                all_to_all_v size, traffic: [skew: 2]
                compute 1.ms
            }
        }
    }
}

if (withNccl && !shareGpu) {
    experiment('speed') {
        description 'The points to hold against nccl-tests, with its counts'
        backend  nccl
        ops      all_reduce, all_gather, all_to_all
        sizes    8.B, 16.B * rankCount, 1.MiB, largest
        launches timedLaunches
        warmups  timedWarmups
        batch    timedCalls
    }
}
