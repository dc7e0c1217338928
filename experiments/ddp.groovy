// How much of a data-parallel step's gradient exchange does the backward pass hide? Each bucket's
// all_reduce runs beside the computation of the next one, and the last has nothing to hide behind.
//
//   java -jar runner.jar experiments/ddp.groovy -P ranks=8 -P gradients=2G -P backward=200ms
//   java -jar runner.jar experiments/ddp.groovy -P bucket=1M,25M
long gradients = param('gradients', 100.MiB)
Object backward = param('backward', 60.ms)

experiment('ddp') {
    description 'A step of DistributedDataParallel'
    hosts  param('hosts', null)
    ranks  param('ranks', null)
    dtypes param('dtypes', float32)
    budget param('budget', 1.s)

    param('bucket', [25.MiB]).each { long bucket ->
        int buckets = Math.ceilDiv(gradients, bucket)
        long each = Math.floorDiv(gradients, buckets)
        step("bucket-${bucket >> 10}K") {
            compute param('forward', 30.ms)
            compute backward * (1 / buckets)
            repeat(buckets - 1) {
                overlap {
                    all_reduce each
                    compute backward * (1 / buckets)
                }
            }
            all_reduce each
        }
    }
}
