// libamdhip64.so.
#include "kernel.h"
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert((int)hipErrorNotReady == GPU_NOT_READY && (int)hipErrorNoDevice == GPU_NO_DEVICE &&
                   (int)hipErrorOutOfMemory == GPU_OUT_OF_MEMORY,
               "the statuses are HIP's");

static hipError_t exists(int device) {
  return gpu_slot(device) < 0 ? hipErrorInvalidDevice : hipSuccess;
}

const char *hipGetErrorName(hipError_t status) {
  static char name[32];
  snprintf(name, sizeof name, "hipError%d", status);
  return name;
}

hipError_t hipRuntimeGetVersion(int *version) {
  *version = 60342134;
  return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count) {
  int status = gpu_init(
      "ROCR_VISIBLE_DEVICES",
      getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES", NULL);
  gpu_count(count);
  return status;
}

hipError_t hipDeviceGet(hipDevice_t *device, int index) { return exists(*device = index); }

hipError_t hipDeviceGetPCIBusId(char *text, int room, int device) {
  snprintf(text, (size_t)room, "0000:%02x:00.0", slot_bus(gpu_slot(device)));
  return exists(device);
}

// Sixteen hexadecimal digits, with no terminator.
hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device) {
  unsigned char bytes[16];
  slot_uuid(gpu_slot(device), bytes);
  for (size_t at = 0; at < sizeof uuid->bytes; at++) {
    uuid->bytes[at] = "0123456789abcdef"[at % 2 ? bytes[at] % 16 : bytes[at] / 16];
  }
  return exists(device);
}

hipError_t hipDeviceGetName(char *text, int room, hipDevice_t device) {
  snprintf(text, (size_t)room, "HIP test double");
  return exists(device);
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
  *bytes = (size_t)slot_memory();
  return exists(device);
}

hipError_t hipSetDevice(int device) { return gpu_select(device); }

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total) {
  return gpu_memory(free_bytes, total);
}

hipError_t hipMalloc(void **to, size_t bytes) { return gpu_allocate(to, bytes, PLAIN); }

hipError_t hipFree(void *address) { return gpu_free(address, PLAIN); }

hipError_t hipHostMalloc(void **to, size_t bytes, unsigned flags) {
  return flags ? hipErrorInvalidValue : gpu_allocate(to, bytes, PINNED);
}

hipError_t hipHostFree(void *address) { return gpu_free(address, PINNED); }

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  return gpu_new_stream((void **)stream, flags == hipStreamNonBlocking);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  return kind == hipMemcpyDefault ? gpu_copy(to, from, bytes, stream) : hipErrorInvalidValue;
}

hipError_t hipStreamQuery(hipStream_t stream) { return gpu_query(stream); }

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  return flags == hipEventDefault || flags == hipEventDisableTiming ? gpu_new_event((void **)event)
                                                                    : hipErrorInvalidValue;
}

hipError_t hipEventCreate(hipEvent_t *event) { return gpu_new_event((void **)event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return gpu_record(event, stream);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return flags ? hipErrorInvalidValue : gpu_wait_event(stream, event);
}

hipError_t hipEventElapsedTime(float *millis, hipEvent_t start, hipEvent_t end) {
  return gpu_elapsed(millis, start, end);
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
  return gpu_begin_capture(stream, mode == hipStreamCaptureModeThreadLocal);
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
  return gpu_end_capture(stream, (void **)graph);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *to, hipGraph_t graph,
                                        unsigned long long flags) {
  return flags ? hipErrorInvalidValue : gpu_instantiate((void **)to, graph);
}

hipError_t hipGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
  return gpu_launch(graph, stream);
}

hipError_t hipGraphDestroy(hipGraph_t graph) { return gpu_destroy_graph(graph, false); }

hipError_t hipGraphExecDestroy(hipGraphExec_t graph) { return gpu_destroy_graph(graph, true); }

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
  return kernel_load((void **)module, image);
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
  return kernel_find((void **)function, module, name);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void **parameters, void **extra) {
  unsigned shape[] = {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes};
  return kernel_launch(function, shape, stream, parameters, extra);
}
