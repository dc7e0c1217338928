package ringside.reports.render.words;

import java.util.List;
import java.util.OptionalInt;
import ringside.plan.Bytes;
import ringside.plan.Metric;
import ringside.plan.Names;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.findings.ExpectationResult;
import ringside.reports.analysis.findings.ExpectationResult.Case;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.Observed;
import ringside.reports.analysis.findings.SlowGroup;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.results.Result;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.Check;

/** Words expectations and comparisons. */
public final class GateWords {
  private static final int MOST_IN_SENTENCE = 6;
  private static final int MOST_DETAILS = 200;

  private GateWords() {}

  static String sentence(Finding.OfGate finding) {
    return switch (finding) {
      case Finding.ExpectationMissed it -> missed(it.result());
      case Finding.ExpectationsMet it ->
          "The run meets its " + Figures.count(it.count(), "expectation") + ".";
      case Finding.Moved(Comparison.Stretch it) ->
          "%s: %s %s takes %s."
              .formatted(
                  it.outcome() == Outcome.SLOWER ? "Slower" : "Faster",
                  it.subject(),
                  it.where(),
                  times(it.ratio()));
      case Finding.NothingMatched it ->
          "No point matches the baseline, %s. Points must agree in op, dtype, size, ranks, device, backend and timing, and in all that either side sweeps."
              .formatted(it.comparison().against());
      case Finding.Compared it -> compared(it);
      case Finding.Drifted(Comparison.Stretch it) ->
          "Drift: %s %s has come to take %s as in the oldest accepted runs, though no one run was slower. Find the cause, or accept it with rebaseline."
              .formatted(it.subject(), it.where(), times(it.ratio()));
      case Finding.BaselineWarned it -> it.warning().text();
      case Finding.HostsMoved(double ratio) ->
          "The hosts themselves were %s than in the baseline, by a probe that uses no MPI. That explains a factor of %s, which the ratios leave out.%s"
              .formatted(
                  ratio > 1 ? "slower" : "faster",
                  Figures.number(ratio),
                  ratio > 1 ? " If it lasts, look at their clocks and their other work." : "");
      case Finding.MachineChanged it -> listed("Changed since the baseline: ", it.changes());
      case Finding.OnlyInBaseline it -> listed("Only in the baseline: ", it.names());
      case Finding.OnlyInRun it -> listed("Not in the baseline: ", it.names());
    };
  }

  static List<String> details(Finding.OfGate finding) {
    return switch (finding) {
      case Finding.ExpectationMissed(ExpectationResult it) when it.misses().size() > 1 ->
          it.misses().stream().limit(MOST_DETAILS).map(one -> text(it, one)).toList();
      case Finding.MachineChanged it -> overflow(it.changes());
      case Finding.OnlyInBaseline it -> overflow(it.names());
      case Finding.OnlyInRun it -> overflow(it.names());
      default -> List.of();
    };
  }

  private static String listed(String lead, List<String> items) {
    return lead + Phrases.clauses(items, MOST_IN_SENTENCE) + ".";
  }

  private static List<String> overflow(List<String> items) {
    return items.stream().limit(items.size() > MOST_IN_SENTENCE ? MOST_DETAILS : 0).toList();
  }

  public static String missed(ExpectationResult result) {
    List<Case> misses = result.misses();
    return "Missed: %s expects %s; but %s%s."
        .formatted(
            result.expectation().place(),
            result.expectation().text(),
            text(result, misses.getFirst()),
            misses.size() == 1
                ? ""
                : " (" + misses.size() + " of " + subjects(result) + " miss it)");
  }

  /** One case stands for all the good hosts, or all the healthy links. */
  private static long subjects(ExpectationResult result) {
    return result.cases().stream()
        .mapToLong(one ->
            switch (one.observed()) {
              case Observed.GoodHosts it -> it.count();
              case Observed.HealthyLinks it -> it.count();
              default -> 1;
            })
        .sum();
  }

  private static String text(ExpectationResult result, Case one) {
    return subject(result, one) + ": " + measured(result, one);
  }

  public static String subject(ExpectationResult result, Case one) {
    String profile = one.label().isEmpty() ? "" : one.label() + ": ";
    return switch (one.observed()) {
      case Observed.AtSize it -> one.label() + at(it.sizeBytes());
      case Observed.NoFigure it -> one.label() + (result.judgesCurves() ? "" : at(it.sizeBytes()));
      case Observed.OfFit _, Observed.OfGroup _ -> one.label();
      case Observed.OfLink it -> profile + it.link().name();
      case Observed.OfHost it -> it.verdict().host();
      case Observed.GoodHosts it -> Figures.count(it.count(), "host");
      case Observed.HealthyLinks it -> profile + Figures.count(it.count(), "link");
      case Observed.UnmeasuredLinks(OptionalInt count) ->
          profile + (count.isEmpty() ? "the links" : Figures.count(count.getAsInt(), "link"));
    };
  }

