// libcuda.so.1.
#include "kernel.h"
#include <cuda.h>
#include <stdio.h>

// JCuda was built against CUDA 12.6, whose header does not rename this one.
#undef cuEventElapsedTime

_Static_assert((int)CUDA_ERROR_NOT_READY == GPU_NOT_READY &&
                   (int)CUDA_ERROR_NO_DEVICE == GPU_NO_DEVICE &&
                   (int)CUDA_ERROR_OUT_OF_MEMORY == GPU_OUT_OF_MEMORY,
               "the statuses are CUDA's");

static char contexts[MOST_GPUS];

static CUresult exists(CUdevice device) {
  return gpu_slot(device) < 0 ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  if (flags != 0 || has_fault("mismatch")) {
    return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
  }
  return gpu_init("CUDA_VISIBLE_DEVICES", NULL);
}

CUresult cuGetErrorName(CUresult status, const char **name) {
  *name = status == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH   ? "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"
          : status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND ? "CUDA_ERROR_JIT_COMPILER_NOT_FOUND"
                                                        : NULL;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *version) {
  *version = (int)setting("DOUBLE_CUDA", 12060);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) { return gpu_count(count); }

CUresult cuDeviceGet(CUdevice *device, int index) { return exists(*device = index); }

CUresult cuDeviceGetPCIBusId(char *text, int room, CUdevice device) {
  snprintf(text, (size_t)room, "0000:%02X:00.0", slot_bus(gpu_slot(device)));
  return exists(device);
}

// The first version tells only of the whole GPU, whichever of its MIG instances is meant.
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  slot_uuid(0, (unsigned char *)uuid->bytes);
  return exists(device);
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
  slot_uuid(gpu_slot(device), (unsigned char *)uuid->bytes);
  return exists(device);
}

CUresult cuDeviceGetName(char *text, int room, CUdevice device) {
  snprintf(text, (size_t)room, "CUDA test double");
  return exists(device);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  *bytes = (size_t)slot_memory();
  return exists(device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  *context = (CUcontext)&contexts[device];
  return exists(device);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return gpu_select((int)((char *)context - contexts));
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total) { return gpu_memory(free_bytes, total); }

CUresult cuMemAlloc(CUdeviceptr *to, size_t bytes) {
  return gpu_allocate((void **)to, bytes, PLAIN);
}

CUresult cuMemFree(CUdeviceptr address) { return gpu_free((void *)address, PLAIN); }

CUresult cuMemHostAlloc(void **to, size_t bytes, unsigned flags) {
  return flags ? CUDA_ERROR_INVALID_VALUE : gpu_allocate(to, bytes, PINNED);
}

CUresult cuMemFreeHost(void *address) { return gpu_free(address, PINNED); }

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return gpu_new_stream((void **)stream, flags == CU_STREAM_NON_BLOCKING);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return gpu_copy((void *)to, (void *)from, bytes, stream);
}

CUresult cuStreamQuery(CUstream stream) { return gpu_query(stream); }

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  return flags == CU_EVENT_DEFAULT || flags == CU_EVENT_DISABLE_TIMING
             ? gpu_new_event((void **)event)
             : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuEventRecord(CUevent event, CUstream stream) { return gpu_record(event, stream); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return flags ? CUDA_ERROR_INVALID_VALUE : gpu_wait_event(stream, event);
}

CUresult cuEventElapsedTime(float *millis, CUevent start, CUevent end) {
  return gpu_elapsed(millis, start, end);
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return gpu_begin_capture(stream, mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  return gpu_end_capture(stream, (void **)graph);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *to, CUgraph graph, unsigned long long flags) {
  return flags ? CUDA_ERROR_INVALID_VALUE : gpu_instantiate((void **)to, graph);
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) { return gpu_launch(graph, stream); }

CUresult cuGraphDestroy(CUgraph graph) { return gpu_destroy_graph(graph, false); }

CUresult cuGraphExecDestroy(CUgraphExec graph) { return gpu_destroy_graph(graph, true); }

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return has_fault("no_compiler") ? CUDA_ERROR_JIT_COMPILER_NOT_FOUND
                                  : (CUresult)kernel_load((void **)module, image);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  return kernel_find((void **)function, module, name);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
  unsigned shape[] = {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes};
  return kernel_launch(function, shape, stream, parameters, extra);
}
