package ringside.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Collection;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/** An immutable set of CPU numbers, written as the kernel writes it: {@code 0-3,8}. */
public final class CpuSet implements Serializable {
  private static final long serialVersionUID = 1;

  /** Eight times what Linux can be built for today. */
  public static final int LIMIT = 65_536;

  public static final CpuSet EMPTY = new CpuSet(new BitSet());

  private final BitSet bits;

  private CpuSet(BitSet bits) {
    this.bits = bits;
  }

  public static CpuSet of(int... cpus) {
    BitSet bits = new BitSet();
    for (int cpu : cpus) {
      bits.set(cpu);
    }
    return new CpuSet(bits);
  }

  /** From {@code first} to {@code last}, both included. */
  public static CpuSet range(int first, int last) {
    BitSet bits = new BitSet();
    bits.set(first, last + 1);
    return new CpuSet(bits);
  }

  /** From a mask as the kernel and NVML hold it: CPU 0 is the lowest bit of the first word. */
  public static CpuSet ofMask(long[] words) {
    return new CpuSet(BitSet.valueOf(words));
  }

  public static CpuSet union(Collection<CpuSet> sets) {
    BitSet bits = new BitSet();
    for (CpuSet set : sets) {
      bits.or(set.bits);
    }
    return new CpuSet(bits);
  }

  /** Reads a list such as {@code 0-3,8}, with {@code taskset}'s strides ({@code 0-14:2}). */
  @JsonCreator
  public static CpuSet parse(String list) {
    if (list.isBlank()) {
      return EMPTY;
    }
    BitSet bits = new BitSet();
    for (String part : list.split(",", -1)) {
      String[] strided = part.split(":", 2);
      String[] ends = strided[0].split("-", 2);
      int first = number(ends[0], list);
      int last = number(ends[ends.length - 1], list);
      int stride = strided.length == 2 ? number(strided[1], list) : 1;
      if (last < first || stride == 0 || strided.length > ends.length) {
        throw notAList(list);
      }
      for (int cpu = first; cpu <= last; cpu += stride) {
        bits.set(cpu);
      }
    }
    return new CpuSet(bits);
  }

  private static int number(String text, String list) {
    try {
      int number = Integer.parseInt(text.strip());
      if (number >= 0 && number < LIMIT) {
        return number;
      }
    } catch (NumberFormatException notANumber) {
      throw notAList(list);
    }
    throw notAList(list);
  }

  private static BadInput notAList(String list) {
    return new BadInput(
        "'%s' is not a CPU list; write rising ranges of numbers below %s, such as 0-3,8"
            .formatted(list.strip(), LIMIT));
  }

  public CpuSet and(CpuSet other) {
    BitSet both = (BitSet) bits.clone();
    both.and(other.bits);
    return new CpuSet(both);
  }

  public CpuSet or(CpuSet other) {
    BitSet either = (BitSet) bits.clone();
    either.or(other.bits);
    return new CpuSet(either);
  }

  public CpuSet minus(CpuSet other) {
    BitSet rest = (BitSet) bits.clone();
    rest.andNot(other.bits);
    return new CpuSet(rest);
  }

  public boolean intersects(CpuSet other) {
    return bits.intersects(other.bits);
  }

  public boolean contains(int cpu) {
    return bits.get(cpu);
  }

  public boolean containsAll(CpuSet other) {
    return other.minus(this).isEmpty();
  }

  public boolean isEmpty() {
    return bits.isEmpty();
  }

  public int size() {
    return bits.cardinality();
  }

  /** The lowest CPU, or -1 if there is none. */
  public int first() {
    return bits.nextSetBit(0);
  }

  /** The highest CPU, or -1 if there is none. */
  public int last() {
    return bits.length() - 1;
  }

  /** The CPUs in rising order. */
  public IntStream stream() {
    return bits.stream();
  }

  /** The inverse of {@link #ofMask}. */
  public long[] mask() {
    return bits.toLongArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CpuSet set && bits.equals(set.bits);
  }

  @Override
  public int hashCode() {
    return bits.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    StringJoiner list = new StringJoiner(",");
    for (int from = first(); from >= 0; ) {
      int end = bits.nextClearBit(from);
      list.add(end == from + 1 ? String.valueOf(from) : from + "-" + (end - 1));
      from = bits.nextSetBit(end);
    }
    return list.toString();
  }
}
