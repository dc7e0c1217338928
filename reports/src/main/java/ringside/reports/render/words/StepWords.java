package ringside.reports.render.words;

import java.util.List;
import ringside.plan.BackendKind;
import ringside.plan.Words;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.steps.Breakdown;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** Words what a step's parts show. */
final class StepWords {
  /** Over this, its parts no longer account for a step. */
  private static final double MOST_OVER_STAGES = 1.1;

  private StepWords() {}

  static String sentence(Finding.OfStep finding) {
    Breakdown step = finding.breakdown();
    return switch (finding) {
      case Finding.StepTimed _ -> timed(step);
      case Finding.NothingHidden it -> nothingHidden(step, it.overlaps());
    };
  }

  private static String timed(Breakdown step) {
    String compute =
        step.computeNanos() == 0
            ? ""
            : ", and its computation alone " + Figures.time(step.computeNanos());
    String costliest =
        step.costliestOp()
            .map(most ->
                " Of its ops, part %s (%s) adds the most: %s."
                    .formatted(
                        most.number(),
                        (most.calls() > 1 ? most.calls() + " calls of " : "") + most.part().text(),
                        Figures.time(most.exposedNanos())))
            .orElse("");
    double whole = step.whole().medianNanos();
    String excess =
        whole > MOST_OVER_STAGES * step.stagesNanos()
            ? " One by one its parts and overlaps take only %s, so they slow each other down."
                .formatted(Figures.time(step.stagesNanos()))
            : "";
    return "%s takes %s%s.%s%s"
        .formatted(step.curve().name(), Figures.time(whole), compute, costliest, excess);
  }

  private static String nothingHidden(Breakdown step, List<Breakdown.Overlap> overlaps) {
    Breakdown.Overlap first = overlaps.getFirst();
    boolean mpi = step.curve().key().settings().get(Words.BACKEND) == BackendKind.MPI;
    return "%s in %s: parts %s take %s together, where the computation alone takes %s and the ops %s.%s %s"
        .formatted(
            mpi ? "MPI made next to no progress in the background" : "The streams did not overlap",
            step.curve().name(),
            Phrases.list(first.numbers(), String::valueOf),
            Figures.time(first.nanos()),
            Figures.time(first.computeNanos()),
            Figures.time(first.opsNanos()),
            overlaps.size() > 1 ? " It is so in " + overlaps.size() + " overlaps." : "",
            mpi
                ? "It needs a progress thread or a network that moves the data itself, and a free core."
                : "The kernels compete for the GPU; try fewer channels, as with NCCL_MAX_CTAS.");
  }
}
