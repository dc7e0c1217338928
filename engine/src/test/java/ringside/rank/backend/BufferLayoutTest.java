package ringside.rank.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import ringside.plan.DType;
import ringside.plan.DeviceKind;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.plan.Workload;

class BufferLayoutTest {
  private static final long SEND = 1 << 20;
  private static final long RECEIVE = 1 << 24;
  private static final long BYTES = 1 << 16;

  @Property(seed = "9", tries = 2000)
  void onAGpuEveryBlockIsAlignedInsideItsBufferAndNoSlotsOverlap(
      @ForAll Op op,
      @ForAll DType dtype,
      @ForAll boolean inPlace,
      @ForAll @IntRange(min = 1, max = 48) int ranks,
      @ForAll @IntRange(min = 768, max = 1 << 16) int asked) {
    Assume.that(!(inPlace && op.has(Op.Trait.UNEVEN)));
    Settings series =
        Settings.NONE
            .with(Words.OP, op)
            .with(Words.DTYPE, dtype)
            .with(Words.IN_PLACE, inPlace)
            .with(Words.DEVICE, DeviceKind.CUDA);
    long size = Series.rounded(asked, series, List.of(IntStream.range(0, ranks).boxed().toList()));
    BufferLayout layout =
        BufferLayout.of(
            Workload.Transfer.of(series, size, List.of()),
            new Op.Member(asked % ranks, ranks, 0),
            new BufferLayout.Buffers(SEND, RECEIVE, BYTES, 16),
            20);

    int last = layout.slots() - 1;
    assertThat(layout.sendBlock(last, layout.sendBlocks() - 1) % 16).isZero();
    assertThat(layout.receiveBlock(last, layout.receiveBlocks() - 1) % 16).isZero();
    assertThat(layout.send(last) + layout.sendBytes()).isBetween(SEND, SEND + BYTES);
    assertThat(layout.receive(last) + layout.receiveBytes() - (inPlace ? SEND : RECEIVE))
        .isBetween(0L, BYTES);
    assertThat(layout.send(1) - layout.send(0)).isBetween(size, size + 15);
  }

  @Property(seed = "14", tries = 300)
  void underASkewBothEndsAgreeOnEachBlockAndAllFitsThePlannedBuffer(
      @ForAll @IntRange(min = 1, max = 12) int ranks,
      @ForAll @IntRange(min = 1, max = 9) int skew,
      @ForAll @IntRange(min = 320, max = 1 << 16) int asked) {
    Settings words = Settings.NONE.with(Words.OP, Op.ALL_TO_ALL_V).with("traffic", "skew:" + skew);
    List<List<Integer>> groups = List.of(IntStream.range(0, ranks).boxed().toList());
    long size = Series.rounded(asked, words, groups);
    long room = new Series(words, List.of(size), groups).bufferBytes();
    List<BufferLayout> layouts =
        IntStream.range(0, ranks)
            .mapToObj(rank ->
                BufferLayout.of(
                    Workload.Transfer.of(words, size, List.of()),
                    new Op.Member(rank, ranks, 0),
                    new BufferLayout.Buffers(SEND, RECEIVE, 3 * room, 16),
                    20))
            .toList();

    for (int from = 0; from < ranks; from++) {
      BufferLayout own = layouts.get(from);
      assertThat(own.sendBytes()).isEqualTo(size);
      assertThat(own.slots()).isEqualTo(3);
      assertThat(Math.max(size, own.receiveBytes())).isLessThanOrEqualTo(own.stride());
      for (int to = 0; to < ranks; to++) {
        assertThat(own.sendBytes(to)).isEqualTo(layouts.get(to).receiveBytes(from));
        assertThat(own.sendBytes(to) * (to == 0 ? 1 : skew)).isEqualTo(own.sendBytes(0));
      }
    }
  }
}
