package ringside.rank.backend.mpi;

/** MPI's integer and sentinel pointer constants, named as in the standard without {@code MPI_}. */
enum MpiConstant {
  IN_PLACE,
  STATUS_IGNORE,
  PROC_NULL,
  UNDEFINED
}
