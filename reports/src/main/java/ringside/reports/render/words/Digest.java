package ringside.reports.render.words;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import ringside.reports.analysis.findings.FindingKind;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** Parts findings into those to read first and the rest: a wide sweep has hundreds. */
public record Digest(List<Statement> first, List<Statement> rest) {
  private static final int MOST_OF_A_TOPIC = 4;

  /** The first few of each topic, so that none crowds out another, and every warning. */
  public static Digest of(List<Statement> statements) {
    Map<FindingKind, Integer> seen = new EnumMap<>(FindingKind.class);
    Digest digest = new Digest(new ArrayList<>(), new ArrayList<>());
    for (Statement one : statements) {
      boolean leads =
          one.isWarning()
              || seen.merge(topic(one.finding().kind()), 1, Integer::sum) <= MOST_OF_A_TOPIC;
      (leads ? digest.first : digest.rest).add(one);
    }
    return digest;
  }

  private static FindingKind topic(FindingKind kind) {
    return switch (kind) {
      case SMALL_LINK_SIZES, UNSUPPORTED_LINKS -> FindingKind.BUSY_LINKS;
      case BASELINE_WARNING -> FindingKind.INCONCLUSIVE;
      default -> kind;
    };
  }

  public String restTitle() {
    return Figures.count(rest.size(), "more finding");
  }

  /** For the console, which has told the warnings already. */
  public List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    first.stream()
        .filter(one -> !one.isWarning())
        .forEach(one -> sentences.add(Phrases.oneLine(one.sentence())));
    if (!rest.isEmpty()) {
      sentences.add("The reports hold " + restTitle() + ".");
    }
    return sentences;
  }
}
