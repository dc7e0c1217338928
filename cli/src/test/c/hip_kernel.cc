// The product's HIP kernels, compiled for the host. FIRST_WRONG and BUSY are their sources' paths.
#include <cstdint>
#define _Noreturn [[noreturn]]
extern "C" {
#include "kernel.h"
}

#define __device__
#define __global__
static struct { unsigned x; } threadIdx, blockDim, blockIdx, gridDim;

static void atomicMin(unsigned long long *at, unsigned long long value) {
  *at = value < *at ? value : *at;
}

#include BUSY
#include FIRST_WRONG

asm(".section .rodata\nfirst_wrong_source: .incbin \"" FIRST_WRONG "\"\n.byte 0\n"
    "busy_source: .incbin \"" BUSY "\"\n.byte 0\n.text");
extern "C" __attribute__((visibility("hidden"))) const char first_wrong_source[], busy_source[];

static void run_busy(const uint64_t *is, position at) {
  threadIdx.x = at.thread;
  busy(is[0], static_cast<unsigned long long *>(reach(is[1], 8)));
}

static void run(const uint64_t *is, position at) {
  threadIdx.x = at.thread, blockDim.x = at.threads, blockIdx.x = at.block, gridDim.x = at.blocks;
  reach(is[0] + (is[1] - 1) * is[2], is[2]);
  first_wrong(reach(is[0], is[2]), is[1], is[2], reach(is[3], is[2]), reach(is[4], is[2]), is[5],
              is[6], static_cast<unsigned long long *>(reach(is[7], 8)));
}

extern "C" const kernel first_wrong_kernel = {"first_wrong", first_wrong_source, 8, run};
extern "C" const kernel busy_kernel = {"busy", busy_source, 2, run_busy};
