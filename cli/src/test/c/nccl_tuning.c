// NCCL's version, its messages, its log and its choice of algorithm.
#include "collectives.h"
#include "nccl_plugin.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// From here on, an algorithm that an op lacks is an error, and the log can be set anew.
enum { STRICT_VERSION = 22400 };

enum { ATTN_VERSION = 23200, DEFAULT_CHANNELS = 8 };

static char last_error[256];
static bool log_is_set, log_was_reset;
static FILE *log_file;
static bool logs_info, logs_notices;
static char topics[64];

int nccl_version(void) {
#ifdef OLD_API
  return (int)setting("DOUBLE_NCCL", 21806);
#else
  return (int)setting("DOUBLE_NCCL", 22803);
#endif
}

ncclResult_t ncclGetVersion(int *version) {
  *version = nccl_version();
  return ncclSuccess;
}

const char *ncclGetErrorString(ncclResult_t status) {
  return status == ncclInvalidArgument ? "invalid argument (run with NCCL_DEBUG=WARN for details)"
         : status == ncclInvalidUsage  ? "invalid usage (run with NCCL_DEBUG=WARN for details)"
         : status == ncclRemoteError   ? "remote process exited or there was a network error"
                                       : "internal error";
}

const char *ncclGetLastError(ncclComm_t unused) {
  (void)unused;
  return last_error;
}

ncclResult_t refuse(ncclResult_t status, const char *message) {
  snprintf(last_error, sizeof last_error, "%s", message);
  log_line(NULL, message);
  return status;
}

#ifndef OLD_API
void ncclResetDebugInit(void) {
  if (log_file && log_file != stdout) {
    fclose(log_file);
  }
  log_file = NULL;
  log_is_set = false;
  log_was_reset = true;
}
#endif

static bool variable_has(const char *name, const char *word) {
  return getenv(name) && strcasestr(getenv(name), word);
}

// Expands %h, %p and %% as NCCL does. If the file cannot be created, NCCL logs to standard output.
static FILE *open_log(const char *pattern) {
  char path[4096] = "";
  FILE *expanded = fmemopen(path, sizeof path, "w");
  for (const char *next = pattern; *next; next++) {
    if (*next != '%' || !next[1] || !strchr("hp%", next[1])) {
      fputc(*next, expanded);
    } else if (*++next == 'p') {
      fprintf(expanded, "%d", getpid());
    } else {
      fputs(*next == 'h' ? "node" : "%", expanded);
    }
  }
  fclose(expanded);
  FILE *file = fopen(path, "w");
  return file ? file : stdout;
}

// As in NCCL, a file is line-buffered, and standard output is never flushed.
static bool logs(const char *topic) {
  if (!log_is_set) {
    const char *path = getenv("NCCL_DEBUG_FILE"), *asked = getenv("NCCL_DEBUG_SUBSYS");
    logs_info = variable_has("NCCL_DEBUG", "INFO");
    snprintf(topics, sizeof topics, "%s", asked ? asked : "INIT");
    logs_notices =
        nccl_version() >= ATTN_VERSION && (logs_info || variable_has("NCCL_DEBUG", "ATTN") ||
                                           variable_has("NCCL_DEBUG_LEVELS", "ATTN"));
    if (logs_info || logs_notices || variable_has("NCCL_DEBUG", "WARN")) {
      log_file = path && *path ? open_log(path) : stdout;
    }
    if (log_file && log_file != stdout) {
      setlinebuf(log_file);
    }
    log_is_set = true;
  }
  return log_file && (!topic || (logs_info && strstr(topics, topic)));
}

void log_line(const char *topic, const char *text) {
  if (logs(topic)) {
    fprintf(log_file, "node:%d:1 [0] NCCL %s %s\n", getpid(), topic ? "INFO" : "WARN", text);
  }
}

void log_notice(const char *text) {
  if (logs(NULL) && logs_notices) {
    fprintf(log_file, "node:%d:1 [0] init.cc:971 (fillInfo) NCCL ATTN %s\n", getpid(), text);
  }
}

// A variable's words for one function. Entries such as allreduce:tree hold for that one alone.
static const char *forced(const char *name, const char *function, char words[64]) {
  const char *value = getenv(name);
  if (!value || !strchr(value, ':')) {
    return value;
  }
  for (const char *entry = value; entry; entry = strchr(entry, ';'), entry += entry != NULL) {
    size_t length = strlen(function);
    if (strncasecmp(entry, function, length) == 0 &&
        sscanf(entry + length, ":%63[^;]", words) == 1) {
      return words;
    }
  }
  return NULL;
}

struct choice {
  const char *algorithm, *protocol;
};

// NULL allows every word, and a leading ^ inverts the list.
static bool list_allows(const char *list, const char *word) {
  if (!list) {
    return true;
  }
  bool inverted = *list == '^';
  char padded_list[128], padded_word[32];
  snprintf(padded_list, sizeof padded_list, ",%s,", list + inverted);
  snprintf(padded_word, sizeof padded_word, ",%s,", word);
  return (strcasestr(padded_list, padded_word) != NULL) != inverted;
}

// As ncclNvlsSupported. With the fault "nvls", the machine has NVLS.
static bool supports_nvls(ncclDataType_t type, ncclRedOp_t op) {
  bool has_min_max = type != ncclFloat32 && type != ncclFloat64;
  return has_fault("nvls") && type_bytes(type) > 1 &&
         (op == ncclSum || (has_min_max && (op == ncclMin || op == ncclMax)));
}

