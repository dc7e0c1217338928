// Which hosts should be excluded? This tests each host alone, then in pairs, then all the good ones
// together, and goes on past sick ones. In a Slurm allocation or an MPIJob it needs no parameter.
//
//   java -jar runner.jar experiments/accept.groovy -P 'hosts=gpu[001-128]' --out runs/rack
//   java -jar runner.jar hosts runs/rack --bad
Object named = param('hosts', null)
if (named == null) {
    hostfile param('hostfile', auto)
} else {
    hosts named
}
long largest = param('largest', 64.MiB)

onHostFailure skip_slow
ranksPerHost  param('ranksPerHost', null)
linkRate      param('linkRate', null)      // null reads it from the NICs
timeout       param('timeout', 1.min)      // a hung host costs this several times over
budget        param('budget', 200.ms)
expect        no_bad_hosts

experiment('alone') {
    description 'Each host by itself'
    groups per_host
    ops    all_reduce, all_gather
    sizes  largest / 16, largest / 4, largest
}

experiment('pairs') {
    description  'Each rank against a few others, in both directions'
    memoryFactor 0.01
    links {
        if (largest < 64.MiB) {
            sizes largest / 4, largest          // else each pair climbs as far as its speed allows
        }
        peers      param('peers', 8)
        tolerance  param('tolerance', 20.percent)
        concurrent param('concurrent', true)    // false where ranks share a NIC
    }
}

experiment('together') {
    description 'All the good hosts'
    duration param('duration', null)            // 2.h makes it a burn-in
    ops      all_reduce, all_to_all
    sizes    1.KiB, largest / 16, largest
}
