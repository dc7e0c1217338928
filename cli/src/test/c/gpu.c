// Memory, streams, events and graphs.
#include "gpu.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum kind { STREAM = 0x51, EVENT, GRAPH, EXECUTABLE, DESTROYED };

// A stream, an event or a graph.
struct object {
  enum kind kind;
  int slot;
  struct work *items;
  size_t count, capacity, done;
  // Of a stream, the items that have ever run. Of an event, how many must have for it to pass.
  size_t total;
  struct object *recorded_on;
  bool polled;
  struct object *capture;
  int64_t nanos;
  struct object *older;
};

// A device pointer points at pages that nobody may touch; the bytes are elsewhere.
struct allocation {
  char *address, *backing;
  size_t bytes;
  int slot;
  enum source source;
};

// Drivers promise this alignment and no more.
enum { MOST_ALLOCATIONS = 256, ALIGNMENT = 256 };

static struct allocation allocations[MOST_ALLOCATIONS];
static int allocation_count;
static size_t used_bytes;
static struct object *newest;
static _Thread_local bool capturing;

static int ready(void) {
  return gpu_current() < 0 ? GPU_INVALID_CONTEXT : capturing ? GPU_CAPTURE_UNSUPPORTED : GPU_OK;
}

static char *map(size_t bytes, int protection) {
  char *pages =
      mmap(NULL, bytes + ALIGNMENT, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    misuse("the host has no room for this GPU's memory");
  }
  return pages + ALIGNMENT;
}

int gpu_memory(size_t *free_bytes, size_t *total_bytes) {
  *total_bytes = (size_t)slot_memory();
  *free_bytes = *total_bytes - used_bytes;
  return ready();
}

int gpu_allocate(void **address, size_t bytes, enum source source) {
  bool pinned = source == PINNED;
  if (ready() != GPU_OK || bytes == 0 || allocation_count == MOST_ALLOCATIONS) {
    return ready() != GPU_OK ? ready() : GPU_INVALID_VALUE;
  }
  if ((!pinned && used_bytes + bytes > (size_t)slot_memory()) ||
      (has_fault("oom") && bytes >= 16 * FAULT_BYTES)) {
    return GPU_OUT_OF_MEMORY;
  }
  char *backing = map(bytes, PROT_READ | PROT_WRITE);
  *address = pinned ? backing : map(bytes, PROT_NONE);
  allocations[allocation_count++] =
      (struct allocation){*address, backing, bytes, gpu_current(), source};
  used_bytes += pinned ? 0 : bytes;
  return GPU_OK;
}

int gpu_free(void *address, enum source source) {
  for (struct allocation *it = allocations; it < allocations + allocation_count; it++) {
    if (it->address == address && it->source == source && ready() == GPU_OK) {
      munmap(it->backing - ALIGNMENT, it->bytes + ALIGNMENT);
      used_bytes -= source == PINNED ? 0 : it->bytes;
      *it = allocations[--allocation_count];
      return GPU_OK;
    }
  }
  return GPU_INVALID_VALUE;
}

static struct allocation *holding(const char *address, size_t bytes) {
  for (struct allocation *it = allocations; it < allocations + allocation_count; it++) {
    if (address >= it->address && address < it->address + it->bytes) {
      if (address + bytes > it->address + it->bytes || it->slot != gpu_current()) {
        misuse("a range outside its allocation, or on another GPU");
      }
      return it;
    }
  }
  return NULL;
}

char *gpu_backing(const void *address, size_t bytes) {
  struct allocation *it = holding(address, bytes);
  return it && it->source != PINNED ? it->backing + ((const char *)address - it->address) : NULL;
}

enum source gpu_source(const void *address) { return holding(address, 1)->source; }

size_t gpu_room(const void *address) {
  struct allocation *it = holding(address, 1);
  return (size_t)(it->address + it->bytes - (const char *)address);
}

static struct object *create(enum kind kind) {
  struct object *object = calloc(1, sizeof *object);
  *object = (struct object){.kind = kind, .slot = gpu_current(), .older = newest};
  return newest = object;
}

static int usable(const struct object *object, enum kind kind) {
  if (!object || object->kind != kind) {
    return GPU_INVALID_HANDLE;
  }
  return object->slot == gpu_current() ? GPU_OK : GPU_INVALID_CONTEXT;
}

static void append(struct object *list, struct work work) {
  if (list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 64;
    list->items = realloc(list->items, list->capacity * sizeof work);
  }
  list->items[list->count++] = work;
}

int gpu_new_stream(void **stream, bool non_blocking) {
  *stream = create(STREAM);
  return non_blocking ? ready() : GPU_INVALID_VALUE;
}

int gpu_enqueue(void *handle, struct work work) {
  struct object *stream = handle;
  int status = usable(stream, STREAM);
  if (status == GPU_OK) {
    append(stream->capture ? stream->capture : stream, work);
  }
  return status;
}

static bool run_copy(const struct work *copy) {
  if (has_fault("slow") && copy->bytes >= FAULT_BYTES) {
    usleep(2000);
  }
  memcpy(copy->to, copy->from, copy->bytes);
  return true;
}

