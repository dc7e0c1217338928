package ringside.plan;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.text.similarity.LevenshteinDistance;
import ringside.fault.BadInput;

/** Names as users type them: in any letter case, with or without underscores. */
public final class Names {
  private Names() {}

  /** Two spellings of one name fold to the same text. */
  public static String fold(String name) {
    return name.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
  }

  /** The spelling of a constant in scripts and results. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Eight digits that stand for a long text. */
  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString().substring(0, 8);
  }

  /** The valid name that {@code typed} is most likely a slip for, if any is close. */
  public static Optional<String> nearest(String typed, Collection<String> valid) {
    String folded = fold(typed);
    LevenshteinDistance edits = LevenshteinDistance.getDefaultInstance();
    return valid.stream()
        .min(Comparator.comparingInt(name -> edits.apply(folded, fold(name))))
        .filter(name -> isSlip(folded, fold(name), edits.apply(folded, fold(name))));
  }

  // Two swapped letters count as two edits, which would otherwise turn any short name into another.
  private static boolean isSlip(String typed, String name, int edits) {
    return edits <= Math.max(1, (typed.length() + 1) / 3)
        || (edits == 2
            && Arrays.equals(typed.chars().sorted().toArray(), name.chars().sorted().toArray()))
        || (typed.length() > 3 && name.startsWith(typed));
  }

  /** The error for a name that is not among the valid ones. */
  public static BadInput unknown(String kind, String typed, Collection<String> valid) {
    String message = "no " + kind + " named '" + typed + "'";
    return nearest(typed, valid)
        .map(name -> new BadInput(message, name))
        .orElseGet(() -> new BadInput(message + "; choose from " + String.join(", ", valid)));
  }
}
