// A make-believe GPU machine, behind the doubles of CUDA, HIP, NVML and NCCL. It is strict: the
// host cannot read device pointers, and queued work happens only while its stream is polled,
// or one that waits for it.
//
//   DOUBLE_GPUS        how many (4). CUDA counts them against the PCI order, which NVML follows.
//   DOUBLE_MEMORY      bytes in each (1 GiB)
//   DOUBLE_NEAR_CPUS   by PCI slot, such as "0-3;0-3;4-7;4-7" (none)
//   DOUBLE_NVLINKS     pairs of slots, one for each link, such as "0-3,0-3,1-2"; or "switch"
//   DOUBLE_CUDA        the driver's CUDA version (12060)
//   DOUBLE_NCCL        NCCL's version (22803)
//   DOUBLE_BUS         the most bytes that a process may copy to and from its GPU (no limit)
//   DOUBLE_FAULT       words that the sources pass to has_fault
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// CUDA and HIP agree on these numbers.
enum {
  GPU_OK = 0,
  GPU_INVALID_VALUE = 1,
  GPU_OUT_OF_MEMORY = 2,
  GPU_NOT_INITIALIZED = 3,
  GPU_NO_DEVICE = 100,
  GPU_INVALID_DEVICE = 101,
  GPU_INVALID_CONTEXT = 201,
  GPU_INVALID_HANDLE = 400,
  GPU_NOT_READY = 600,
  GPU_CAPTURE_UNSUPPORTED = 900,
};

// Faults strike from this size up, so that smaller points finish first.
enum { FAULT_BYTES = 65536, MOST_GPUS = 16 };

long setting(const char *name, long fallback);
bool has_fault(const char *name);
// For what real hardware would answer with a crash, a hang or wrong data.
_Noreturn void misuse(const char *what);

int slot_count(void);
long slot_memory(void);
int slot_bus(int slot);
void slot_uuid(int slot, unsigned char uuid[16]);

int gpu_init(const char *visibility_variable, ...);
int gpu_count(int *count);
// The slot of a visible GPU, or -1.
int gpu_slot(int index);
int gpu_select(int index);
// The slot that this thread has selected, or -1.
int gpu_current(void);

int gpu_memory(size_t *free_bytes, size_t *total_bytes);
enum source { PLAIN, PINNED, FROM_NCCL };
int gpu_allocate(void **address, size_t bytes, enum source source);
int gpu_free(void *address, enum source source);
// Both take a device pointer. The room is the bytes from there to the end of its allocation.
enum source gpu_source(const void *address);
size_t gpu_room(const void *address);
// Where the bytes behind a device pointer really are; NULL for a host pointer.
char *gpu_backing(const void *address, size_t bytes);

// An item on a stream. Its run returns false if it cannot finish.
struct work {
  bool (*run)(const struct work *);
  char *to;
  const char *from;
  size_t bytes;
  void *owner;
  int detail[6];
};

int gpu_new_stream(void **stream, bool non_blocking);
int gpu_enqueue(void *stream, struct work work);
int gpu_copy(void *to, const void *from, size_t bytes, void *stream);
int gpu_query(void *stream);
// The count of items that have ever been queued on a stream.
size_t gpu_position(const void *stream);
// Whether a stream's items from `end` on start only after the first `position` items of `other`.
bool gpu_is_ordered_after(const void *stream, size_t end, const void *other, size_t position);
int gpu_new_event(void **event);
int gpu_record(void *event, void *stream);
int gpu_wait_event(void *stream, void *event);
int gpu_elapsed(float *millis, void *start, void *end);
int gpu_begin_capture(void *stream, bool thread_local_mode);
bool gpu_is_capturing(void);
int gpu_end_capture(void *stream, void **graph);
int gpu_instantiate(void **executable, void *graph);
int gpu_launch(void *executable, void *stream);
int gpu_destroy_graph(void *graph, bool executable);
// Whether a graph that is still alive holds work of this owner.
bool gpu_graph_holds(const void *owner);
