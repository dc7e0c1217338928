package ringside.rank.verify;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import ringside.plan.DType;

/** The bits of one number of a dtype; a complex element is two numbers. */
final class Encoding {
  private final DType dtype;
  private final int bits;
  private final int fraction;
  private final int bias;

  Encoding(DType dtype) {
    this.dtype = dtype;
    bits = Byte.SIZE * dtype.bytes() / dtype.parts();
    fraction = dtype.fractionBits();
    bias = isReal() ? (1 << (bits - fraction - 2)) - 1 : 0;
  }

  boolean isReal() {
    return fraction > 0;
  }

  int bytes() {
    return bits / Byte.SIZE;
  }

  /** Every whole number from 0 up to this one is exact. */
  long exactUpTo() {
    return isReal() ? 1L << (fraction + 1) : -1L >>> (Long.SIZE - bits + 1);
  }

  long ofWhole(long value) {
    return isReal() ? ofReal((double) value) : value;
  }

  /** Rounds a finite value to the nearest of this type. */
  long ofReal(double value) {
    double size = Math.abs(value);
    int exponent = Math.max(Math.getExponent(size), 1 - bias);
    long significand = (long) Math.rint(Math.scalb(size, fraction - exponent));
    // The significand's leading one adds the last step to the exponent field.
    long magnitude = ((long) (exponent + bias - 1) << fraction) + significand;
    return value < 0 ? magnitude | 1L << (bits - 1) : magnitude;
  }

  /** Infinities and NaNs come out as large numbers, which is as wrong as they are. */
  double real(long encoded) {
    long magnitude = encoded & -1L >>> (Long.SIZE - bits + 1);
    int exponent = Math.max(1, (int) (magnitude >>> fraction));
    long significand = magnitude - ((long) (exponent - 1) << fraction);
    double size = Math.scalb((double) significand, exponent - bias - fraction);
    return (encoded >>> (bits - 1) & 1) == 0 ? size : -size;
  }

  /** Of the number at that offset. */
  String textAt(MemorySegment in, long offset) {
    long encoded = bitsAt(in, offset, bytes());
    int unused = Long.SIZE - bits;
    if (isReal()) {
      return Double.toString(real(encoded));
    }
    return dtype.family() == DType.Family.SIGNED
        ? Long.toString(encoded << unused >> unused)
        : Long.toUnsignedString(encoded);
  }

  void put(ByteBuffer to, long encoded) {
    switch (bits) {
      case Byte.SIZE -> to.put((byte) encoded);
      case Short.SIZE -> to.putShort((short) encoded);
      case Integer.SIZE -> to.putInt((int) encoded);
      default -> to.putLong(encoded);
    }
  }

  long negativeZero() {
    return isReal() ? 1L << (bits - 1) : 0;
  }

  /** The bits of a number, with zeros above them. */
  static long bitsAt(MemorySegment in, long offset, int width) {
    return switch (width) {
      case Byte.BYTES -> Byte.toUnsignedLong(in.get(JAVA_BYTE, offset));
      case Short.BYTES -> Short.toUnsignedLong(in.get(JAVA_SHORT_UNALIGNED, offset));
      case Integer.BYTES -> Integer.toUnsignedLong(in.get(JAVA_INT_UNALIGNED, offset));
      default -> in.get(JAVA_LONG_UNALIGNED, offset);
    };
  }
}
