package ringside.rank.backend.nccl;

import static ringside.rank.backend.nccl.Nccl.API;

import java.util.Map;
import ringside.plan.DType;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;
import ringside.rank.verify.TestData;

/** An operation's elements in NCCL's terms, and the bytes of each. */
record Elements(int bytes, int type, int reduction) {
  private static final int BYTE = API.constant("ncclUint8", 1);
  private static final int FLOAT = API.constant("ncclFloat32", 7);
  private static final int DOUBLE = API.constant("ncclFloat64", 8);
  private static final int SUM = API.constant("ncclSum", 0);
  private static final int PROD = API.constant("ncclProd", 1);
  private static final int MAX = API.constant("ncclMax", 2);
  private static final int MIN = API.constant("ncclMin", 3);
  private static final int AVG = API.constant("ncclAvg", 4);
  private static final Map<DType, Integer> TYPES =
      Map.ofEntries(
          Map.entry(DType.INT8, API.constant("ncclInt8", 0)),
          Map.entry(DType.UINT8, BYTE),
          Map.entry(DType.BOOL, BYTE),
          Map.entry(DType.INT32, API.constant("ncclInt32", 2)),
          Map.entry(DType.UINT32, API.constant("ncclUint32", 3)),
          Map.entry(DType.INT64, API.constant("ncclInt64", 4)),
          Map.entry(DType.UINT64, API.constant("ncclUint64", 5)),
          Map.entry(DType.FLOAT16, API.constant("ncclFloat16", 6)),
          Map.entry(DType.FLOAT32, FLOAT),
          Map.entry(DType.COMPLEX64, FLOAT),
          Map.entry(DType.FLOAT64, DOUBLE),
          Map.entry(DType.COMPLEX128, DOUBLE),
          Map.entry(DType.BFLOAT16, API.constant("ncclBfloat16", 9)),
          Map.entry(DType.FLOAT8_E4M3, API.constant("ncclFloat8e4m3", 10)),
          Map.entry(DType.FLOAT8_E5M2, API.constant("ncclFloat8e5m2", 11)));

  /** What a barrier reduces, as PyTorch's does. */
  static final Elements ONE = new Elements(Float.BYTES, FLOAT, SUM);

  static Elements of(Operation operation, Nccl nccl) {
    DType dtype = operation.dtype();
    Integer type = TYPES.get(dtype);
    int bytes = dtype.bytes() / dtype.parts();
    if (!operation.op().has(Op.Trait.REDUCES)) {
      // NCCL itself moves every type as bytes, so one that it may not know loses nothing.
      return type == null || isFloat8(dtype)
          ? new Elements(1, BYTE, SUM)
          : new Elements(bytes, type, SUM);
    }
    boolean multiplies = operation.reduction() == Reduction.PROD;
    if (type == null || (multiplies && dtype.parts() > 1)) {
      throw new Unsupported(
          "%s has no %s of %s; use backend mpi"
              .formatted(nccl, Names.of(operation.reduction()), Names.of(dtype)));
    }
    if (multiplies && isFloat8(dtype) && nccl.isRccl()) {
      throw new Unsupported("AMD's GPUs differ in the bias of 8-bit floats, and so in products");
    }
    int ranks = operation.member().size();
    if (operation.reduction() == Reduction.AVG && !TestData.canScaleDown(dtype, ranks)) {
      throw new Unsupported(
          "%s averages by multiplying with 1/%s, which %s cannot hold closely enough"
              .formatted(nccl, ranks, Names.of(dtype)));
    }
    return new Elements(bytes, type, reduction(operation.reduction(), dtype == DType.BOOL));
  }

  static boolean isFloat8(DType dtype) {
    return dtype.family() == DType.Family.FLOAT && dtype.bytes() == 1;
  }

  // As in PyTorch, the sum of bools is their "or".
  private static int reduction(Reduction reduction, boolean bool) {
    return switch (reduction) {
      case SUM -> bool ? MAX : SUM;
      case PROD -> PROD;
      case MIN -> MIN;
      case MAX -> MAX;
      case AVG -> AVG;
    };
  }
}
