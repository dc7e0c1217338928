package ringside.plan;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/**
 * All that defines an op: its buffers, its bus factor and its right result. Buffers are counted in
 * blocks; a block is the {@code count} elements that MPI and NCCL calls take.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions are pure and the sets never escape.
public enum Op {
  ALL_REDUCE(n -> 2.0 * (n - 1) / n, (at, block) -> Origin.reductionOf(0), Trait.REDUCES),
  ALL_GATHER(Op::allButOwn, (at, block) -> new Origin(block, 0), Trait.RECEIVES_ALL),
  REDUCE_SCATTER(
      Op::allButOwn, (at, block) -> Origin.reductionOf(at.rank), Trait.SENDS_ALL, Trait.REDUCES),
  ALL_TO_ALL(
      Op::allButOwn,
      (at, block) -> new Origin(block, at.rank),
      Trait.SENDS_ALL,
      Trait.RECEIVES_ALL),
  ALL_TO_ALL_V(
      Op::allButOwn,
      (at, block) -> new Origin(block, at.rank),
      Trait.SENDS_ALL,
      Trait.RECEIVES_ALL,
      Trait.UNEVEN),
  BROADCAST(n -> 1, (at, block) -> new Origin(at.root, 0), Trait.ROOTED),
  REDUCE(n -> 1, (at, block) -> Origin.reductionOf(0), Trait.ROOTED, Trait.TO_ROOT, Trait.REDUCES),
  GATHER(
      Op::allButOwn,
      (at, block) -> new Origin(block, 0),
      Trait.ROOTED,
      Trait.TO_ROOT,
      Trait.RECEIVES_ALL),
  SCATTER(
      Op::allButOwn, (at, block) -> new Origin(at.root, at.rank), Trait.ROOTED, Trait.SENDS_ALL),
  PT2PT(n -> 1, (at, block) -> new Origin(1 - at.rank, 0), Trait.ROUND_TRIP),
  SENDRECV(n -> 1, (at, block) -> new Origin(at.previous(), 0)),
  BARRIER(n -> 1, (at, block) -> new Origin(at.rank, 0), Trait.NO_DATA),
  HOST_TO_DEVICE(n -> 1, (at, block) -> new Origin(at.rank, 0), Trait.COPIES),
  DEVICE_TO_HOST(n -> 1, (at, block) -> new Origin(at.rank, 0), Trait.COPIES),
  DEVICE_TO_DEVICE(n -> 1, (at, block) -> new Origin(at.rank, 0), Trait.COPIES),
  /** Stands for a {@link Step} in results, whose parts have the sizes and the data. */
  STEP(n -> 1, (at, block) -> new Origin(at.rank, 0), Trait.NO_DATA);

  /** What sets an op apart. */
  public enum Trait {
    /** The send buffer has a block for each rank. */
    SENDS_ALL,
    /** The receive buffer has a block for each rank. */
    RECEIVES_ALL,
    /** Blocks differ in size, as the {@link Traffic} says. */
    UNEVEN,
    REDUCES,
    ROOTED,
    /** Only the root gets a result. */
    TO_ROOT,
    /** A group's first two ranks play ping-pong, and the time is half of the first one's. */
    ROUND_TRIP,
    NO_DATA,
    /** Each rank copies within, to or from its own GPU, with no backend. */
    COPIES
  }

  /** A rank's place in its group of {@code size} ranks. */
  public record Member(int rank, int size, int root) {
    public int previous() {
      return (rank + size - 1) % size;
    }

    public int next() {
      return (rank + 1) % size;
    }

    public boolean isRoot() {
      return rank == root;
    }
  }

  /** The block of one rank's send buffer, or of all of them reduced, that a result must equal. */
  public record Origin(int rank, int block) {
    static Origin reductionOf(int block) {
      return new Origin(-1, block);
    }

    public boolean isReduction() {
      return rank < 0;
    }
  }

  private interface Provenance {
    Origin of(Member member, int receivedBlock);
  }

  private final IntToDoubleFunction busFactor;
  private final Provenance provenance;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

  Op(IntToDoubleFunction busFactor, Provenance provenance, Trait... traits) {
    this.busFactor = busFactor;
    this.provenance = provenance;
    this.traits.addAll(List.of(traits));
  }

  /** As results spell it, which is also {@code step}; scripts are not offered that. */
  static Word.Values<Op> words() {
    Word.Values<Op> single = singles();
    return new Word.Values<>(
        text -> text.equals(Names.of(STEP)) ? STEP : single.parse().apply(text),
        single.print(),
        single.names());
  }

  /** Any but a step. */
  public static Op named(String text) {
    return singles().parse().apply(text);
  }

  private static Word.Values<Op> singles() {
    return ValueKinds.choice("op", EnumSet.complementOf(EnumSet.of(STEP)).toArray(Op[]::new));
  }

  private static double allButOwn(int ranks) {
    return (ranks - 1.0) / ranks;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether one of {@link Step#OPTIONS} means anything for this op. */
  public boolean takes(Word<?> option) {
    return option.equals(Words.GROUPS)
        || (option.equals(Words.DTYPE) && !has(Trait.NO_DATA))
        || (option.equals(Words.REDUCTION) && has(Trait.REDUCES))
        || (option.equals(Words.ROOT) && has(Trait.ROOTED))
        || (option.equals(Words.TRAFFIC) && has(Trait.UNEVEN));
  }

  /** busbw over algbw, for a group of {@code ranks}. */
  public double busFactor(int ranks) {
    return busFactor.applyAsDouble(ranks);
  }

  public int sendBlocks(int ranks) {
    return has(Trait.SENDS_ALL) ? ranks : 1;
  }

  public int receiveBlocks(int ranks) {
    return has(Trait.RECEIVES_ALL) ? ranks : 1;
  }

  /** The blocks in a point's size, which is that of the larger buffer. */
  public int blocks(int ranks) {
    return Math.max(sendBlocks(ranks), receiveBlocks(ranks));
  }

  /** Where a block of a rank's result must have come from. */
  public Origin origin(Member member, int receivedBlock) {
    return provenance.of(member, receivedBlock);
  }
}
