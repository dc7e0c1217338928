/* Sits between a rank and libmpi through MPI's profiling interface. SHIM names what it does to
 * calls on floats, so Ringside's own bookkeeping passes untouched:
 *   log     prints each call's arguments
 *   slow    moves the rank's clock on by (rank + 1) seconds a call
 *   slower  likewise, but twice as far from 256 elements up
 *   connects moves it on by ten seconds in the first call
 *   flip    flips a bit at byte 40 of rank 1's all_reduce result, at 256 elements, and in the last
 *           byte of its all_to_all_v result
 *   idle    returns from all_reduce without doing anything
 *   hang    never returns from all_reduce of 256 elements
 *   error   fails all_reduce of 256 elements on rank 1
 *   mistuned spoils Open MPI's all_reduce algorithms: recursive_doubling and nonoverlapping take a
 *           second longer, ring gives wrong data, and rabenseifner hangs. With SHIM_FILE_SPOILS,
 *           basic_linear gives wrong data where there is a rules file
 *   even    makes them all take a second
 *   signals prints which library handles SIGSEGV, also as MPI_Init returns
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FAULTY_COUNT = 256, FLIPPED_BYTE = 40 };

static __thread long skipped_seconds;

static int is(const char *mode) {
  const char *asked = getenv("SHIM");
  return asked && strcmp(asked, mode) == 0;
}

static int world_rank(void) {
  int rank;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  static int (*real)(clockid_t, struct timespec *);
  if (!real) {
    real = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
  }
  int status = real(clock, now);
  if (clock == CLOCK_MONOTONIC) {
    now->tv_sec += skipped_seconds;
  }
  return status;
}

typedef int algorithm(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm, void *);

// The tuned component finds these functions of libmpi through the dynamic linker.
#define ALGORITHM(name, is_slow, hangs, is_wrong)                                                  \
  int ompi_coll_base_allreduce_intra_##name(const void *send, void *receive, int count,            \
                                            MPI_Datatype type, MPI_Op op, MPI_Comm comm,           \
                                            void *module) {                                        \
    static algorithm *real;                                                                        \
    real = real ? real : (algorithm *)dlsym(RTLD_NEXT, __func__);                                  \
    int spoils = type == MPI_FLOAT && is("mistuned");                                              \
    skipped_seconds += (spoils && is_slow) || (type == MPI_FLOAT && is("even"));                   \
    while (spoils && hangs) {                                                                      \
      sleep(1);                                                                                    \
    }                                                                                              \
    int status = real(send, receive, count, type, op, comm, module);                               \
    *(char *)receive ^= spoils && is_wrong;                                                        \
    return status;                                                                                 \
  }

ALGORITHM(basic_linear, 0, 0,
          (getenv("SHIM_FILE_SPOILS") && getenv("OMPI_MCA_coll_tuned_dynamic_rules_filename")))
ALGORITHM(nonoverlapping, 1, 0, 0)
ALGORITHM(ring, 0, 0, 1)
ALGORITHM(recursivedoubling, 1, 0, 0)
ALGORITHM(redscat_allgather, 0, (count == FAULTY_COUNT), 0)

static void print_handler(const char *when) {
  struct sigaction action;
  Dl_info owner;
  sigaction(SIGSEGV, NULL, &action);
  dladdr((void *)action.sa_sigaction, &owner);
  fprintf(stderr, "shim SIGSEGV %s %s\n", when, owner.dli_fname);
}

int MPI_Init(int *count, char ***arguments) {
  int status = PMPI_Init(count, arguments);
  if (is("signals")) {
    print_handler("at the start");
  }
  return status;
}

static int watched(const char *name, const void *send, int count, MPI_Datatype type,
                   MPI_Comm comm) {
  if (type != MPI_FLOAT || count == 0) {
    return 0;
  }
  if (is("log")) {
    int size;
    PMPI_Comm_size(comm, &size);
    long offset = send == MPI_IN_PLACE ? -1 : (long)send % 4096;
    fprintf(stderr, "shim rank=%d %s count=%d size=%d offset=%ld\n", world_rank(), name, count,
            size, offset);
  }
  static int calls;
  if (is("connects") && calls++ == 0) {
    skipped_seconds += 10;
  }
  if (is("slow")) {
    skipped_seconds += world_rank() + 1;
  }
  if (is("slower")) {
    skipped_seconds += (world_rank() + 1) * (count < FAULTY_COUNT ? 1 : 2);
  }
  if (is("signals")) {
    print_handler("in a call");
  }
  return 1;
}

int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  int ours = watched("Allreduce", send, count, type, comm);
  int faulty = ours && count == FAULTY_COUNT;
  if (ours && is("idle")) {
    return MPI_SUCCESS;
  }
  while (faulty && is("hang")) {
    sleep(1);
  }
  if (faulty && is("error") && world_rank() == 1) {
    return MPI_ERR_INTERN;
  }
  int status = PMPI_Allreduce(send, receive, count, type, op, comm);
  if (faulty && is("flip") && world_rank() == 1) {
    ((unsigned char *)receive)[FLIPPED_BYTE] ^= 1;
  }
  return status;
}

int MPI_Iallreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request) {
  watched("Iallreduce", send, count, type, comm);
  return PMPI_Iallreduce(send, receive, count, type, op, comm, request);
}

int MPI_Allgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                  int count, MPI_Datatype type, MPI_Comm comm) {
  watched("Allgather", send, count, type, comm);
  return PMPI_Allgather(send, send_count, send_type, receive, count, type, comm);
}

int MPI_Alltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive, int count,
                 MPI_Datatype type, MPI_Comm comm) {
  watched("Alltoall", send, count, type, comm);
  return PMPI_Alltoall(send, send_count, send_type, receive, count, type, comm);
}

int MPI_Alltoallv(const void *send, const int send_counts[], const int send_starts[],
                  MPI_Datatype send_type, void *receive, const int counts[], const int starts[],
                  MPI_Datatype type, MPI_Comm comm) {
  int size;
  PMPI_Comm_size(comm, &size);
  for (int peer = 0; is("log") && size > 1 && peer < size; peer++) {
    fprintf(stderr, "shim rank=%d Alltoallv to=%d count=%d\n", world_rank(), peer,
            send_counts[peer]);
  }
  int status = PMPI_Alltoallv(send, send_counts, send_starts, send_type, receive, counts, starts,
                              type, comm);
  if (is("flip") && size > 1 && world_rank() == 1) {
    ((unsigned char *)receive)[(size_t)(starts[size - 1] + counts[size - 1]) * sizeof(float) - 1] ^=
        1;
  }
  return status;
}

int MPI_Reduce_scatter_block(const void *send, void *receive, int count, MPI_Datatype type,
                             MPI_Op op, MPI_Comm comm) {
  watched("Reduce_scatter_block", send, count, type, comm);
  return PMPI_Reduce_scatter_block(send, receive, count, type, op, comm);
}

int MPI_Send(const void *send, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  watched("Send", send, count, type, comm);
  return PMPI_Send(send, count, type, to, tag, comm);
}
