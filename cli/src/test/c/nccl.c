// libnccl.so.2 and librccl.so.1: calls are checked at once, and run when the stream is polled.
#include "collectives.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum call {
  ALL_REDUCE,
  REDUCE,
  REDUCE_SCATTER,
  ALL_GATHER,
  BROADCAST,
  ALL_TO_ALL,
  GATHER,
  SCATTER,
  SEND,
  RECEIVE
};
// The places in a work item's detail. A group's last call has LAST set.
enum { CALL, TYPE, OP, PEER, LAST, MICROS };

// Those that have an algorithm.
static const char *const tuned[] = {"AllReduce", "Reduce", "ReduceScatter", "AllGather",
                                    "Broadcast"};

struct ncclComm {
  struct wire *wire;
  int rank, size, slot;
  // With the fault "idle", calls are checked and dropped, which leaves only the caller's cost.
  bool idle;
  bool connected, captured;
  int plain_calls_since_capture;
  ncclResult_t async_error;
  cudaStream_t stream;
  char *scratch;
  size_t scratch_bytes;
};

static struct transfer transfers[2 * MOST_RANKS];
static int transfer_count;
static _Thread_local struct work group[2 * MOST_RANKS];
static _Thread_local int group_count, group_depth;
static _Thread_local cudaStream_t group_stream;

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
  static int made;
  // The name is at the far end, so that an id that is cut short fails.
  memset(id, 'x', sizeof *id);
  snprintf(id->internal + 88, 40, "/nccl-double-%d-%d", getpid(), made++);
  return ncclSuccess;
}

// What NCCL's search for rings and trees needs in an NVLink domain of 72 GPUs.
static void search_graphs(void) {
  volatile char stack[3200 << 10];
  for (size_t at = sizeof stack; at > 0; at -= 1024) {
    stack[at - 1] = 0;
  }
}

// NCCL takes ranks with different values of NCCL_HOSTID for ranks of different hosts.
static int host_and_slot(void) {
  unsigned host = 0;
  for (const char *id = getenv("NCCL_HOSTID"); id && *id; id++) {
    host = host * 31 + (unsigned char)*id;
  }
  return (int)(host * MOST_GPUS) + gpu_current();
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int size, ncclUniqueId id, int rank) {
  if (gpu_current() < 0 || size > MOST_RANKS || rank < 0 || rank >= size) {
    return refuse(ncclInvalidArgument, "no current GPU, or a wrong rank");
  }
  if (!has_fault("idle")) {
    search_graphs();
  }
  log_line("INIT", "Init START");
  if (has_fault("numa_balancing")) {
    log_line(NULL, "NUMA auto balancing enabled which can lead to variability!");
  }
  if (has_fault("degraded_fabric") && rank == 1) {
    log_notice(
        "MNNVL busId 0x3b000 NVLink fabric health reports DEGRADED_BANDWIDTH (healthMask 0x1)");
  }
  if (has_fault("memlock")) {
    return refuse(ncclSystemError,
                  "Call to ibv_create_cq failed with error Cannot allocate memory");
  }
  struct wire *wire = wire_open(id.internal + 88, rank, size, host_and_slot());
  if (!wire) {
    return refuse(ncclInvalidUsage, "Duplicate GPU detected : two ranks on one CUDA device");
  }
  *comm = malloc(sizeof **comm);
  **comm = (struct ncclComm){
      .wire = wire, .rank = rank, .size = size, .slot = gpu_current(), .idle = has_fault("idle")};
  return ncclSuccess;
}

static ncclResult_t end(ncclComm_t comm) {
  if (!comm->wire || gpu_graph_holds(comm)) {
    misuse("destroying a communicator twice, or before its graphs, which hangs");
  }
  wire_close(comm->wire);
  free(comm->scratch);
  comm->wire = NULL;
  return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
  if (registration_of(comm, NULL) != UNREGISTERED) {
    misuse("destroying a communicator before its buffers are deregistered");
  }
  return end(comm);
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
  if (has_fault("hang") || has_fault("network")) {
    fprintf(stderr, "double: communicator aborted\n");
  }
  return end(comm);
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *error) {
  *error = comm->async_error;
  return ncclSuccess;
}

