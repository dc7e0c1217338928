// The floor inside Ringside's own ranks, through LD_PRELOAD. After each of Ringside's points it
// times FLOOR_POINT and adds a line to FLOOR_LOG, so both see the machine in the same state.
#define main floor_main
#include "floor.c"
#undef main

// C borrows Ringside's buffers: at 64 MiB, which physical pages a buffer got moves its time by 15%.
// Both loops pass through the four wrappers below.
static float *their_send, *their_receive;
static int point_bytes = -1;

static void note(float **buffer, const void *seen, int count, MPI_Datatype type) {
  if (type == MPI_FLOAT && count * (int)sizeof(float) == point_bytes) {
    *buffer = (float *)seen;
  }
}

int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  note(&their_send, send, count, type);
  note(&their_receive, receive, count, type);
  return PMPI_Allreduce(send, receive, count, type, op, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  note(&their_send, buffer, count, type);
  note(&their_receive, buffer, count, type);
  return PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Send(const void *send, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  note(&their_send, send, count, type);
  return PMPI_Send(send, count, type, to, tag, comm);
}

int MPI_Recv(void *receive, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status) {
  note(&their_receive, receive, count, type);
  return PMPI_Recv(receive, count, type, from, tag, comm, status);
}

// Ringside gathers a point's results with this call, and never times it.
int MPI_Gatherv(const void *send, int count, MPI_Datatype type, void *receive, const int counts[],
                const int offsets[], MPI_Datatype receive_type, int root, MPI_Comm comm) {
  struct point point = parse(getenv("FLOOR_POINT"));
  point_bytes = point.bytes;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (their_send && their_receive) {
    if (rank == 0 && !freopen(getenv("FLOOR_LOG"), "a", stdout)) {
      fail("cannot write ", getenv("FLOOR_LOG"));
    }
    measure(point, their_send, their_receive, true);
    fflush(stdout);
  }
  return PMPI_Gatherv(send, count, type, receive, counts, offsets, receive_type, root, comm);
}
