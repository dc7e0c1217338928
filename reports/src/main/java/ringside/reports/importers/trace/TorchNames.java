package ringside.reports.importers.trace;

import static java.util.Map.entry;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import ringside.plan.DType;
import ringside.plan.Names;
import ringside.plan.Op;

/** PyTorch's names of collectives and of types, in all their spellings. */
final class TorchNames {
  private static final Map<String, Op> OPS =
      Map.ofEntries(
          entry("allreduce", Op.ALL_REDUCE),
          entry("allgather", Op.ALL_GATHER),
          entry("reducescatter", Op.REDUCE_SCATTER),
          entry("alltoall", Op.ALL_TO_ALL),
          entry("alltoallv", Op.ALL_TO_ALL),
          entry("broadcast", Op.BROADCAST),
          entry("reduce", Op.REDUCE),
          entry("gather", Op.GATHER),
          entry("scatter", Op.SCATTER),
          entry("send", Op.PT2PT),
          entry("recv", Op.PT2PT),
          entry("barrier", Op.BARRIER),
          entry("allreducebarrier", Op.BARRIER));

  private static final Map<String, DType> DTYPES = new HashMap<>();

  static {
    // A call's fields use ScalarType's name, and an annotation uses that of the C++ type.
    dtype(DType.BOOL, "bool");
    dtype(DType.INT8, "char", "signed char");
    dtype(DType.UINT8, "byte", "unsigned char");
    dtype(DType.INT16, "short", "short int");
    dtype(DType.INT32, "int");
    dtype(DType.UINT32, "uint32", "unsigned int");
    dtype(DType.INT64, "long", "long int", "long long");
    dtype(DType.UINT64, "uint64", "unsigned long", "long unsigned int");
    dtype(DType.FLOAT16, "half");
    dtype(DType.BFLOAT16, "bfloat16");
    dtype(DType.FLOAT32, "float");
    dtype(DType.FLOAT64, "double");
    dtype(DType.COMPLEX64, "complexfloat", "complex<float>");
    dtype(DType.COMPLEX128, "complexdouble", "complex<double>");
    dtype(DType.FLOAT8_E4M3, "float8e4m3fn", "float8e4m3fnuz");
    dtype(DType.FLOAT8_E5M2, "float8e5m2", "float8e5m2fnuz");
  }

  private TorchNames() {}

  private static void dtype(DType dtype, String... names) {
    for (String name : names) {
      DTYPES.put(name, dtype);
    }
  }

  /** Such as {@code _allgather_base} or {@code reduce_scatter_tensor_coalesced}. */
  static Optional<Op> op(String name) {
    return Optional.ofNullable(
        OPS.get(Names.fold(name).replaceFirst("(base|oop|(into)?tensor)?(coalesced)?$", "")));
  }

  static Optional<DType> dtype(String name) {
    return Optional.ofNullable(DTYPES.get(Names.fold(name).replace("c10::", "")));
  }
}
