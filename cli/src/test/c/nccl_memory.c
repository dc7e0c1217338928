// NCCL's own memory, and buffers that are registered with a communicator.
#include "collectives.h"
#include <stdlib.h>

enum { MOST_REGISTERED = 32 };

static struct registered {
  ncclComm_t comm;
  const char *from;
  size_t bytes;
  enum registration kind;
} registered[MOST_REGISTERED];

enum registration registration_of(ncclComm_t comm, const void *buffer) {
  for (struct registered *it = registered; it < registered + MOST_REGISTERED; it++) {
    if (it->comm == comm && (!buffer || (size_t)((const char *)buffer - it->from) < it->bytes)) {
      return it->kind;
    }
  }
  return UNREGISTERED;
}

#ifndef OLD_API
ncclResult_t ncclMemAlloc(void **address, size_t bytes) {
  int status = gpu_allocate(address, bytes, FROM_NCCL);
  return status == GPU_OK ? ncclSuccess
                          : refuse(ncclUnhandledCudaError, status == GPU_OUT_OF_MEMORY
                                                               ? "Cuda failure 2 'out of memory'"
                                                               : "Cuda failure");
}

ncclResult_t ncclMemFree(void *address) {
  for (struct registered *it = registered; it < registered + MOST_REGISTERED; it++) {
    if (it->comm && (size_t)(it->from - (char *)address) < gpu_room(address)) {
      misuse("freeing a buffer that is still registered");
    }
  }
  return gpu_free(address, FROM_NCCL) == GPU_OK ? ncclSuccess : ncclUnhandledCudaError;
}

// Like NCCL, it reports success where it does not register.
static ncclResult_t add(struct registered buffer, void **handle) {
  if (!gpu_backing(buffer.from, buffer.bytes) || gpu_source(buffer.from) != FROM_NCCL ||
      (uintptr_t)buffer.from % NCCL_WIN_REQUIRED_ALIGNMENT != 0) {
    misuse("registering memory that is not from ncclMemAlloc, or is misaligned");
  }
  struct registered *unused = registered;
  while (unused->comm) {
    unused++;
  }
  *handle = has_fault("unregistered") ? NULL : unused;
  if (*handle) {
    *unused = buffer;
  }
  return ncclSuccess;
}

static ncclResult_t drop(ncclComm_t comm, struct registered *it, enum registration kind) {
  if (!it || it->comm != comm || it->kind != kind) {
    misuse("deregistering what was not registered so");
  }
  it->comm = NULL;
  return ncclSuccess;
}

ncclResult_t ncclCommRegister(const ncclComm_t comm, void *buffer, size_t bytes, void **handle) {
  return add((struct registered){comm, buffer, bytes, LOCAL}, handle);
}

ncclResult_t ncclCommDeregister(const ncclComm_t comm, void *handle) {
  return drop(comm, handle, LOCAL);
}

ncclResult_t ncclCommWindowRegister(ncclComm_t comm, void *buffer, size_t bytes,
                                    ncclWindow_t *window, int flags) {
  return flags == NCCL_WIN_COLL_SYMMETRIC
             ? add((struct registered){comm, buffer, bytes, SYMMETRIC}, (void **)window)
             : ncclInvalidArgument;
}

ncclResult_t ncclCommWindowDeregister(ncclComm_t comm, ncclWindow_t window) {
  return drop(comm, (struct registered *)window, SYMMETRIC);
}
#endif
