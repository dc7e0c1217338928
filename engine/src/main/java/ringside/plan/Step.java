package ringside.plan;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Collectives and computation that are timed as one unit.
 *
 * @param parts as they are written; each stands in one stage, which may come several times
 * @param stages in the order that they run, with repeats written out
 */
public record Step(List<Part> parts, List<Stage> stages) implements Workload, Serializable {
  public static final int MOST_PARTS = 1_000;
  public static final int MOST_CALLS = 10_000;
  public static final int MOST_LANES = 8;

  /** The words that a part may give itself, and otherwise takes from its experiment. */
  public static final List<Word<?>> OPTIONS =
      List.of(Words.DTYPE, Words.GROUPS, Words.REDUCTION, Words.ROOT, Words.TRAFFIC);

  /** Unless this is 1, NCCL's communicators on one GPU can deadlock when they run at once. */
  public static final String LAUNCH_ORDER_VARIABLE = "NCCL_LAUNCH_ORDER_IMPLICIT";

  private static final long PAGE = 4096;

  public Step {
    parts = List.copyOf(parts);
    stages = List.copyOf(stages);
  }

  /**
   * An op, or computation.
   *
   * @param words the op and its options; none for computation
   * @param computeNanos how long computation takes alone; 0 for an op
   * @param groups the ranks of each, once it is fitted to a launch
   */
  public record Part(Settings words, long sizeBytes, long computeNanos, List<List<Integer>> groups)
      implements Serializable {
    public static final String COMPUTE = "compute";

    public boolean computes() {
      return computeNanos > 0;
    }

    public String opName() {
      return computes() ? COMPUTE : Names.of(words.get(Words.OP));
    }

    /** Such as {@code all_gather of 64 MiB}. */
    public String text() {
      return sizeBytes == 0 ? opName() : opName() + " of " + Bytes.text(sizeBytes);
    }

    /** What it takes of each buffer, in whole pages. */
    public long bufferBytes() {
      return Math.ceilDiv(Traffic.bufferBytes(sizeBytes, words, groups), PAGE) * PAGE;
    }
  }

  /**
   * Lanes that start together, and end before the next stage starts. Only an overlap has several.
   *
   * @param lanes each lists its calls as places in {@link Step#parts}. Those with an op come first,
   *     so that few communicators are needed
   */
  public record Stage(List<List<Integer>> lanes) implements Serializable {
    public boolean overlaps() {
      return lanes.size() > 1;
    }

    public Stream<Integer> calls() {
      return lanes.stream().flatMap(List::stream);
    }

    public List<Integer> parts() {
      return calls().distinct().toList();
    }
  }

  /** A part with its place. Equal ones never run at once, so they share buffers. */
  public record PlacedPart(Part part, int lane, boolean overlapped) {}

  /** In the order of {@link #parts}. */
  public List<PlacedPart> placed() {
    Map<Integer, PlacedPart> placed = new TreeMap<>();
    for (Stage stage : distinctStages()) {
      for (int lane = 0; lane < stage.lanes.size(); lane++) {
        for (int part : stage.lanes.get(lane)) {
          placed.put(part, new PlacedPart(parts.get(part), lane, stage.overlaps()));
        }
      }
    }
    return List.copyOf(placed.values());
  }

  public List<Stage> distinctStages() {
    return stages.stream().distinct().toList();
  }

  /** Whether an overlap has collectives in several lanes, and so on several communicators. */
  public boolean hasConcurrentCollectives() {
    return placed().stream().anyMatch(one -> one.lane > 0 && !one.part.computes());
  }

  public long bufferBytes() {
    return placed().stream().distinct().mapToLong(one -> one.part.bufferBytes()).sum();
  }

  public Step withParts(UnaryOperator<Part> change) {
    return new Step(parts.stream().map(change).toList(), stages);
  }

  /** Tells it from another step of the same name, so that only the same work is compared. */
  public String digest() {
    return Names.digest(
        parts.stream()
                .map(part ->
                    new TreeMap<>(part.words.columns())
                        + " "
                        + part.sizeBytes
                        + " "
                        + part.computeNanos)
                .toList()
            + " "
            + stages.stream().map(Stage::lanes).toList());
  }
}
