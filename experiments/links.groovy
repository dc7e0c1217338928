// Which link is slow? This measures alpha and beta for every pair of ranks, and holds each link
// against others of its kind. Inside a Slurm allocation it needs no parameter.
//
//   java -jar runner.jar experiments/links.groovy
//   java -jar runner.jar experiments/links.groovy -P hosts=a,b,c,d -P concurrent=false
experiment('links') {
    description 'Alpha and beta of every pair of ranks'
    hosts  param('hosts', null)
    ranks  param('ranks', null)
    budget param('budget', 1.s)
    links {
        op         pt2pt
        sizes      param('sizes', null)         // null climbs to 1 GiB, as far as each pair is quick
        concurrent param('concurrent', true)    // false times one pair at a time
    }
}