static bool can_run(struct choice choice, const char *function, bool has_nvls) {
  bool is_all_reduce = strcmp(function, "AllReduce") == 0;
  return strcmp(choice.algorithm, "RING") == 0   ? true
         : strcmp(choice.algorithm, "TREE") == 0 ? is_all_reduce
                                                 : is_all_reduce && has_nvls;
}

// The first choice in order of preference that can run and that both lists allow, or NULL.
static const struct choice *select_choice(const char *function, bool has_nvls, bool small,
                                          const char *algorithms, const char *protocols) {
  static const struct choice preferences[2][7] = {{{"RING", "SIMPLE"},
                                                   {"TREE", "SIMPLE"},
                                                   {"RING", "LL"},
                                                   {"TREE", "LL"},
                                                   {"RING", "LL128"},
                                                   {"TREE", "LL128"},
                                                   {"NVLS", "SIMPLE"}},
                                                  {{"TREE", "LL"},
                                                   {"RING", "LL"},
                                                   {"TREE", "SIMPLE"},
                                                   {"RING", "SIMPLE"},
                                                   {"TREE", "LL128"},
                                                   {"RING", "LL128"},
                                                   {"NVLS", "SIMPLE"}}};
  for (const struct choice *choice = preferences[small]; choice < preferences[small] + 7;
       choice++) {
    if (can_run(*choice, function, has_nvls) && list_allows(algorithms, choice->algorithm) &&
        list_allows(protocols, choice->protocol)) {
      return choice;
    }
  }
  return NULL;
}

// The variables change the communicator's channel count. A tuner's limit can only lower a call's.
static int count_channels(bool small, int limit) {
  long count = setting("NCCL_MIN_NCHANNELS", 0), max_count = setting("NCCL_MAX_NCHANNELS", 64);
  count = small ? 1 : count < DEFAULT_CHANNELS ? DEFAULT_CHANNELS : count;
  count = count < max_count ? count : max_count;
  return limit > 0 && limit < count ? limit : (int)count;
}

// The default is the best for all but a large all-reduce. There NVLS is, and then Tree with Simple,
// which gains from 4 channels and more from 16.
static int mistuned_micros(const char *function, bool small, struct choice choice, int channels) {
  bool is_all_reduce = strcmp(function, "AllReduce") == 0;
  if (strcmp(choice.algorithm, "NVLS") == 0) {
    return small ? 32000 : 1000;
  }
  bool best = (strcmp(choice.algorithm, "TREE") == 0) == is_all_reduce &&
              strcmp(choice.protocol, small ? "LL" : "SIMPLE") == 0;
  return !best ? 32000 : channels == 16 ? 1000 : channels == 4 ? 4000 : 12000;
}

static void log_communicator_once(int rank, int ranks) {
  static bool is_logged;
  if (!is_logged) {
    char line[128];
    snprintf(line, sizeof line,
             "comm 0x1 rank %d nRanks %d nNodes %d localRanks %d localRank 0 MNNVL 0", rank, ranks,
             get_node_count(), ranks / get_node_count());
    log_line("INIT", line);
    is_logged = true;
  }
}

ncclResult_t tune(const char *function, ncclDataType_t type, ncclRedOp_t op, size_t bytes, int rank,
                  int ranks, bool symmetric, int *micros) {
  log_communicator_once(rank, ranks);
  char algorithm_words[64], protocol_words[64];
  const char *algorithms = forced("NCCL_ALGO", function, algorithm_words);
  const char *protocols = forced("NCCL_PROTO", function, protocol_words);
  bool small = bytes < FAULT_BYTES, has_nvls = supports_nvls(type, op);
  const struct choice *choice = select_choice(function, has_nvls, small, algorithms, protocols);
  if (!choice && nccl_version() >= STRICT_VERSION) {
    return refuse(ncclInvalidUsage, "No algorithm/protocol available for this function.");
  }
  choice = choice ? choice : select_choice(function, has_nvls, small, "ring", NULL);
  int channel_limit = get_default_channel_limit();
  for (const struct row *row = NULL; (row = find_next_row(row, function, bytes, ranks));) {
    const struct choice *of_row =
        select_choice(function, has_nvls, small, row->algorithm, row->protocol);
    if (of_row && list_allows(algorithms, row->algorithm) &&
        list_allows(protocols, row->protocol)) {
      choice = of_row;
      channel_limit = row->channels == -1 ? channel_limit : row->channels;
      break;
    }
  }
  int channels = count_channels(small, channel_limit);
  *micros = has_fault("mistuned") ? mistuned_micros(function, small, *choice, channels) : 0;
  if (rank == 0 && symmetric && logs("TUNING")) {
    fprintf(log_file,
            "node:1:1 [0] NCCL INFO %s [Symmetric]: %zu Bytes -> Kernel %s_AGxLL_R nchannels 1\n",
            function, bytes, function);
  } else if (rank == 0 && logs("TUNING")) {
    // A line for each call would slow what is timed.
    if (log_was_reset && ftell(log_file) > 1000) {
      misuse("the tuning log is left on");
    }
    fprintf(log_file,
            "node:1:1 [0] NCCL INFO %s: %zu Bytes -> Algo %s proto %s channel{Lo..Hi}={0..%d}\n",
            function, bytes, choice->algorithm, choice->protocol, channels - 1);
  }
  return ncclSuccess;
}
