// A kernel that the doubles run on the host, one thread after another. Each double is built with
// the product's own kernels, and loads no other text.
#pragma once
#include "gpu.h"

struct position {
  unsigned thread, threads, block, blocks;
};

struct kernel {
  const char *name, *source;
  int parameter_count;
  void (*run)(const uint64_t *parameters, struct position at);
};

extern const struct kernel first_wrong_kernel, busy_kernel;

enum { MOST_PARAMETERS = 16 };

// The device memory that the running kernel's parameters point into. An empty one ends the list.
extern struct window {
  uint64_t from, bytes;
  char *backing;
} windows[MOST_PARAMETERS + 1];

static inline void *reach(uint64_t address, size_t bytes) {
  for (const struct window *it = windows; it->bytes && address % bytes == 0; it++) {
    if (address - it->from <= it->bytes - bytes) {
      return it->backing + (address - it->from);
    }
  }
  misuse("a kernel's access that is misaligned, or outside the GPU's memory");
}

int kernel_load(void **module, const char *source);
int kernel_find(void **function, void *module, const char *name);
int kernel_launch(void *function, const unsigned shape[7], void *stream, void **parameters,
                  void **extra);
