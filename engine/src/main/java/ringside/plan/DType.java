package ringside.plan;

import java.util.Map;
import java.util.Optional;

/** The type of an element, with all that is needed to encode one. */
public enum DType {
  BOOL(Family.BOOL, 1, 0),
  INT8(Family.SIGNED, 1, 0),
  UINT8(Family.UNSIGNED, 1, 0),
  INT16(Family.SIGNED, 2, 0),
  INT32(Family.SIGNED, 4, 0),
  UINT32(Family.UNSIGNED, 4, 0),
  INT64(Family.SIGNED, 8, 0),
  UINT64(Family.UNSIGNED, 8, 0),
  FLOAT16(Family.FLOAT, 2, 10),
  BFLOAT16(Family.FLOAT, 2, 7),
  FLOAT32(Family.FLOAT, 4, 23),
  FLOAT64(Family.FLOAT, 8, 52),
  COMPLEX64(Family.COMPLEX, 8, 23),
  COMPLEX128(Family.COMPLEX, 16, 52),
  FLOAT8_E4M3(Family.FLOAT, 1, 3),
  FLOAT8_E5M2(Family.FLOAT, 1, 2);

  /** Types that do arithmetic alike. */
  public enum Family {
    BOOL,
    SIGNED,
    UNSIGNED,
    FLOAT,
    COMPLEX
  }

  private final Family family;
  private final int bytes;
  private final int fractionBits;

  DType(Family family, int bytes, int fractionBits) {
    this.family = family;
    this.bytes = bytes;
    this.fractionBits = fractionBits;
  }

  static Word.Values<DType> words() {
    return ValueKinds.choice(
        "dtype",
        values(),
        Names::of,
        Map.of(
            "half", FLOAT16, "fp16", FLOAT16, "bf16", BFLOAT16, "float", FLOAT32, "fp32", FLOAT32,
            "double", FLOAT64, "int", INT32, "long", INT64));
  }

  public Family family() {
    return family;
  }

  public int bytes() {
    return bytes;
  }

  /** The stored bits of a floating-point significand; 0 for other types. */
  public int fractionBits() {
    return fractionBits;
  }

  /** The numbers in an element: two for a complex one. */
  public int parts() {
    return family == Family.COMPLEX ? 2 : 1;
  }

  /** Why no backend can reduce this type that way, if that is so. */
  public Optional<String> whyUndefined(Reduction reduction) {
    if (family == Family.COMPLEX && (reduction == Reduction.MIN || reduction == Reduction.MAX)) {
      return Optional.of("complex numbers have no order");
    }
    return family == Family.BOOL && reduction == Reduction.AVG
        ? Optional.of("bool has no average")
        : Optional.empty();
  }
}
