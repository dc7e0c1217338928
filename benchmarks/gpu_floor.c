// The floor on a GPU: the plainest C loop that makes the calls of `timing pipelined` on one rank.
// Prints the median time of an 8-byte all_reduce, in ns.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef ON_hip
// The headers of HIP and of NCCL cannot share a file, and RCCL's is not packaged.
int hipGetDeviceCount(int *), hipSetDevice(int), hipMalloc(void **, size_t);
int hipStreamCreateWithFlags(void **, unsigned), hipStreamQuery(void *);
#define QUERY(stream) hipStreamQuery(stream)
#else
#include <cuda.h>
#define QUERY(stream) (int)cuStreamQuery(stream)
#endif
#include <nccl.h>

enum { BATCH = 20, SAMPLES = 20001, BYTES = 8, NOT_READY = 600 };

static void check(int status) {
  if (status != 0) {
    fprintf(stderr, "gpu_floor: a call failed with %d\n", status);
    exit(3);
  }
}

static int64_t now_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static void open_gpu(void **buffer, void **stream) {
#ifdef ON_hip
  int count;
  check(hipGetDeviceCount(&count));
  check(hipSetDevice(0));
  check(hipMalloc(buffer, 2 * BYTES));
  check(hipStreamCreateWithFlags(stream, 1));
#else
  CUcontext context;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  check(cuMemAlloc((CUdeviceptr *)buffer, 2 * BYTES));
  check(cuStreamCreate((CUstream *)stream, CU_STREAM_NON_BLOCKING));
#endif
}

int main(void) {
  void *buffer, *stream;
  ncclUniqueId id;
  ncclComm_t comm;
  open_gpu(&buffer, &stream);
  check(ncclGetUniqueId(&id));
  check(ncclCommInitRank(&comm, 1, id, 0));
  static int64_t nanos[SAMPLES];
  for (int sample = 0; sample < SAMPLES; sample++) {
    int64_t start = now_nanos();
    for (int call = 0; call < BATCH; call++) {
      check(ncclAllReduce(buffer, (char *)buffer + BYTES, BYTES / sizeof(float), ncclFloat32,
                          ncclSum, comm, stream));
    }
    while (QUERY(stream) == NOT_READY) {
    }
    nanos[sample] = now_nanos() - start;
  }
  qsort(nanos, SAMPLES, sizeof *nanos, ascending);
  printf("%.1f\n", (double)nanos[SAMPLES / 2] / BATCH);
}
