/* Makes a host sick, from between its ranks and libmpi. Every host preloads it, and only one with
 * the file /dev/shm/sickness is. That holds what it does to calls on floats:
 *   hang          never returns
 *   flip          flips a bit of what was received
 *   hang-network  the same, but only with other ranks in the call: with one rank on each host,
 *   flip-network  the host is well while it is alone
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char sickness[32];

__attribute__((constructor)) static void read_sickness(void) {
  FILE *file = fopen("/dev/shm/sickness", "r");
  if (file) {
    if (!fgets(sickness, sizeof sickness, file)) {
      sickness[0] = '\0';
    }
    fclose(file);
  }
}

static int shows(const char *symptom, int count, MPI_Datatype type, MPI_Comm comm) {
  if (type != MPI_FLOAT || count == 0 || !strstr(sickness, symptom)) {
    return 0;
  }
  int size;
  PMPI_Comm_size(comm, &size);
  return size > 1 || !strstr(sickness, "network");
}

static void hang(int count, MPI_Datatype type, MPI_Comm comm) {
  while (shows("hang", count, type, comm)) {
    sleep(1);
  }
}

static int flip(int status, void *received, int count, MPI_Datatype type, MPI_Comm comm) {
  if (shows("flip", count, type, comm)) {
    *(unsigned char *)received ^= 1;
  }
  return status;
}

int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  hang(count, type, comm);
  return flip(PMPI_Allreduce(send, receive, count, type, op, comm), receive, count, type, comm);
}

int MPI_Recv(void *receive, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status) {
  hang(count, type, comm);
  return flip(PMPI_Recv(receive, count, type, from, tag, comm, status), receive, count, type, comm);
}
