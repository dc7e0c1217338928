// The GPUs in their PCI slots, and which of them a process sees.
#include "gpu.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int visible[MOST_GPUS];
static int visible_count = -1;
static _Thread_local int current = -1;

long setting(const char *name, long fallback) {
  const char *text = getenv(name);
  return text ? atol(text) : fallback;
}

bool has_fault(const char *name) {
  static const char *faults;
  if (!faults) {
    faults = getenv("DOUBLE_FAULT") ? getenv("DOUBLE_FAULT") : "";
  }
  return strstr(faults, name);
}

void misuse(const char *what) {
  fprintf(stderr, "double: misuse: %s\n", what);
  _exit(70);
}

int slot_count(void) { return (int)setting("DOUBLE_GPUS", 4); }

long slot_memory(void) { return setting("DOUBLE_MEMORY", 1L << 30); }

int slot_bus(int slot) { return 0x1a + 0x0c * slot; }

void slot_uuid(int slot, unsigned char uuid[16]) { memset(uuid, 0xa0 + slot, 16); }

// An entry is an index into the GPUs seen so far, or the start of a UUID.
static int find_entry(const char *entry) {
  char *end;
  long index = strtol(entry, &end, 10);
  if (end != entry) {
    return index >= 0 && index < visible_count ? visible[index] : -1;
  }
  unsigned first;
  int slot = sscanf(entry, "GPU-%2x", &first) == 1 ? (int)first - 0xa0 : -1;
  return slot >= 0 && slot < slot_count() ? slot : -1;
}

// As the real runtimes do, stops without a word at the first wrong entry.
static void narrow(const char *list) {
  if (!list) {
    return;
  }
  int kept[MOST_GPUS], count = 0;
  char *copy = strdup(list), *rest = copy;
  for (char *entry; (entry = strsep(&rest, ",")) && find_entry(entry) >= 0;) {
    kept[count++] = find_entry(entry);
  }
  free(copy);
  memcpy(visible, kept, sizeof(int) * (size_t)count);
  visible_count = count;
}

int gpu_init(const char *visibility_variable, ...) {
  if (visible_count < 0) {
    const char *order = getenv("CUDA_DEVICE_ORDER");
    bool by_pci = order && strcmp(order, "PCI_BUS_ID") == 0;
    visible_count = slot_count();
    for (int index = 0; index < visible_count; index++) {
      visible[index] = by_pci ? index : visible_count - 1 - index;
    }
    va_list more;
    va_start(more, visibility_variable);
    for (const char *name = visibility_variable; name; name = va_arg(more, const char *)) {
      narrow(getenv(name));
    }
    va_end(more);
    // What srun --gpus-per-task=1 does, with its own idea of which GPU a rank gets.
    long rank = setting("OMPI_COMM_WORLD_LOCAL_RANK", -1);
    if (has_fault("gpu_per_task") && rank >= 0) {
      visible[0] = (int)rank % slot_count();
      visible_count = 1;
    }
  }
  return visible_count > 0 ? GPU_OK : GPU_NO_DEVICE;
}

int gpu_count(int *count) {
  *count = visible_count;
  return visible_count < 0 ? GPU_NOT_INITIALIZED : GPU_OK;
}

int gpu_slot(int index) { return index >= 0 && index < visible_count ? visible[index] : -1; }

int gpu_select(int index) {
  if (has_fault("ranks_only") && !getenv("OMPI_COMM_WORLD_RANK")) {
    misuse("a context outside a rank");
  }
  current = gpu_slot(index);
  return current < 0 ? GPU_INVALID_DEVICE : GPU_OK;
}

int gpu_current(void) { return current; }
