// What does sharding a model's parameters cost a step? Each layer's parameters are gathered beside
// the computation of the layer before, and its gradients are scattered beside that of the next.
//
//   java -jar runner.jar experiments/fsdp.groovy -P ranks=8 -P layers=32 -P layer=400M
long layer = param('layer', 16.MiB)
int layers = param('layers', 4)
Object forward = param('forward', 10.ms)    // of one layer; its backward pass takes twice that

experiment('fsdp') {
    description 'A step of FullyShardedDataParallel, with prefetching'
    hosts  param('hosts', null)
    ranks  param('ranks', null)
    dtypes param('dtypes', bfloat16)
    groups param('groups', all)           // per_host shards within each host
    budget param('budget', 1.s)

    step('train') {
        all_gather layer
        repeat(layers - 1) {
            overlap {
                all_gather layer
                compute forward
            }
        }
        compute forward

        // The last layer is still gathered, and no gradients are ready yet.
        compute forward * 2
        repeat(layers - 1) {
            overlap {
                all_gather layer
                reduce_scatter layer
                compute forward * 2
            }
        }
        reduce_scatter layer
    }
}
