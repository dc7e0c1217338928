package ringside.rank.backend.mpi;

/** MPI's predefined handles, named as in the standard without {@code MPI_}. */
enum MpiHandle {
  COMM_WORLD,
  COMM_SELF,
  ERRORS_RETURN,
  BYTE,
  INT8_T,
  INT16_T,
  INT32_T,
  INT64_T,
  UINT8_T,
  UINT16_T,
  UINT32_T,
  UINT64_T,
  FLOAT,
  DOUBLE,
  C_FLOAT_COMPLEX,
  C_DOUBLE_COMPLEX,
  SUM,
  PROD,
  MIN,
  MAX,
  BOR
}
