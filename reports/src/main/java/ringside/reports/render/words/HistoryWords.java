package ringside.reports.render.words;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.history.HistoryRun;
import ringside.reports.analysis.history.TrendStep;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** Words what a history shows. */
public final class HistoryWords {
  static final int RUNS_TO_SHOW_A_STEP = 4;
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private HistoryWords() {}

  static String sentence(Finding.OfHistory finding) {
    return switch (finding) {
      case Finding.Steady(int runs) ->
          runs < RUNS_TO_SHOW_A_STEP
              ? "Too few runs to tell a step from noise: " + runs + " so far."
              : "No series is slower now than before, beyond the noise between its runs.";
      case Finding.RunSkipped it ->
          "Skipped " + it.skipped().folder() + ": " + it.skipped().reason();
      case Finding.LatestUnsound(HistoryRun night) ->
          night.wrongPoints() > 0
              ? "Wrong data at %s in the latest run, %s."
                  .formatted(Figures.count(night.wrongPoints(), "point"), title(night))
              : "The latest run did not complete: " + title(night) + ".";
      case Finding.Regressed(HistoryRun night, OptionalInt until) ->
          until.isPresent()
              ? "Slower than its baseline in %s, but no longer in run %s."
                  .formatted(title(night), until.getAsInt())
              : "Slower since %s, by that run's comparison with its baseline. Its report says where."
                  .formatted(title(night));
      case Finding.Rebaselined(HistoryRun night) ->
          "Taken as the new normal in %s: %s"
              .formatted(title(night), night.rebaselined().orElseThrow());
      case Finding.Stepped it -> stepped(it.night(), it.steps());
    };
  }

  private static String stepped(HistoryRun night, List<TrendStep> steps) {
    TrendStep worst = steps.getFirst();
    String what =
        worst.trend().label()
            + (worst.kind() == TrendStep.Movement.WAS_SLOWER ? " took " : " takes ")
            + effect(worst)
            + (steps.size() == 1
                ? "."
                : ", and " + (steps.size() - 1) + " more series moved with it.");
    return switch (worst.kind()) {
      case SLOWER -> "Slower since " + title(night) + ": " + what;
      case PERHAPS_SLOWER ->
          "Perhaps slower since %s: %s This may be launch noise; more runs or more launches will tell."
              .formatted(title(night), what);
      case DRIFTED ->
          "Drifted since %s, though no one run was slower: %s".formatted(title(night), what);
      case ACCEPTED ->
          "Slower from %s, and accepted in run %s: %s"
              .formatted(title(night), worst.until() + 1, what);
      case WAS_SLOWER ->
          "Was slower from %s until run %s: %s".formatted(title(night), worst.until() + 1, what);
      case FASTER -> "Faster since " + title(night) + ": " + what;
    };
  }

  /** Such as {@code 20% more time at 1 MiB to 4 MiB}. */
  public static String effect(TrendStep step) {
    long largest = step.sizes().getLast();
    return Figures.percent(Math.abs(Math.expm1(step.log())))
        + (step.log() > 0 ? " more time" : " less time")
        + (largest == 0 ? "" : " at " + Phrases.sizes(step.sizes().getFirst(), largest));
  }

  public static String date(HistoryRun night) {
    return MINUTE.format(night.started());
  }

  private static String title(HistoryRun night) {
    return "run %s (%s, %s)"
        .formatted(night.number(), night.label().orElse(night.folder().toString()), date(night));
  }
}
