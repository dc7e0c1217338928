// Keeps each thread multiplying for some rounds. The result may reach *sink, so that no compiler
// can drop the work. ../cuda/busy.ptx is the same for NVIDIA's GPUs.
typedef unsigned long long u64;

extern "C" __global__ void busy(u64 rounds, u64 *sink) {
  u64 value = threadIdx.x;
  for (u64 left = rounds; left > 0; left--) {
    value = value * value + left;
  }
  if (value == (u64)sink) {
    atomicMin(sink, value);
  }
}