static void plan(const struct work *work, bool sends, int peer, const char *bytes, size_t length) {
  const int *is = work->detail;
  int tag =
      is[CALL] >= SEND ? is[TYPE] : ((is[CALL] + 1) * 16 + is[TYPE]) * 64 + is[OP] * 8 + is[PEER];
  transfers[transfer_count++] = (struct transfer){peer, sends, (char *)bytes, length, tag};
}

static void flush(ncclComm_t comm) {
  wire_run(comm->wire, transfers, transfer_count);
  transfer_count = 0;
}

static char *scratch(ncclComm_t comm, size_t bytes) {
  if (bytes > comm->scratch_bytes) {
    comm->scratch = realloc(comm->scratch, comm->scratch_bytes = bytes);
  }
  return comm->scratch;
}

// Each rank reduces a share, and hands it to those that want it.
static void run_reduction(const struct work *work, ncclComm_t comm) {
  enum call call = work->detail[CALL];
  size_t element = type_bytes(work->detail[TYPE]), starts[MOST_RANKS + 1];
  size_t total = work->bytes / element * (call == REDUCE_SCATTER ? (size_t)comm->size : 1);
  for (int rank = 0; rank <= comm->size; rank++) {
    starts[rank] = total * (size_t)rank / (size_t)comm->size * element;
  }
  size_t share = starts[comm->rank + 1] - starts[comm->rank];
  char *blocks = scratch(comm, share * (size_t)comm->size + share + 1);
  char *reduced = call == REDUCE_SCATTER ? work->to : blocks + share * (size_t)comm->size;
  for (int peer = 0; peer < comm->size; peer++) {
    plan(work, true, peer, work->from + starts[peer], starts[peer + 1] - starts[peer]);
    plan(work, false, peer, blocks + share * (size_t)peer, share);
  }
  flush(comm);
  reduce_blocks(reduced, blocks, comm->size, share / element, work->detail[TYPE], work->detail[OP]);
  for (int peer = 0; call != REDUCE_SCATTER && peer < comm->size; peer++) {
    if (call == ALL_REDUCE || peer == work->detail[PEER]) {
      plan(work, true, peer, reduced, share);
    }
    if (call == ALL_REDUCE || comm->rank == work->detail[PEER]) {
      plan(work, false, peer, work->to + starts[peer], starts[peer + 1] - starts[peer]);
    }
  }
}

static bool sends_all(enum call call) {
  return call == REDUCE_SCATTER || call == ALL_TO_ALL || call == SCATTER;
}

static bool receives_all(enum call call) {
  return call == ALL_GATHER || call == ALL_TO_ALL || call == GATHER;
}

static void plan_move(const struct work *work, ncclComm_t comm) {
  enum call call = work->detail[CALL];
  int root = work->detail[PEER];
  bool from_root = call == BROADCAST || call == SCATTER, to_root = call == GATHER;
  for (int peer = 0; peer < comm->size; peer++) {
    size_t block = work->bytes * (size_t)peer;
    if ((!from_root || comm->rank == root) && (!to_root || peer == root)) {
      plan(work, true, peer, work->from + (sends_all(call) ? block : 0), work->bytes);
    }
    if ((!from_root || peer == root) && (!to_root || comm->rank == root)) {
      plan(work, false, peer, work->to + (receives_all(call) ? block : 0), work->bytes);
    }
  }
}

static bool run(const struct work *work) {
  ncclComm_t comm = work->owner;
  enum call call = work->detail[CALL];
  bool large = work->bytes >= FAULT_BYTES;
  if (large && (has_fault("hang") || has_fault("network"))) {
    if (has_fault("network") && !comm->async_error) {
      comm->async_error = refuse(ncclRemoteError, "NET/IB: Got completion with error 12");
    }
    return false;
  }
  if (call <= REDUCE_SCATTER) {
    run_reduction(work, comm);
  } else if (call < SEND) {
    plan_move(work, comm);
  } else {
    plan(work, call == SEND, work->detail[PEER], call == SEND ? work->from : work->to, work->bytes);
  }
  if (work->detail[LAST]) {
    flush(comm);
  }
  if (work->detail[MICROS] > 0) {
    usleep((useconds_t)work->detail[MICROS]);
  }
  if (large && has_fault("slow")) {
    usleep(2000);
  }
  if (has_fault("fp8_avg") && work->detail[OP] == ncclAvg && work->detail[TYPE] >= ncclFloat8e4m3) {
    work->to[0] += 16;
  }
  if (large && has_fault("flip") && comm->rank == 1 && work->to) {
    work->to[work->bytes / 2] ^= 1;
  }
  return true;
}

