// A mailbox in shared memory for each ordered pair of ranks.
#include "collectives.h"
#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CHUNK = 1 << 20 };

struct mailbox {
  atomic_bool full;
  size_t length;
  int tag;
  char chunk[CHUNK];
};

struct shared {
  atomic_int arrived;
  int slots[MOST_RANKS];
  struct mailbox boxes[MOST_RANKS][MOST_RANKS];
};

struct wire {
  struct shared *shared;
  int rank;
};

struct wire *wire_open(const char *name, int rank, int size, int slot) {
  int file = shm_open(name, O_RDWR | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, sizeof(struct shared)) != 0) {
    misuse("a unique id that ncclGetUniqueId did not make");
  }
  struct shared *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  shared->slots[rank] = slot;
  if (++shared->arrived == size) {
    shm_unlink(name);
  }
  while (shared->arrived < size) {
    usleep(200);
  }
  for (int pair = 0; pair < size * size; pair++) {
    if (pair / size != pair % size && shared->slots[pair / size] == shared->slots[pair % size]) {
      return NULL;
    }
  }
  struct wire *wire = malloc(sizeof *wire);
  *wire = (struct wire){shared, rank};
  return wire;
}

void wire_close(struct wire *wire) {
  munmap(wire->shared, sizeof *wire->shared);
  free(wire);
}

// Moves one chunk if the mailbox allows. Even an empty transfer has one, as it has in NCCL.
static bool step(struct wire *wire, const struct transfer *transfer, size_t offset) {
  struct mailbox *box = transfer->sends ? &wire->shared->boxes[wire->rank][transfer->peer]
                                        : &wire->shared->boxes[transfer->peer][wire->rank];
  if (box->full == transfer->sends) {
    return false;
  }
  size_t bytes = transfer->length - offset < CHUNK ? transfer->length - offset : CHUNK;
  if (transfer->sends) {
    box->length = transfer->length;
    box->tag = transfer->tag;
    memcpy(box->chunk, transfer->bytes + offset, bytes);
  } else if (box->length != transfer->length || box->tag != transfer->tag) {
    misuse("ranks disagree on the op, count, type, reduction or root");
  } else {
    memcpy(transfer->bytes + offset, box->chunk, bytes);
  }
  box->full = transfer->sends;
  return true;
}

void wire_run(struct wire *wire, const struct transfer *transfers, int count) {
  size_t offsets[2 * MOST_RANKS] = {0};
  bool done[2 * MOST_RANKS] = {false};
  for (int left = count; left > 0;) {
    bool moved = false;
    for (int at = 0; at < count; at++) {
      if (!done[at] && step(wire, &transfers[at], offsets[at])) {
        moved = true;
        offsets[at] += CHUNK;
        done[at] = offsets[at] >= transfers[at].length;
        left -= done[at];
      }
    }
    if (!moved) {
      sched_yield();
    }
  }
}
