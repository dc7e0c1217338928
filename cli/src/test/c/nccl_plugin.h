// The double of NCCL's example tuner plug-in. NCCL_TUNER_PLUGIN selects "example", as NVIDIA ships
// it, or "patched", without its default of one channel. DOUBLE_NCCL_NODES is NCCL's node count (1).
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct row {
  char collective[16], algorithm[16], protocol[8];
  unsigned long long min_bytes, max_bytes;
  int channels, nodes, ranks;
};

int get_node_count(void);
// The channel limit of a call that no row applies to, or whose row has -1. 0 is no limit.
int get_default_channel_limit(void);
// The next matching row after `previous`, or the first if that is NULL. NULL without a plug-in.
const struct row *find_next_row(const struct row *previous, const char *function, size_t bytes,
                                int ranks);
