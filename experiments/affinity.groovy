// Which affinity mode is fastest on this machine?
//
//   java -jar runner.jar experiments/affinity.groovy
//   java -jar runner.jar experiments/affinity.groovy -P ranks=8 -P launches=6
//
// The report's Placement section shows where each mode put the ranks, and which came out the same.
experiment('affinity') {
    description 'All-reduce under each affinity mode'
    ranks    param('ranks', null)
    affinity none, socket, single, single_unique,
             socket_unique_interleaved, socket_unique_continuous
    launches param('launches', 3)    // launches differ by themselves, so each mode needs several
    sizes    8.B, 4.KiB, 256.KiB, 4.MiB
    budget   200.ms
}