int gpu_copy(void *to, const void *from, size_t bytes, void *stream) {
  char *device_to = gpu_backing(to, bytes), *device_from = gpu_backing(from, bytes);
  if ((char *)to < (const char *)from + bytes && (const char *)from < (char *)to + bytes) {
    misuse("a copy between ranges that overlap");
  }
  static size_t over_the_bus;
  if (!device_to != !device_from && (over_the_bus += bytes) > (size_t)setting("DOUBLE_BUS", -1)) {
    misuse("more bytes over the bus than DOUBLE_BUS");
  }
  return gpu_enqueue(stream, (struct work){.run = run_copy,
                                           .to = device_to ? device_to : to,
                                           .from = device_from ? device_from : from,
                                           .bytes = bytes});
}

// Runs a stream until so many of its items have run in all.
static bool advance(struct object *stream, size_t total) {
  for (; stream->total < total && stream->done < stream->count; stream->done++, stream->total++) {
    const struct work *work = &stream->items[stream->done];
    if (!work->run(work)) {
      return false;
    }
  }
  if (stream->done == stream->count) {
    stream->count = stream->done = 0;
    stream->polled = false;
  }
  return true;
}

// The first poll never finds the work done, so a caller that does not wait gets stale data.
int gpu_query(void *handle) {
  struct object *stream = handle;
  int status = usable(stream, STREAM);
  if (status != GPU_OK || stream->capture) {
    return status != GPU_OK ? status : GPU_CAPTURE_UNSUPPORTED;
  }
  if (stream->count > 0 && !stream->polled) {
    stream->polled = true;
    return GPU_NOT_READY;
  }
  return advance(stream, SIZE_MAX) ? GPU_OK : GPU_NOT_READY;
}

int gpu_new_event(void **event) {
  *event = create(EVENT);
  return ready();
}

static bool stamp(const struct work *record) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  ((struct object *)record->owner)->nanos = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
  return true;
}

int gpu_record(void *event, void *stream) {
  int status = usable(event, EVENT);
  if (status != GPU_OK) {
    return status;
  }
  struct object *it = event, *on = stream;
  status = gpu_enqueue(stream, (struct work){.run = stamp, .owner = event});
  if (status == GPU_OK) {
    it->nanos = 0;
    it->recorded_on = on;
    it->total = on->total + on->count - on->done;
  }
  return status;
}

static bool wait(const struct work *work) {
  struct object *other = work->owner;
  return other->total >= work->bytes || advance(other, work->bytes);
}

size_t gpu_position(const void *handle) {
  const struct object *stream = handle;
  return stream->total + stream->count - stream->done;
}

bool gpu_is_ordered_after(const void *handle, size_t end, const void *other, size_t position) {
  const struct object *stream = handle;
  if (((const struct object *)other)->total >= position || (stream == other && end >= position)) {
    return true;
  }
  for (size_t index = end; index > stream->total; index--) {
    const struct work *work = &stream->items[stream->done + index - 1 - stream->total];
    if (work->run == wait && gpu_is_ordered_after(work->owner, work->bytes, other, position)) {
      return true;
    }
  }
  return false;
}

int gpu_wait_event(void *stream, void *event) {
  const struct object *it = event;
  if (usable(it, EVENT) != GPU_OK || !it->recorded_on || it->recorded_on == stream) {
    misuse("a wait for an event that was never recorded on another stream");
  }
  return gpu_enqueue(stream,
                     (struct work){.run = wait, .owner = it->recorded_on, .bytes = it->total});
}

int gpu_elapsed(float *millis, void *start, void *end) {
  if (usable(start, EVENT) != GPU_OK || usable(end, EVENT) != GPU_OK) {
    return GPU_INVALID_HANDLE;
  }
  int64_t from = ((struct object *)start)->nanos, to = ((struct object *)end)->nanos;
  *millis = (float)((double)(to - from) / 1e6);
  return from && to ? GPU_OK : GPU_NOT_READY;
}

int gpu_begin_capture(void *handle, bool thread_local_mode) {
  struct object *stream = handle;
  if (usable(stream, STREAM) != GPU_OK || stream->capture || !thread_local_mode) {
    return GPU_INVALID_VALUE;
  }
  stream->capture = create(GRAPH);
  capturing = true;
  return GPU_OK;
}

bool gpu_is_capturing(void) { return capturing; }

int gpu_end_capture(void *handle, void **graph) {
  struct object *stream = handle;
  if (usable(stream, STREAM) != GPU_OK || !stream->capture) {
    return GPU_INVALID_VALUE;
  }
  *graph = stream->capture;
  stream->capture = NULL;
  capturing = false;
  return GPU_OK;
}

static void append_all(struct object *to, const struct object *from) {
  for (size_t item = 0; item < from->count; item++) {
    append(to, from->items[item]);
  }
}

int gpu_instantiate(void **executable, void *graph) {
  int status = usable(graph, GRAPH);
  if (status == GPU_OK) {
    append_all(*executable = create(EXECUTABLE), graph);
  }
  return status;
}

int gpu_launch(void *executable, void *stream) {
  if (usable(executable, EXECUTABLE) != GPU_OK || usable(stream, STREAM) != GPU_OK) {
    return GPU_INVALID_HANDLE;
  }
  append_all(stream, executable);
  return ready();
}

int gpu_destroy_graph(void *handle, bool executable) {
  struct object *graph = handle;
  int status = usable(graph, executable ? EXECUTABLE : GRAPH);
  if (status == GPU_OK) {
    free(graph->items);
    *graph = (struct object){.kind = DESTROYED, .older = graph->older};
  }
  return status;
}

bool gpu_graph_holds(const void *owner) {
  for (const struct object *object = newest; object; object = object->older) {
    if (object->kind != STREAM && object->count > 0 && object->items[0].owner == owner) {
      return true;
    }
  }
  return false;
}
