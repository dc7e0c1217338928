// Preloaded, this makes Open MPI claim CUDA support, and gives it that support for three blocking
// collectives. Any other call that gets a device pointer crashes, as real builds do.
#include "gpu.h"
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int MPIX_Query_cuda_support(void) { return 1; }

int MPI_Init(int *count, char ***arguments) {
  extern bool opal_cuda_support;
  int status = PMPI_Init(count, arguments);
  opal_cuda_support = true;
  return status;
}

// Whether the variable that chooses the transports leaves this one in.
static bool has_btl(const char *name) {
  return !getenv("OMPI_MCA_btl") || strstr(getenv("OMPI_MCA_btl"), name);
}

// Adds the components of a CUDA build to those that the real library has open.
int mca_base_var_group_find(const char *project, const char *framework, const char *component) {
  if (component && (strcmp(component, "cuda") == 0 || strcmp(component, "smcuda") == 0)) {
    return (component[0] == 'c' ? !has_fault("no_reductions") : has_btl("smcuda")) ? 0 : -13;
  }
  int (*real)(const char *, const char *, const char *) = dlsym(RTLD_NEXT, __func__);
  return real(project, framework, component);
}

static void *reach(const void *buffer) {
  char *backing = gpu_backing(buffer, 1);
  if (backing && (gpu_source(buffer) == FROM_NCCL || (has_btl("vader") && !has_btl("smcuda")))) {
    misuse("a device pointer that this transport cannot share");
  }
  return backing ? backing : (void *)buffer;
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  static bool told;
  if (reach(to) != to && !told) {
    told = fputs("double: MPI got a device pointer\n", stderr);
  }
  return has_fault("no_reductions") ? PMPI_Allreduce(from, to, count, type, op, comm)
                                    : PMPI_Allreduce(reach(from), reach(to), count, type, op, comm);
}

int MPI_Reduce_scatter_block(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm comm) {
  if (reach(to) != to && (from == MPI_IN_PLACE || has_fault("no_reductions"))) {
    misuse("a reduce_scatter that reads past the one block that is copied to the host");
  }
  return PMPI_Reduce_scatter_block(reach(from), reach(to), count, type, op, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return PMPI_Bcast(reach(buffer), count, type, root, comm);
}
