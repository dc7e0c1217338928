// Lowers *answer to the index of the first number that lies outside its bounds.
// ../cuda/first_wrong.ptx is the same for NVIDIA's GPUs.
typedef unsigned long long u64;

static __device__ u64 bits_at(const void *base, u64 index, u64 width) {
  return width == 1   ? ((const unsigned char *)base)[index]
         : width == 2 ? ((const unsigned short *)base)[index]
         : width == 4 ? ((const unsigned int *)base)[index]
                      : ((const u64 *)base)[index];
}

extern "C" __global__ void first_wrong(const void *data, u64 numbers, u64 width, const void *low,
                                       const void *high, u64 period, u64 negative_zero,
                                       u64 *answer) {
  u64 index = (u64)blockIdx.x * blockDim.x + threadIdx.x, step = (u64)gridDim.x * blockDim.x;
  u64 phase = index % period, phase_step = step % period;
  for (; index < numbers; index += step) {
    u64 found = bits_at(data, index, width);
    found = found == negative_zero ? 0 : found;
    if (found < bits_at(low, phase, width) || found > bits_at(high, phase, width)) {
      atomicMin(answer, index);
      return;
    }
    phase += phase_step;
    phase -= phase >= period ? period : 0;
  }
}
