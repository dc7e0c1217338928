package ringside.rank.backend.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static ringside.machine.ffi.RawMemory.ALL;

import ringside.plan.DType;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Call;

/** Turns a sum into the average that MPI lacks. Integers are truncated, as in NCCL. */
final class Division implements Call {
  private final DType dtype;
  private final int width;
  private final BufferLayout layout;
  private final long bytes;
  private final int ranks;

  /** Divides the first {@code elements} of the exchange's result. */
  Division(Exchange exchange, long elements) {
    dtype = exchange.operation().dtype();
    width = dtype.bytes() / dtype.parts();
    layout = exchange.layout();
    bytes = elements * dtype.bytes();
    ranks = exchange.operation().member().size();
  }

  @Override
  public void run(int slot) {
    long from = layout.receive(slot);
    if (dtype.fractionBits() > 0) {
      divideReals(from, from + bytes);
    } else {
      divideIntegers(from, from + bytes, dtype.family() == DType.Family.SIGNED);
    }
  }

  private void divideReals(long from, long to) {
    if (width == Double.BYTES) {
      for (long at = from; at < to; at += Double.BYTES) {
        ALL.set(JAVA_DOUBLE_UNALIGNED, at, ALL.get(JAVA_DOUBLE_UNALIGNED, at) / ranks);
      }
    } else if (width == Float.BYTES) {
      for (long at = from; at < to; at += Float.BYTES) {
        ALL.set(JAVA_FLOAT_UNALIGNED, at, ALL.get(JAVA_FLOAT_UNALIGNED, at) / ranks);
      }
    } else {
      boolean brain = dtype == DType.BFLOAT16;
      for (long at = from; at < to; at += Short.BYTES) {
        float sum = HalfFloatOps.widen(ALL.get(JAVA_SHORT_UNALIGNED, at), brain);
        ALL.set(JAVA_SHORT_UNALIGNED, at, HalfFloatOps.narrow(sum / ranks, brain));
      }
    }
  }

  private void divideIntegers(long from, long to, boolean signed) {
    long mask = signed ? -1L : -1L >>> (Long.SIZE - Byte.SIZE * width);
    for (long at = from; at < to; at += width) {
      long sum =
          switch (width) {
            case Byte.BYTES -> ALL.get(JAVA_BYTE, at);
            case Short.BYTES -> ALL.get(JAVA_SHORT_UNALIGNED, at);
            case Integer.BYTES -> ALL.get(JAVA_INT_UNALIGNED, at);
            default -> ALL.get(JAVA_LONG_UNALIGNED, at);
          };
      long average = signed ? sum / ranks : Long.divideUnsigned(sum & mask, ranks);
      switch (width) {
        case Byte.BYTES -> ALL.set(JAVA_BYTE, at, (byte) average);
        case Short.BYTES -> ALL.set(JAVA_SHORT_UNALIGNED, at, (short) average);
        case Integer.BYTES -> ALL.set(JAVA_INT_UNALIGNED, at, (int) average);
        default -> ALL.set(JAVA_LONG_UNALIGNED, at, average);
      }
    }
  }
}
