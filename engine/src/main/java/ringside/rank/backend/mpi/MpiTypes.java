package ringside.rank.backend.mpi;

import java.util.HashMap;
import java.util.Map;
import ringside.plan.DType;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;

/** MPI's handles for dtypes and reductions, and counts that fit its {@code int}. */
final class MpiTypes {
  private static final int LARGEST_BUNDLE = 1 << 20;
  private static final Map<Block, Long> BUNDLES = new HashMap<>();

  private MpiTypes() {}

  /** A block as MPI sees it: {@code count} elements of the datatype {@code type}. */
  record Block(int count, long type) {}

  /** Beyond 2^31 elements, data that is only moved goes as fewer, larger elements. */
  static Block block(Operation operation) {
    long count = operation.count();
    long type = LibMpi.getHandle(getDatatype(operation.dtype()));
    if (operation.op().has(Op.Trait.REDUCES)) {
      // Open MPI's reduce_scatter adds up the ranks' counts in an int too.
      long reduced = count * operation.op().sendBlocks(operation.member().size());
      if (reduced > Integer.MAX_VALUE) {
        throw new Unsupported("MPI cannot reduce 2^31 elements or more; use a wider dtype");
      }
    }
    if (count <= Integer.MAX_VALUE) {
      return new Block((int) count, type);
    }
    for (int width = (int) Math.ceilDiv(count, Integer.MAX_VALUE);
        width <= LARGEST_BUNDLE;
        width++) {
      if (count % width == 0) {
        return new Block(
            (int) (count / width),
            BUNDLES.computeIfAbsent(new Block(width, type), MpiTypes::bundle));
      }
    }
    throw new Unsupported("MPI cannot count " + count + " elements; choose a rounder size");
  }

  private static long bundle(Block block) {
    long type = LibMpi.handleResult("MPI_Type_contiguous", block.count, block.type);
    LibMpi.callOnHandle("MPI_Type_commit", type);
    return type;
  }

  private static MpiHandle getDatatype(DType dtype) {
    int bits = 8 * dtype.bytes();
    return switch (dtype.family()) {
      case SIGNED -> MpiHandle.valueOf("INT" + bits + "_T");
      case BOOL, UNSIGNED -> MpiHandle.valueOf("UINT" + bits + "_T");
      case FLOAT ->
          bits == 64
              ? MpiHandle.DOUBLE
              : bits == 32 ? MpiHandle.FLOAT : MpiHandle.valueOf("UINT" + bits + "_T");
      case COMPLEX -> bits == 64 ? MpiHandle.C_FLOAT_COMPLEX : MpiHandle.C_DOUBLE_COMPLEX;
    };
  }

  /** The reduction that MPI itself is asked for. */
  static Reduction asked(DType dtype, Reduction reduction) {
    // As in PyTorch, the sum of bools is their "or" and the product their "and".
    boolean bool = dtype == DType.BOOL;
    return switch (reduction) {
      case SUM, AVG -> bool ? Reduction.MAX : Reduction.SUM;
      case PROD -> bool ? Reduction.MIN : Reduction.PROD;
      case MIN, MAX -> reduction;
    };
  }

  static long reduction(DType dtype, Reduction reduction) {
    return HalfFloatOps.covers(dtype)
        ? HalfFloatOps.handle(dtype, reduction)
        : LibMpi.getHandle(MpiHandle.valueOf(asked(dtype, reduction).name()));
  }
}
