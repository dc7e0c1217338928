/* Slows all_reduce below its caller, through MPI's profiling interface. A call on floats of
 * SLOW_FROM to SLOW_TO bytes spins on for SLOW_PERCENT of the time that it took.
 *
 * Every such call reads the clock alike, slowed or not, so the reading is no part of the effect. */
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

static long from_bytes, to_bytes, percent;

static long variable(const char *name) {
  const char *text = getenv(name);
  return text ? atol(text) : 0;
}

__attribute__((constructor)) static void configure(void) {
  from_bytes = variable("SLOW_FROM");
  to_bytes = variable("SLOW_TO");
  percent = variable("SLOW_PERCENT");
}

static long nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  if (type != MPI_FLOAT) {
    return PMPI_Allreduce(send, receive, count, type, op, comm);
  }
  long bytes = count * (long)sizeof(float);
  long start = nanos();
  int status = PMPI_Allreduce(send, receive, count, type, op, comm);
  long end = nanos();
  long extra = from_bytes <= bytes && bytes <= to_bytes ? (end - start) * percent / 100 : 0;
  for (long now = end; now < end + extra;) {
    now = nanos();
  }
  return status;
}
