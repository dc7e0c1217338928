package ringside.rank.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import ringside.plan.DType;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.plan.Workload;
import ringside.rank.backend.Operation;

class TestDataTest {
  private static final int ELEMENTS = 64;

  private static TestData data(Op op, DType dtype, Reduction reduction, int ranks, long seed) {
    var transfer = new Workload.Transfer(op, dtype, reduction, 0, false, false, 0, null);
    Operation operation = new Operation(transfer, new Op.Member(0, ranks, 0), null);
    return new TestData(operation, IntStream.range(0, ranks).boxed().toList(), seed);
  }

  private static ByteBuffer block(TestData data, int rank, int block) {
    ByteBuffer bytes = ByteBuffer.allocate(ELEMENTS * 16).order(ByteOrder.nativeOrder());
    data.write(new Op.Origin(rank, block), ELEMENTS, bytes);
    return bytes.flip();
  }

  // A cluster has more ranks than a test can start, and adds them up in an order of its own.
  @Property(seed = "6", tries = 60)
  void halfFloatReductionsAreExactInAnyOrderOnManyRanks(
      @ForAll Reduction reduction,
      @ForAll @IntRange(min = 1, max = 1_500) int ranks,
      @ForAll long seed) {
    TestData data = data(Op.ALL_REDUCE, DType.FLOAT16, reduction, ranks, seed);
    List<ByteBuffer> inputs = new ArrayList<>();
    IntStream.range(0, ranks).forEach(rank -> inputs.add(block(data, rank, 0)));
    Collections.shuffle(inputs, new Random(seed));
    ByteBuffer expected = block(data, -1, 0);

    for (int at = 0; at < 2 * ELEMENTS; at += 2) {
      float result = Float.float16ToFloat(inputs.getFirst().getShort(at));
      for (ByteBuffer input : inputs.subList(1, ranks)) {
        float value = Float.float16ToFloat(input.getShort(at));
        result =
            Float.float16ToFloat(
                Float.floatToFloat16(
                    switch (reduction) {
                      case SUM, AVG -> result + value;
                      case PROD -> result * value;
                      case MIN -> Math.min(result, value);
                      case MAX -> Math.max(result, value);
                    }));
      }
      assertThat(expected.getShort(at))
          .isEqualTo(Float.floatToFloat16(reduction == Reduction.AVG ? result / ranks : result));
    }
  }

  // As NCCL does it: 1/n, each product and each sum are rounded to the type.
  @Property(seed = "8", tries = 150)
  void anAverageThatScalesFirstIsWithinBoundsWhereverItIsMeasured(
      @ForAll @IntRange(min = 2, max = 1_100) int ranks, @ForAll boolean e4m3) {
    DType dtype = e4m3 ? DType.FLOAT8_E4M3 : DType.FLOAT8_E5M2;
    Assume.that(TestData.canScaleDown(dtype, ranks));
    Encoding type = new Encoding(dtype);
    TestData data = data(Op.ALL_REDUCE, dtype, Reduction.AVG, ranks, ranks);
    double scale = type.real(type.ofReal(1.0 / ranks));
    long[] sums = new long[ELEMENTS];
    for (int rank = 0; rank < ranks; rank++) {
      ByteBuffer input = block(data, rank, 0);
      for (int at = 0; at < ELEMENTS; at++) {
        double scaled = type.real(type.ofReal(type.real(input.get(at)) * scale));
        sums[at] = type.ofReal(type.real(sums[at]) + scaled);
      }
    }

    Bounds bounds = bounds(data);
    assertThat(IntStream.range(0, ELEMENTS)).allMatch(at -> bounds.allows(at, sums[at]));
  }

  @ParameterizedTest
  @CsvSource({
    "FLOAT8_E4M3, 72, true", "FLOAT8_E4M3, 512, true", "FLOAT8_E4M3, 768, false",
    "FLOAT8_E4M3, 1024, false", "FLOAT8_E5M2, 1024, true", "INT8, 1024, true"
  })
  void tooManyRanksHaveNoAverageInANarrowFloat(DType dtype, int ranks, boolean can) {
    assertThat(TestData.canScaleDown(dtype, ranks)).isEqualTo(can);
  }

  // Three ranks allow five roundings of 2^-24, which is two to five of a float's steps.
  @ParameterizedTest
  @CsvSource({
    "3, 2, true",
    "3, -2, true",
    "3, 6, false",
    "3, -11, false",
    "4, 1, false",
    "4, 0, true"
  })
  void anAverageMayBeOffOnlyByItsRoundings(int ranks, int steps, boolean allowed) {
    TestData data = data(Op.ALL_REDUCE, DType.FLOAT32, Reduction.AVG, ranks, 0);
    ByteBuffer right = block(data, -1, 0);
    Bounds bounds = bounds(data);

    assertThat(IntStream.range(0, ELEMENTS))
        .allMatch(at -> bounds.allows(at, right.getInt(4 * at) + (long) steps) == allowed);
  }

  private static Bounds bounds(TestData data) {
    MemorySegment right = MemorySegment.ofBuffer(block(data, -1, 0));
    return data.bounds(right, Arena.ofAuto().allocate(1024), Arena.ofAuto().allocate(1024));
  }

  @Property(seed = "7", tries = 30)
  void narrowSumsNeverOverflow(@ForAll @IntRange(min = 1, max = 1_500) int ranks) {
    TestData data = data(Op.ALL_REDUCE, DType.INT8, Reduction.SUM, ranks, 0);
    int[] sums = new int[ELEMENTS];
    for (int rank = 0; rank < ranks; rank++) {
      ByteBuffer input = block(data, rank, 0);
      for (int at = 0; at < ELEMENTS; at++) {
        sums[at] += input.get(at);
      }
    }

    ByteBuffer expected = block(data, -1, 0);
    assertThat(sums).containsExactly(IntStream.range(0, ELEMENTS).map(expected::get).toArray());
  }

  @ParameterizedTest
  @EnumSource(DType.class)
  void dataDiffersByRankBlockSeedAndPosition(DType dtype) {
    for (Op op : List.of(Op.ALL_TO_ALL, Op.REDUCE_SCATTER)) {
      TestData data = data(op, dtype, Reduction.SUM, 3, 0);
      Set<ByteBuffer> blocks = new HashSet<>();
      IntStream.range(0, 9).forEach(index -> blocks.add(block(data, index / 3, index % 3)));
      blocks.add(block(data(op, dtype, Reduction.SUM, 3, 100), 0, 0));
      ByteBuffer first = block(data, 0, 0);
      int half = first.limit() / 2;

      assertThat(blocks).hasSize(10);
      assertThat(first.slice(0, half)).isNotEqualTo(first.slice(half, half));
    }
  }
}