  /** Its figure, or why it has none. */
  public static String measured(ExpectationResult result, Case one) {
    return switch (one.observed()) {
      case Observed.AtSize it -> amount(result, it.value());
      case Observed.OfFit it -> fitted(result, it.figure());
      case Observed.OfLink it -> amount(result, it.value());
      case Observed.NoFigure it ->
          it.point().map(GateWords::whyUnsound).orElse("not measured")
              + (result.judgesCurves() ? at(it.sizeBytes()) : "");
      case Observed.OfGroup it -> it.slow().map(GateWords::pace).orElse("not slow");
      case Observed.OfHost it -> Names.of(it.verdict().health()).replace('_', ' ');
      case Observed.GoodHosts _ -> "good";
      case Observed.HealthyLinks _ -> "not slow";
      case Observed.UnmeasuredLinks _ -> "not measured";
    };
  }

  private static String fitted(ExpectationResult result, Estimate figure) {
    String value = amount(result, figure.value());
    boolean isAlpha = result.expectation().metric() == Metric.ALPHA;
    if (figure.value() == 0) {
      return "at most %s, as these sizes cannot tell %s"
          .formatted(
              amount(result, figure.high()),
              isAlpha ? "alpha (measure smaller ones)" : "beta (measure larger ones)");
    }
    return figure.low() == figure.high()
        ? value
        : "%s, though these sizes allow %s to %s"
            .formatted(value, amount(result, figure.low()), amount(result, figure.high()));
  }

  private static String amount(ExpectationResult result, double value) {
    return switch (result.expectation().metric().kind()) {
      case TIME -> Figures.time(value);
      case BANDWIDTH -> Figures.bandwidth(value, result.unit());
      case TIME_PER_BYTE -> Figures.number(value) + " ns/B";
      case SHARE ->
          Double.isNaN(value) ? "no nominal rate is known (give linkRate)" : Figures.percent(value);
      case VERDICT -> Figures.percent(value) + " of its class's bandwidth";
    };
  }

  private static String at(long sizeBytes) {
    return " at " + Bytes.text(sizeBytes);
  }

  private static String whyUnsound(Result point) {
    return point.check() == Check.WRONG
        ? "wrong data"
        : "not measured (" + String.join("; ", point.notes()) + ")";
  }

  private static String pace(SlowGroup group) {
    return "%s takes %s, and its peers %s"
        .formatted(
            RunWords.site(group.site()),
            Figures.time(group.point().medianNanos()),
            Figures.time(group.peerNanos()));
  }

  private static String compared(Finding.Compared finding) {
    Comparison comparison = finding.comparison();
    long open = comparison.count(Outcome.CANNOT_TELL);
    List<Double> detectable = finding.detectable();
    if (detectable.isEmpty() && open == comparison.gated().count()) {
      return "Against %s, the run takes %s times as long (the median over %s). %s"
          .formatted(
              comparison.against(),
              Figures.number(finding.ratio()),
              Figures.count(open, comparison.points().isEmpty() ? "figure" : "point"),
              Boolean.TRUE.equals(comparison.hasLogs())
                  ? "One log on each side shows no noise, so this is no verdict: compare with a folder of earlier runs."
                  : "Nothing shows how much launches differ, so this is no verdict: use 'launches 3', or a folder of earlier runs.");
    }
    return "Against %s, at a tolerance of %s: %s slower, %s faster, %s unchanged%s.%s%s"
        .formatted(
            comparison.against(),
            Figures.percent(comparison.tolerance()),
            comparison.count(Outcome.SLOWER),
            comparison.count(Outcome.FASTER),
            comparison.count(Outcome.SAME),
            open == 0 ? "" : "; cannot tell for " + open,
            detectable.isEmpty() ? "" : sensitivity(detectable, comparison.gated().count()),
            open == 0 ? "" : " More launches or nights lessen the noise.");
  }

  private static String sensitivity(List<Double> detectable, long points) {
    String usual = slowdown(detectable.get((detectable.size() - 1) / 2));
    String worst = slowdown(detectable.getLast());
    long blind = points - detectable.size();
    return (blind == 0 ? " It" : " The noise of %s is unknown. Of the rest, it".formatted(blind))
        + (usual.equals(worst)
            ? " would catch %s.".formatted(worst)
            : " would catch %s at half of the points, and %s at the noisiest."
                .formatted(usual, worst));
  }

  private static String slowdown(double share) {
    return share < 9 ? Figures.percent(share) + " or more" : "only a slowdown of over tenfold";
  }

  /** Such as {@code 1.21 times as long (95% interval 1.15 to 1.28)}. */
  public static String times(Comparison.Ratio ratio) {
    return Figures.number(ratio.value())
        + " times as long"
        + (interval(ratio).isEmpty() ? "" : " (95% interval " + interval(ratio) + ")");
  }

  /** Empty without one. */
  public static String interval(Comparison.Ratio ratio) {
    return ratio.low() == null || ratio.high() == null
        ? ""
        : Figures.number(ratio.low()) + " to " + Figures.number(ratio.high());
  }
}
