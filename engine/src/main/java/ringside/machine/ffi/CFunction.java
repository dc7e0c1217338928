package ringside.machine.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/**
 * A C function whose arguments are all integers or pointers, and which is not variadic.
 *
 * <p>On 64-bit Linux each such argument fills one register or stack slot, and the caller removes
 * them, so surplus ones are harmless. One downcall shape therefore serves every function: a rank
 * links once instead of forty times, and the timed loop sees one kind of call whatever the op.
 */
public record CFunction(MemorySegment address) {
  private static final int SLOTS = 12;

  private static final MethodHandle DOWNCALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, Collections.nCopies(SLOTS, JAVA_LONG).toArray(MemoryLayout[]::new)));

  /** A function of the C library. */
  public static CFunction ofLibc(String name) {
    return new CFunction(Linker.nativeLinker().defaultLookup().findOrThrow(name));
  }

  /** Readies arguments for {@link #callPadded}. */
  public static long[] padded(long... arguments) {
    if (arguments.length > SLOTS) {
      throw new IllegalArgumentException(arguments.length + " arguments");
    }
    return Arrays.copyOf(arguments, SLOTS);
  }

  /** Cast the result to {@code int} where the function returns one: the upper half is junk. */
  public long call(long... arguments) {
    return callPadded(padded(arguments));
  }

  /** Allocates nothing. */
  public long callPadded(long[] a) {
    try {
      return (long)
          DOWNCALL.invokeExact(
              address, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11]);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }
}
