package ringside.reports.render.words;

import static ringside.reports.analysis.findings.Severity.CAUTION;
import static ringside.reports.analysis.findings.Severity.FAULT;
import static ringside.reports.analysis.findings.Severity.RESULT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ringside.plan.Bytes;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.analysis.trace.JobAnalysis.JobTimes;
import ringside.reports.analysis.trace.JobVerdict;
import ringside.reports.analysis.trace.RankLateness;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.RankTrace;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** What a job's traces show, in sentences. */
public final class TraceWords {
  private final JobAnalysis analysis;
  private final JobTimes times;

  public TraceWords(JobAnalysis analysis) {
    this.analysis = analysis;
    this.times = analysis.times();
  }

  /** The last one sums them up. */
  public List<Remark> findings() {
    List<Remark> all = new ArrayList<>(List.of(new Remark(RESULT, step())));
    List<RankLateness> late = analysis.latestFirst(RankLateness::isLate);
    if (!late.isEmpty()) {
      all.add(new Remark(FAULT, late(late)));
    } else {
      noneLate().ifPresent(sentence -> all.add(new Remark(RESULT, sentence)));
      analysis.verdict().map(this::verdict).ifPresent(all::add);
    }
    return all;
  }

  public List<String> whatToDo() {
    List<String> lines = new ArrayList<>();
    List<RankLateness> late = analysis.latestFirst(RankLateness::isLate);
    if (!late.isEmpty()) {
      lines.add(
          "Look at the data loader, the CPUs and the GPU of %s: the others wait %s."
              .formatted(
                  Phrases.list(late, TraceWords::rank), ofStep(late.getFirst().lagMicros())));
      if (analysis.times().steps() == 1) {
        lines.addFirst(
            "Profile five steps or more: in one, a late profiler looks like a late rank.");
      }
    } else if (analysis.collectives().isEmpty()) {
      return List.of("Profile steps in which the job communicates: these hold no collective.");
    } else {
      lines.add(
          analysis
              .verdict()
              .map(TraceWords::action)
              .orElse(
                  "Measure the job's ops on its cluster, and give that run to --against, to learn whether they are slow."));
    }
    if (analysis.job().ranks().size() < analysis.job().worldSize()) {
      lines.add("Give every rank's trace: a missing rank may be the late one.");
    }
    lines.add("Run replay.groovy to try another setting without the job.");
    return lines;
  }

  private static String action(JobVerdict verdict) {
    return switch (verdict) {
      case JobVerdict.WaitsForRanks it ->
          "Look at " + Phrases.list(it.late(), TraceWords::rank) + ": the others wait.";
      case JobVerdict.SlowerThanCurve(double transfer, double curve) ->
          "Hold the job's variables and placement against the run's: its transfers take %s times as long."
              .formatted(Figures.number(transfer / curve));
      case JobVerdict.LatencyBound it ->
          "Use larger buckets: that would save up to %s a step."
              .formatted(time(it.transferMicros() - it.bucketedMicros()));
      case JobVerdict.KeepsToCurve _ ->
          "To gain more, send less or overlap more: the transfers are as fast as this cluster's.";
      case JobVerdict.FasterThanCurve _ ->
          "Measure the run again with the job's settings: the job is faster than it.";
      case JobVerdict.LacksCurves _ ->
          "Measure the job's ops at its group sizes: the run lacks most of their curves.";
    };
  }

  /** What the traces cannot tell. */
  public List<Remark> cautions() {
    return TraceCautions.of(analysis).stream().map(text -> new Remark(CAUTION, text)).toList();
  }

  private String step() {
    if (times.steps() == 0) {
      return analysis.collectives().isEmpty()
          ? "The traces hold no collective."
          : "No step holds a collective with a time.";
    }
    String whole =
        analysis.job().ranks().stream().allMatch(RankTrace::marksSteps) ? "A step" : "The trace";
    String parts =
        analysis.ranks().stream().allMatch(rank -> Double.isNaN(rank.causedMicros()))
            ? ""
            : " (%s of transfer, %s of waiting)"
                .formatted(
                    time(times.transfer()), time(Math.max(0, times.busy() - times.transfer())));
    return "%s takes %s, and a rank is in collectives for %s%s. %s"
        .formatted(
            whole,
            time(times.step()),
            time(times.busy()),
            parts,
            Double.isNaN(times.exposed())
                ? "The traces hold no compute, so they do not tell how much of that is hidden."
                : "Exposed communication, which no compute hides, is "
                    + ofStep(times.exposed())
                    + ".");
  }