// Kernels of two streams can start in a different order on each GPU, and wait for each other.
static void check_launch_order(cudaStream_t stream, int item_count) {
  static cudaStream_t previous;
  static size_t previous_end;
  bool is_implicit = nccl_version() >= 22600 && setting("NCCL_LAUNCH_ORDER_IMPLICIT", 0) == 1;
  if (previous && !is_implicit &&
      !gpu_is_ordered_after(stream, gpu_position(stream), previous, previous_end)) {
    misuse("communicators that run at once in no fixed order, which can deadlock");
  }
  previous = stream;
  previous_end = gpu_position(stream) + (size_t)item_count;
}

ncclResult_t ncclGroupStart(void) {
  group_depth++;
  return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void) {
  if (group_depth == 0) {
    return refuse(ncclInvalidUsage, "ncclGroupEnd: not in a group call.");
  }
  int status = GPU_OK;
  if (--group_depth == 0) {
    if (group_count > 0 && !gpu_is_capturing()) {
      check_launch_order(group_stream, group_count);
    }
    for (int at = 0; at < group_count; at++) {
      group[at].detail[LAST] = at == group_count - 1;
      status |= gpu_enqueue(group_stream, group[at]);
    }
    group_count = 0;
  }
  return status == GPU_OK ? ncclSuccess : refuse(ncclUnhandledCudaError, "a wrong stream");
}

// The buffers may overlap only in the one way that NCCL calls in place.
static void check_overlap(const struct work *work, size_t from_bytes, size_t to_bytes, int rank) {
  if (!work->from || !work->to || work->from >= work->to + to_bytes ||
      work->to >= work->from + from_bytes) {
    return;
  }
  enum call call = work->detail[CALL];
  size_t own = work->bytes * (size_t)rank;
  if (call == ALL_TO_ALL ||
      work->from + (sends_all(call) ? own : 0) != work->to + (receives_all(call) ? own : 0)) {
    misuse("buffers that overlap, but not as an in-place call's do");
  }
}

// What real libraries answer with slower calls, and so with times that are not nccl-tests'.
static void check_speed(const struct work *work, const void *from, const void *to,
                        ncclComm_t comm) {
  enum call call = work->detail[CALL];
  size_t block = sends_all(call) || receives_all(call) ? work->bytes : 0;
  if (work->bytes >= 16 && ((uintptr_t)from | (uintptr_t)to | block) % 16 != 0 &&
      !has_fault("misaligned")) {
    misuse("a block that is not aligned to 16 bytes, which is read one element at a time");
  }
#ifndef OLD_API
  // A barrier's one element may lie anywhere.
  if (work->bytes > 4 && gpu_source(work->to ? to : from) != FROM_NCCL) {
    misuse("a buffer that is not from ncclMemAlloc");
  }
#endif
  // A point's first calls are plain, and each has up to two for a peer.
  comm->captured |= gpu_is_capturing();
  comm->plain_calls_since_capture = gpu_is_capturing() ? 0 : comm->plain_calls_since_capture + 1;
  if (comm->captured && comm->plain_calls_since_capture > 4 * comm->size) {
    misuse("timing plain calls on a communicator that has been captured");
  }
}

