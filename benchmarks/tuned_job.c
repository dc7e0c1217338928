// A job that knows nothing of Ringside. For each pair of arguments, all_reduce or broadcast and a
// size in bytes, it prints the median of the slowest rank's time in microseconds. It aborts at a
// wrong result.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UPS = 2, FEWEST = 3, MOST = 2000 };
static const double SECONDS_FOR_A_SIZE = 0.1;

static int by_value(const void *one, const void *other) {
  double difference = *(const double *)one - *(const double *)other;
  return (difference > 0) - (difference < 0);
}

static double slowest_seconds(int reduces, float *from, float *to, int count) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  if (reduces) {
    MPI_Allreduce(from, to, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  } else {
    MPI_Bcast(to, count, MPI_FLOAT, 0, MPI_COMM_WORLD);
  }
  double seconds = MPI_Wtime() - start;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

static void measure(int reduces, long bytes, int rank, int ranks) {
  static double seconds[MOST];
  int count = (int)(bytes / (long)sizeof(float)), calls = 0;
  float *from = malloc((size_t)bytes), *to = malloc((size_t)bytes);
  for (int at = 0; at < count; at++) {
    from[at] = (float)(at % 100);
    to[at] = rank == 0 ? from[at] : -1;
  }
  for (int call = 0; call < WARM_UPS; call++) {
    slowest_seconds(reduces, from, to, count);
  }
  for (double spent = 0; calls < FEWEST || (calls < MOST && spent < SECONDS_FOR_A_SIZE); calls++) {
    spent += seconds[calls] = slowest_seconds(reduces, from, to, count);
  }
  for (int at = 0; at < count; at++) {
    if (to[at] != from[at] * (float)(reduces ? ranks : 1)) {
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
  qsort(seconds, (size_t)calls, sizeof *seconds, by_value);
  if (rank == 0) {
    printf("%s %ld %.3f\n", reduces ? "all_reduce" : "broadcast", bytes, 1e6 * seconds[calls / 2]);
  }
  free(from);
  free(to);
}

int main(int count, char **words) {
  int rank, ranks;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int at = 1; at + 1 < count; at += 2) {
    measure(strcmp(words[at], "all_reduce") == 0, atol(words[at + 1]), rank, ranks);
  }
  return MPI_Finalize();
}
