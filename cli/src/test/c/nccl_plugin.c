// Reads a file by the rules of NCCL's example tuner plug-in. Where that would silently do something
// else than the file means, this ends the rank.
#include "nccl_plugin.h"
#include "collectives.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 1000, LONGEST_LINE = 256 };

static struct row rows[MOST_ROWS];
static int row_count = -1;

static void require_known(const char *word, const char *known) {
  char spaced[32];
  snprintf(spaced, sizeof spaced, " %s ", word);
  if (!strstr(known, spaced)) {
    misuse("a word in the tuner's file that the plug-in would take for another");
  }
}

static void read_row(const char *line, struct row *row) {
  int end = 0;
  sscanf(line, "%15[^,],%llu,%llu,%15[^,],%7[^,],%d,%d,%d%n", row->collective, &row->min_bytes,
         &row->max_bytes, row->algorithm, row->protocol, &row->channels, &row->nodes, &row->ranks,
         &end);
  if (end == 0 || line[end] != '\n' || row->min_bytes > row->max_bytes) {
    misuse("a line in the tuner's file that is no row");
  }
  require_known(row->collective, " broadcast reduce allgather reducescatter allreduce ");
  require_known(row->algorithm, " tree ring collnet_direct collnet_chain nvls nvls_tree pat ");
  require_known(row->protocol, " ll ll128 simple ");
}

static void read_file(void) {
  const char *path = getenv("NCCL_TUNER_CONFIG_FILE");
  FILE *file = path ? fopen(path, "r") : NULL;
  if (!file) {
    misuse("the plug-in without its file");
  }
  char line[LONGEST_LINE];
  for (row_count = 0; row_count < MOST_ROWS && fgets(line, sizeof line, file);) {
    if (!strchr(line, '\n')) {
      misuse("a line that is too long for the plug-in");
    }
    if (line[0] != '#' && line[0] != '\n') {
      read_row(line, &rows[row_count++]);
    }
  }
  fclose(file);
}

static bool is_plugin(const char *name) {
  const char *plugin = getenv("NCCL_TUNER_PLUGIN");
  return plugin && strcmp(plugin, name) == 0;
}

int get_node_count(void) { return (int)setting("DOUBLE_NCCL_NODES", 1); }

int get_default_channel_limit(void) { return is_plugin("example") ? 1 : 0; }

const struct row *find_next_row(const struct row *previous, const char *function, size_t bytes,
                                int ranks) {
  if (!is_plugin("example") && !is_plugin("patched")) {
    return NULL;
  }
  if (row_count < 0) {
    read_file();
  }
  for (const struct row *row = previous ? previous + 1 : rows; row < rows + row_count; row++) {
    if (strcasecmp(row->collective, function) == 0 && row->min_bytes <= bytes &&
        bytes <= row->max_bytes && (row->nodes == -1 || row->nodes == get_node_count()) &&
        (row->ranks == -1 || row->ranks == ranks)) {
      return row;
    }
  }
  return NULL;
}
