package ringside.plan;

import static ringside.plan.ValueKinds.choice;
import static ringside.plan.ValueKinds.flag;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/**
 * What a {@code links} block asks for, and the words of its {@link LinkPlan}s.
 *
 * @param axes the block's own words: canonical, distinct values by column
 * @param sizes null for a ladder that each pair climbs as far as its speed allows
 */
public record Links(Map<String, List<String>> axes, @Nullable Sizes sizes) {
  /** Eight million pairs. */
  public static final int MOST_RANKS = 4096;

  public static final Word<Op> OP =
      word("op", "pt2pt", choice("op for links", new Op[] {Op.PT2PT, Op.ALL_REDUCE, Op.BROADCAST}));

  /** No ranks stand for all of them. */
  public static final Word<List<Integer>> AMONG =
      word("among", "all", new Word.Values<>(Links::parseRanks, Links::printRanks, List.of()));

  public static final Word<Boolean> CONCURRENT = word("concurrent", "true", flag("concurrent"));

  /** How many others each rank is measured against; without it, all. */
  public static final Word<Integer> PEERS =
      word("peers", null, ValueKinds.count("peers", 1, MOST_RANKS));

  /** How far below its class a link may be. */
  public static final Word<Double> TOLERANCE = word("tolerance", "0.2", tolerances());

  /** The words of the block, beside {@code sizes}. */
  public static final List<Word<?>> WORDS = List.of(OP, AMONG, CONCURRENT, PEERS, TOLERANCE);

  /** Stored with each round, so that a recheck can be told from its profile. */
  public static final Word<Pass> PASS = word("link_pass", null, choice("pass", Pass.values()));

  /** Whether a pair leaves out the sizes that would take it too long. */
  public static final Word<Boolean> STOPS_EARLY = word("stops_early", "false", flag("stops_early"));

  /** Which pairs a {@link LinkPlan} measures, and how. */
  public enum Pass {
    /** Every pair of its one group. */
    PROFILE,
    /** Each group is a round of a recheck: its pairs, one after the other in the list. */
    ALONE,
    /** Only in older runs, whose other passes have no directions: the first rank only sends. */
    ONE_WAY
  }

  public Links {
    axes = Map.copyOf(axes);
  }

  /** The values given for one of {@link #WORDS}, else its default. */
  public <T> List<T> values(Word<T> word) {
    List<String> given = axes.get(word.column());
    return given == null
        ? word.defaultValue().stream().toList()
        : given.stream().map(word::parse).toList();
  }

  private static <T> Word<T> word(String name, @Nullable String fallback, Word.Values<T> values) {
    return new Word<>(name, name, Word.Scope.SERIES, fallback, values, false);
  }

  private static Word.Values<Double> tolerances() {
    Word.Values<Double> shares = ValueKinds.share("tolerance");
    return new Word.Values<>(
        text -> {
          if (shares.parse().apply(text) == 1) {
            throw new BadInput("a tolerance of 100% passes every link; for 1%, write 1.percent");
          }
          return shares.parse().apply(text);
        },
        shares.print(),
        List.of());
  }

  /** Reads {@code all}, or ranks and runs of them, such as {@code 0-3 8}. */
  private static List<Integer> parseRanks(String text) {
    if (Names.fold(text.strip()).equals("all")) {
      return List.of();
    }
    TreeSet<Integer> ranks = new TreeSet<>();
    for (String part : text.strip().split("\\s+", -1)) {
      String[] ends = part.matches("\\d+-\\d+") ? part.split("-", 2) : new String[] {part, part};
      long last = ValueKinds.whole("among", ends[1], 0, 65_535);
      for (long rank = ValueKinds.whole("among", ends[0], 0, last); rank <= last; rank++) {
        ranks.add((int) rank);
      }
    }
    if (ranks.size() < 2) {
      throw new BadInput("among needs two ranks or more, as in: among 0, 1, 4, 5");
    }
    return List.copyOf(ranks);
  }

  /** Rising ranks with their runs joined, such as {@code 0-3 8}; {@code all} for none. */
  public static String printRanks(List<Integer> ranks) {
    List<int[]> runs = new ArrayList<>();
    for (int rank : ranks) {
      if (runs.isEmpty() || runs.getLast()[1] != rank - 1) {
        runs.add(new int[] {rank, rank});
      }
      runs.getLast()[1] = rank;
    }
    return runs.isEmpty()
        ? "all"
        : runs.stream()
            .map(run -> run[0] == run[1] ? "" + run[0] : run[0] + "-" + run[1])
            .collect(Collectors.joining(" "));
  }
}