static ncclResult_t submit(enum call call, const void *from, void *to, size_t count,
                           ncclDataType_t type, ncclRedOp_t op, int peer, ncclComm_t comm,
                           cudaStream_t stream) {
  if (!comm || !comm->wire || comm->slot != gpu_current()) {
    misuse("a communicator that is gone, or is another GPU's");
  }
  if (comm->stream && comm->stream != stream) {
    misuse("one communicator on two streams, which NCCL then runs one after the other");
  }
  comm->stream = stream;
  bool fp8 = type == ncclFloat8e4m3 || type == ncclFloat8e5m2;
  if ((unsigned)type >= ncclNumTypes || (unsigned)op >= ncclNumOps || peer < 0 ||
      peer >= comm->size || (fp8 && nccl_version() < 22400)) {
    return refuse(ncclInvalidArgument, "invalid type, reduction or root");
  }
  if (fp8 && call <= REDUCE_SCATTER && has_fault("ampere")) {
    return refuse(ncclInvalidArgument, "FP8 reduction support begins with sm90 capable devices.");
  }
  bool root = peer == comm->rank;
  bool reads = call != RECEIVE && (root || (call != BROADCAST && call != SCATTER));
  bool writes = call != SEND && (root || (call != REDUCE && call != GATHER));
  size_t bytes = count * type_bytes(type);
  size_t from_bytes = bytes * (sends_all(call) ? (size_t)comm->size : 1);
  size_t to_bytes = bytes * (receives_all(call) ? (size_t)comm->size : 1);
  struct work work = {.run = run,
                      .to = writes ? gpu_backing(to, to_bytes) : NULL,
                      .from = reads ? gpu_backing(from, from_bytes) : NULL,
                      .bytes = bytes,
                      .owner = comm,
                      .detail = {call, type, op, peer}};
  if ((reads && !work.from) || (writes && !work.to)) {
    misuse("a buffer that is not on the GPU");
  }
  check_overlap(&work, from_bytes, to_bytes, comm->rank);
  enum registration registration = UNREGISTERED;
  if (!comm->idle) {
    check_speed(&work, from, to, comm);
    registration = registration_of(comm, reads ? from : to);
    if (!comm->connected) {
      log_line("INIT",
               registration == LOCAL ? "Connected all rings, registered" : "Connected all rings");
    }
    comm->connected = true;
  }
  ncclResult_t status =
      call <= BROADCAST && comm->size > 1
          ? tune(tuned[call], type, op, from_bytes > to_bytes ? from_bytes : to_bytes, comm->rank,
                 comm->size, registration == SYMMETRIC, &work.detail[MICROS])
          : ncclSuccess;
  if (status != ncclSuccess || comm->idle) {
    return status;
  }
  ncclGroupStart();
  group[group_count++] = work;
  group_stream = stream;
  return ncclGroupEnd();
}

ncclResult_t ncclAllReduce(const void *from, void *to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return submit(ALL_REDUCE, from, to, count, type, op, 0, comm, stream);
}

ncclResult_t ncclReduce(const void *from, void *to, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream) {
  return submit(REDUCE, from, to, count, type, op, root, comm, stream);
}

ncclResult_t ncclReduceScatter(const void *from, void *to, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return submit(REDUCE_SCATTER, from, to, count, type, op, 0, comm, stream);
}

ncclResult_t ncclAllGather(const void *from, void *to, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream) {
  return submit(ALL_GATHER, from, to, count, type, ncclSum, 0, comm, stream);
}

ncclResult_t ncclBroadcast(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream) {
  return submit(BROADCAST, from, to, count, type, ncclSum, root, comm, stream);
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  return submit(SEND, from, NULL, count, type, ncclSum, peer, comm, stream);
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return submit(RECEIVE, NULL, to, count, type, ncclSum, peer, comm, stream);
}

#ifdef RCCL
ncclResult_t ncclAllToAll(const void *from, void *to, size_t count, ncclDataType_t type,
                          ncclComm_t comm, cudaStream_t stream) {
  log_line("COLL", "AllToAll");
  return submit(ALL_TO_ALL, from, to, count, type, ncclSum, 0, comm, stream);
}
#endif

#ifndef OLD_API
ncclResult_t ncclAlltoAll(const void *from, void *to, size_t count, ncclDataType_t type,
                          ncclComm_t comm, cudaStream_t stream) {
  return submit(ALL_TO_ALL, from, to, count, type, ncclSum, 0, comm, stream);
}

ncclResult_t ncclGather(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                        ncclComm_t comm, cudaStream_t stream) {
  return submit(GATHER, from, to, count, type, ncclSum, root, comm, stream);
}

ncclResult_t ncclScatter(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                         ncclComm_t comm, cudaStream_t stream) {
  return submit(SCATTER, from, to, count, type, ncclSum, root, comm, stream);
}
#endif