  private Optional<String> noneLate() {
    List<RankLateness> lagging = analysis.latestFirst(RankLateness::lags);
    if (!lagging.isEmpty()) {
      return Optional.of(
          "Of the ranks given, %s comes last, by %s; too few are given to call it late."
              .formatted(rank(lagging.getFirst()), ofStep(lagging.getFirst().lagMicros())));
    }
    long compared = analysis.ranks().stream().filter(it -> !Double.isNaN(it.lagMicros())).count();
    return compared == 0
        ? Optional.empty()
        : Optional.of(
            compared == analysis.job().worldSize()
                ? "No rank is late."
                : "None of the " + compared + " ranks that can be compared is late.");
  }

  private String late(List<RankLateness> late) {
    return "Late %s: the others wait %s for %s."
        .formatted(
            late.size() == 1 ? "rank" : "ranks",
            ofStep(late.getFirst().lagMicros()),
            Phrases.list(late, TraceWords::rank));
  }

  private Remark verdict(JobVerdict verdict) {
    return switch (verdict) {
      case JobVerdict.WaitsForRanks it -> new Remark(FAULT, late(it.late()));
      case JobVerdict.SlowerThanCurve(double transfer, double curve) ->
          new Remark(FAULT, "Slower than this cluster can do" + doubt() + ratio(transfer, curve));
      case JobVerdict.LatencyBound it -> new Remark(FAULT, latency(it));
      case JobVerdict.KeepsToCurve(double transfer, double curve) ->
          new Remark(RESULT, "In line with this cluster" + ratio(transfer, curve));
      case JobVerdict.FasterThanCurve(double transfer, double curve) ->
          new Remark(
              CAUTION,
              "Faster than the run, which so does not show what this cluster can do"
                  + ratio(transfer, curve));
      case JobVerdict.LacksCurves it ->
          new Remark(
              CAUTION,
              "No verdict: only %s of the transfer time can be held against a curve of the run."
                  .formatted(Figures.percent(it.heldShare())));
    };
  }

  private static String ratio(double transfer, double curve) {
    return ": transfers take %s a step, %s times the %s of the measured curve."
        .formatted(time(transfer), Figures.number(transfer / curve), time(curve));
  }

  private String doubt() {
    if (analysis.references().values().stream()
        .anyMatch(it -> it.otherDevice() || it.otherHosts())) {
      return ", if the run's set-up stands for the job's";
    }
    return analysis.blindness().partial() > 0 ? ", or waiting for a rank that is not seen" : "";
  }

  private String latency(JobVerdict.LatencyBound small) {
    double saved = small.transferMicros() - small.bucketedMicros();
    String sentence =
        "Limited by latency: %s calls a step, of %s on average, take %s (%s on the measured curve); larger buckets would take %s, and save up to %s"
            .formatted(
                Math.round(small.calls()),
                Bytes.text(Math.round(small.bytes() / small.calls())),
                time(small.transferMicros()),
                time(small.curveMicros()),
                time(small.bucketedMicros()),
                ofStep(saved));
    return sentence
        + (times.exposed() < saved
            ? ", of which at most " + time(times.exposed()) + " is exposed."
            : ".");
  }

  private String ofStep(double micros) {
    return "%s a step (%s)".formatted(time(micros), Figures.percent(micros / times.step()));
  }

  private static String rank(RankLateness rank) {
    return "rank " + rank.rank() + (rank.host().isEmpty() ? "" : " on " + rank.host());
  }

  public static String time(double micros) {
    return Figures.time(micros * 1000);
  }

  /** Such as {@code all_reduce of 4 MiB}. */
  public static String call(CallShape shape) {
    return shape.name()
        + (shape.bytes() == CallShape.UNKNOWN
            ? " of unknown size"
            : shape.bytes() == 0 ? "" : " of " + Bytes.text(shape.bytes()));
  }
}
