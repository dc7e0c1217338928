// Loads and launches the kernels of kernel.h.
#include "kernel.h"
#include <stdlib.h>
#include <string.h>

struct launch {
  const struct kernel *kernel;
  uint64_t parameters[MOST_PARAMETERS];
  unsigned blocks, threads;
};

struct window windows[MOST_PARAMETERS + 1];

int kernel_load(void **module, const char *source) {
  const struct kernel *kernel =
      strcmp(source, busy_kernel.source) == 0 ? &busy_kernel : &first_wrong_kernel;
  *module = (void *)kernel;
  return gpu_current() < 0                     ? GPU_INVALID_CONTEXT
         : strcmp(source, kernel->source) != 0 ? GPU_INVALID_VALUE
                                               : GPU_OK;
}

static bool is_kernel(const void *handle) {
  return handle == &first_wrong_kernel || handle == &busy_kernel;
}

int kernel_find(void **function, void *module, const char *name) {
  const struct kernel *kernel = *function = module;
  return is_kernel(kernel) && strcmp(name, kernel->name) == 0 ? GPU_OK : GPU_INVALID_HANDLE;
}

static bool run(const struct work *work) {
  struct launch *launch = work->owner;
  struct window *next = windows;
  for (int at = 0; at < launch->kernel->parameter_count; at++) {
    void *address = (void *)launch->parameters[at];
    if (gpu_backing(address, 1)) {
      *next++ = (struct window){launch->parameters[at], gpu_room(address), gpu_backing(address, 1)};
    }
  }
  next->bytes = 0;
  // Last block first, as a GPU promises no order. With the fault, that one never runs.
  for (unsigned block = launch->blocks - has_fault("lost_block"); block-- > 0;) {
    for (unsigned thread = 0; thread < launch->threads && !has_fault("blind"); thread++) {
      launch->kernel->run(launch->parameters,
                          (struct position){thread, launch->threads, block, launch->blocks});
    }
  }
  free(launch);
  return true;
}

// The shape is the grid's three sizes, the block's three, and the bytes of shared memory.
int kernel_launch(void *function, const unsigned shape[7], void *stream, void **parameters,
                  void **extra) {
  if (!is_kernel(function) || extra || shape[0] == 0 || shape[3] == 0 || shape[3] > 1024 ||
      shape[1] * shape[2] * shape[4] * shape[5] != 1 || shape[6] != 0) {
    return GPU_INVALID_VALUE;
  }
  struct launch *launch = malloc(sizeof *launch);
  *launch = (struct launch){.kernel = function, .blocks = shape[0], .threads = shape[3]};
  for (int at = 0; at < launch->kernel->parameter_count; at++) {
    launch->parameters[at] = *(uint64_t *)parameters[at];
  }
  return gpu_enqueue(stream, (struct work){.run = run, .owner = launch});
}
