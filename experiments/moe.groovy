// What does a popular expert cost a step? Attention is tensor-parallel among neighbouring ranks, and
// tokens then go to experts on all ranks, of which the first may get several times its share.
//
//   java -jar runner.jar experiments/moe.groovy -P ranks=16 -P tensor=4 -P skew=1,2,4
long activations = param('activations', 4.MiB)    // of one rank, in one layer

experiment('moe') {
    description 'A forward pass with tensor and expert parallelism'
    hosts   param('hosts', null)
    ranks   param('ranks', null)
    dtypes  param('dtypes', bfloat16)
    traffic skew: param('skew', [1, 4])
    budget  param('budget', 1.s)

    step('forward') {
        repeat(param('layers', 4)) {
            compute param('attention', 2.ms)
            all_reduce activations, groups: [blocks: param('tensor', 2)]
            all_to_all_v activations                  // to the experts
            compute param('experts', 3.ms)
            all_to_all_v activations                  // stands for the way back, which is as uneven
        }
    }
}
