// How an all-reduce slows as hosts are added. Run it in a Slurm allocation, or name the hosts:
//   java -jar runner.jar experiments/scaling.groovy -P hosts=a,b,c,d -P nodes=1..4
// The range doubles, and each count of nodes gets a launch of its own on the first hosts.
int allocated = (System.getenv('SLURM_JOB_NUM_NODES') ?: '1') as int

experiment('scaling') {
    description 'The same ranks on each host, on more and more hosts'
    hosts        param('hosts', null)
    nodes        param('nodes', 1..allocated)
    ranksPerHost param('ranksPerHost', 2)
    sizes        param('sizes', 8.B..16.MiB), factor: 8
    budget       param('budget', 200.ms)
}
