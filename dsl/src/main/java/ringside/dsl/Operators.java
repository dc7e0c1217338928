package ringside.dsl;

import java.math.BigInteger;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.codehaus.groovy.runtime.ScriptBytecodeAdapter;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/** What {@link Rewriter} puts in place of Groovy's operators. Public for Groovy's sake alone. */
public final class Operators {
  private static final double LONGEST_LIST = 1 << 20;
  private static final int WIDEST_SHIFT = 1024;

  private Operators() {}

  /** Widens where Groovy would wrap round: to it, {@code 5 * 1024 * 1024 * 1024} is 1 GiB. */
  public static @Nullable Object multiply(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Number a && right instanceof Number b && wraps(a) && wraps(b)) {
      return narrowed(big(a).multiply(big(b)), a instanceof Integer && b instanceof Integer);
    }
    if (left instanceof Quantity quantity && right instanceof Number factor) {
      return Units.times(quantity, factor);
    }
    if (left instanceof Number factor && right instanceof Quantity quantity) {
      return Units.times(quantity, factor);
    }
    return InvokerHelper.invokeMethod(left, "multiply", new Object[] {right});
  }

  /** Widens likewise: to Groovy, {@code 1 << 33} is 2. */
  public static @Nullable Object leftShift(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Number a && right instanceof Number b && wraps(a) && wraps(b)) {
      int bits = Math.clamp(b.longValue(), -WIDEST_SHIFT, WIDEST_SHIFT);
      return narrowed(big(a).shiftLeft(bits), a instanceof Integer);
    }
    return InvokerHelper.invokeMethod(left, "leftShift", new Object[] {right});
  }

  /** Groovy's own range where that is a list of a sane length, else a {@link Span}. */
  public static Object range(
      @Nullable Object from, @Nullable Object to, boolean skipFrom, boolean skipTo) {
    if (from == null || to == null) {
      throw new BadInput("a range needs two ends, as in: sizes 8.B..64.MiB");
    }
    if (!(from instanceof Number first && to instanceof Number last)) {
      if (isLetter(from) && isLetter(to)) {
        return groovyRange(from, to, skipFrom, skipTo);
      }
      if (skipFrom || skipTo) {
        throw new BadInput("only a range of numbers can leave out an end; write .. without <");
      }
      return new Span(from, to);
    }
    double length = last.doubleValue() - first.doubleValue();
    boolean fitsList = Math.abs(length) <= LONGEST_LIST;
    if (fitsList && ((from instanceof Integer && to instanceof Integer) || length < 2)) {
      return groovyRange(from, to, skipFrom, skipTo);
    }
    // Only ranges of ints tell which ends they leave out.
    Object low = skipFrom ? InvokerHelper.invokeMethod(from, "next", null) : from;
    Object high = skipTo ? InvokerHelper.invokeMethod(to, "previous", null) : to;
    return fitsList ? groovyRange(low, high, false, false) : new Span(low, high);
  }

  private static Object groovyRange(Object from, Object to, boolean skipFrom, boolean skipTo) {
    return InvokerHelper.invokeStaticMethod(
        ScriptBytecodeAdapter.class, "createRange", new Object[] {from, to, skipFrom, skipTo});
  }

  private static boolean isLetter(Object end) {
    return end instanceof Character || end.toString().matches("\\p{L}");
  }

  private static boolean wraps(Number number) {
    return number instanceof Integer || number instanceof Long;
  }

  private static BigInteger big(Number number) {
    return BigInteger.valueOf(number.longValue());
  }

  static Object narrowed(BigInteger value, boolean wasInt) {
    if (wasInt && value.bitLength() < Integer.SIZE) {
      return value.intValue();
    }
    return value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
  }
}
