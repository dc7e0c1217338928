// The floor: the plainest C loop that times MPI calls as Ringside's `timing isolated` does.
//
//   floor [--samples] OP:BYTES:WARMUPS:TRIALS...
//   floor --osu       all_reduce from 8 B to 64 MiB, with the OSU benchmarks' fixed counts
//
// Prints a line a point: op, bytes, the median in ns, and with --samples every sample after it.
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum op { ALL_REDUCE, BROADCAST, PT2PT, OP_COUNT };
static const char *const op_names[OP_COUNT] = {"all_reduce", "broadcast", "pt2pt"};

struct point {
  enum op op;
  int bytes;
  int warmups;
  int trials;
};

static int rank;

static _Noreturn void fail(const char *message, const char *detail) {
  fprintf(stderr, "floor: %s%s\n", message, detail);
  MPI_Abort(MPI_COMM_WORLD, 2);
  exit(2);
}

static void *page_aligned(size_t bytes) {
  void *memory;
  if (posix_memalign(&memory, (size_t)sysconf(_SC_PAGESIZE), bytes) != 0) {
    fail("out of memory", "");
  }
  return memset(memory, 0, bytes);
}

static int64_t now_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void call(enum op op, float *send, float *receive, int count) {
  if (op == ALL_REDUCE) {
    MPI_Allreduce(send, receive, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  } else if (op == BROADCAST) {
    MPI_Bcast(rank == 0 ? send : receive, count, MPI_FLOAT, 0, MPI_COMM_WORLD);
  } else if (rank == 0) {
    MPI_Send(send, count, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(receive, count, MPI_FLOAT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
    MPI_Recv(receive, count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(send, count, MPI_FLOAT, 0, 0, MPI_COMM_WORLD);
  }
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static void print(struct point point, double *samples, bool with_samples) {
  qsort(samples, (size_t)point.trials, sizeof *samples, ascending);
  double median = (samples[(point.trials - 1) / 2] + samples[point.trials / 2]) / 2;
  printf("%s %d %.1f", op_names[point.op], point.bytes, median);
  for (int i = 0; with_samples && i < point.trials; i++) {
    printf(" %.1f", samples[i]);
  }
  printf("\n");
}

static void measure(struct point point, float *send, float *receive, bool with_samples) {
  int count = point.bytes / (int)sizeof(float);
  double *own = page_aligned((size_t)point.trials * sizeof *own);
  double *samples = page_aligned((size_t)point.trials * sizeof *samples);
  for (int i = -point.warmups; i < point.trials; i++) {
    MPI_Barrier(MPI_COMM_WORLD);
    int64_t start = now_nanos();
    call(point.op, send, receive, count);
    own[i < 0 ? 0 : i] = (double)(now_nanos() - start);
  }
  // Not MPI_Reduce: one-way traffic can slow the next point (docs/method.md).
  MPI_Allreduce(own, samples, point.trials, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  for (int i = 0; point.op == PT2PT && i < point.trials; i++) {
    samples[i] = own[i] / 2;
  }
  if (rank == 0) {
    print(point, samples, with_samples);
  }
  free(own);
  free(samples);
}

// One pair of buffers serves every point, as in Ringside and the OSU benchmarks.
static void measure_all(const struct point *points, int count, bool with_samples) {
  size_t largest = 0;
  for (int i = 0; i < count; i++) {
    largest = (size_t)points[i].bytes > largest ? (size_t)points[i].bytes : largest;
  }
  float *send = page_aligned(largest);
  float *receive = page_aligned(largest);
  for (size_t i = 0; i < largest / sizeof *send; i++) {
    send[i] = (float)((i + (size_t)rank) % 251);
  }
  for (int i = 0; i < count; i++) {
    measure(points[i], send, receive, with_samples);
  }
  free(send);
  free(receive);
}

static struct point parse(const char *text) {
  char name[16];
  struct point point;
  int fields =
      sscanf(text, "%15[^:]:%9d:%9d:%9d", name, &point.bytes, &point.warmups, &point.trials);
  if (fields == 4 && point.bytes > 0 && point.bytes % (int)sizeof(float) == 0 &&
      point.warmups >= 0 && point.trials > 0) {
    for (point.op = 0; point.op < OP_COUNT; point.op++) {
      if (strcmp(name, op_names[point.op]) == 0) {
        return point;
      }
    }
  }
  fail("expected OP:BYTES:WARMUPS:TRIALS, such as all_reduce:4096:200:1000, not ", text);
}

static int osu_points(struct point *points) {
  int count = 0;
  for (int bytes = 8; bytes <= 64 << 20; bytes *= 2) {
    bool small = bytes <= 8192;
    points[count++] = (struct point){ALL_REDUCE, bytes, small ? 200 : 10, small ? 1000 : 100};
  }
  return count;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks < 2) {
    fail("needs two ranks or more, from the mpirun of the MPI it was built with", "");
  }
  enum { OSU_POINTS = 24 };
  struct point points[argc * OSU_POINTS];
  int count = 0;
  bool with_samples = false;
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], "--samples") == 0) {
      with_samples = true;
    } else if (strcmp(argv[i], "--osu") == 0) {
      count += osu_points(points + count);
    } else {
      points[count++] = parse(argv[i]);
    }
  }
  if (count == 0) {
    fail("give --osu, or points as OP:BYTES:WARMUPS:TRIALS", "");
  }
  measure_all(points, count, with_samples);
  MPI_Finalize();
  return 0;
}
