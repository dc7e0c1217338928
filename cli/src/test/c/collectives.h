// The parts of the NCCL double.
#pragma once
#include "gpu.h"
#include <nccl.h>

enum { MOST_RANKS = 8 };

// wire.c: moves bytes between the processes of a communicator.
struct wire;

struct transfer {
  int peer;
  bool sends;
  char *bytes;
  size_t length;
  // Both ends must agree on it, as on the length.
  int tag;
};

// Waits for all ranks. Returns NULL if two of them bring the same slot of the same host.
struct wire *wire_open(const char *name, int rank, int size, int slot);
void wire_close(struct wire *wire);
// Drives all of them at once, and returns when they are done.
void wire_run(struct wire *wire, const struct transfer *transfers, int count);

// arithmetic.c
size_t type_bytes(ncclDataType_t type);
// Reduces `size` blocks, which lie one after another, rounding at each step as a GPU does.
void reduce_blocks(char *result, const char *blocks, int size, size_t count, ncclDataType_t type,
                   ncclRedOp_t op);

// nccl_memory.c
enum registration { UNREGISTERED, LOCAL, SYMMETRIC };
// Of the buffer with this communicator, or of any buffer where that is NULL.
enum registration registration_of(ncclComm_t comm, const void *buffer);

// nccl_tuning.c
int nccl_version(void);
ncclResult_t refuse(ncclResult_t status, const char *message);
// Logs a warning where the topic is NULL.
void log_line(const char *topic, const char *text);
// Logs at the ATTN level, which NCCL has from 2.32 on.
void log_notice(const char *text);
// Picks an algorithm and a protocol, and logs them where NCCL would. With the fault "mistuned", it
// gives the microseconds that the choice costs.
ncclResult_t tune(const char *function, ncclDataType_t type, ncclRedOp_t op, size_t bytes, int rank,
                  int ranks, bool symmetric, int *micros);
