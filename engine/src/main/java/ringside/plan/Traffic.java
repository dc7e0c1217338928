package ringside.plan;

import java.util.List;
import java.util.Optional;
import ringside.fault.BadInput;

/**
 * How {@code all_to_all_v} divides its data. As text: {@code even}, {@code skew:4}, or the name of
 * a {@link TrafficMatrix}.
 *
 * @param skew how many times as much a group's first rank gets as any other
 */
public record Traffic(int skew, Optional<TrafficMatrix> matrix) {
  public static final String EVEN = "even";

  /** What one rank sends to another is a multiple of this, as in nccl-tests. */
  public static final int UNIT = 16;

  static final String MATRIX = "matrix:";
  private static final String SKEW = "skew:";
  private static final int MOST_SKEW = 1_000;

  static Word.Values<String> words() {
    return new Word.Values<>(Traffic::canonical, text -> text, List.of(EVEN));
  }

  private static String canonical(String text) {
    if (text.startsWith(MATRIX) && text.matches("(?s).*@\\p{XDigit}{8}")) {
      return text;
    }
    if (!text.startsWith(SKEW) && !text.strip().equalsIgnoreCase(EVEN)) {
      throw new BadInput("no traffic named '" + text + "'; write even, skew: 4, or matrix: 'file'");
    }
    return skewIn(text) == 1 ? EVEN : SKEW + skewIn(text);
  }

  private static int skewIn(String text) {
    return text.startsWith(SKEW)
        ? (int) ValueKinds.whole("skew", text.substring(SKEW.length()), 1, MOST_SKEW)
        : 1;
  }

  public static Traffic of(Settings words, List<TrafficMatrix> known) {
    return new Traffic(skewIn(words.get(Words.TRAFFIC)), TrafficMatrix.askedBy(words, known));
  }

  public static boolean isMatrix(Settings words) {
    return words.get(Words.TRAFFIC).startsWith(MATRIX);
  }

  /** What a size must be a multiple of, for a group of so many ranks. */
  static long grain(Settings words, int ranks) {
    return isMatrix(words) ? 1 : UNIT * (ranks - 1L + skewIn(words.get(Words.TRAFFIC)));
  }

  /** A size is what each rank sends, so under a skew the first one needs more room than that. */
  public static long bufferBytes(long sizeBytes, Settings words, List<List<Integer>> groups) {
    int skew = skewIn(words.get(Words.TRAFFIC));
    long ranks = groups.stream().mapToInt(List::size).max().orElse(1);
    return skew == 1 ? sizeBytes : Math.ceilDiv(sizeBytes, ranks - 1 + skew) * skew * ranks;
  }

  /** What one rank of a group sends to another. */
  public long bytes(int from, int to, int ranks, long sizeBytes) {
    return matrix
        .map(given -> given.bytes().get(from).get(to))
        .orElse(sizeBytes / (ranks - 1 + skew) * (to == 0 ? skew : 1));
  }
}
