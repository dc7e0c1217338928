package ringside.reports.render.words;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import ringside.reports.analysis.trace.CallReference;
import ringside.reports.analysis.trace.CallSummary;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.analysis.trace.RankLateness;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.JobTrace;
import ringside.reports.importers.trace.RankTrace;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** What a job's traces cannot tell, and what would let them. */
final class TraceCautions {
  private final JobAnalysis analysis;
  private final List<String> all = new ArrayList<>();

  private TraceCautions(JobAnalysis analysis) {
    this.analysis = analysis;
  }

  static List<String> of(JobAnalysis analysis) {
    TraceCautions cautions = new TraceCautions(analysis);
    cautions.ofFiles(analysis.job());
    cautions.ofCalls(analysis.blindness());
    if (analysis.verdict().isPresent()) {
      cautions.ofCurves();
    }
    return cautions.all;
  }

  private void ofFiles(JobTrace job) {
    job.leftOut().forEach(why -> all.add(why + " It is left out."));
    int given = job.ranks().size();
    add(
        given < job.worldSize(),
        "Only %s of %s ranks %s a file, so the traces cannot tell whether a missing rank is late, and transfer times may include waiting for one. Give every rank's file."
            .formatted(given, job.worldSize(), given == 1 ? "has" : "have"));
    add(
        job.timesAreApart(),
        "The files' times do not meet. Unless the hosts' clocks differ, they are of different jobs.");
    boolean marksSteps = job.ranks().stream().allMatch(RankTrace::marksSteps);
    add(
        !marksSteps,
        "The traces mark no steps, so each counts as one. Give the profiler a schedule, and call its step().");
    add(
        marksSteps
            && analysis.times().steps() == 1
            && analysis.ranks().stream().anyMatch(RankLateness::lags),
        "One step cannot tell a rank that is always late from one that started its profiler late. Profile five steps or more.");
    add(
        job.ranks().stream().anyMatch(RankTrace::assumesWorld),
        "The traces name no process groups, so a call is taken to span all ranks unless its sizes tell otherwise. Newer versions of PyTorch name them.");
  }

  private void ofCalls(JobAnalysis.Blindness blind) {
    list(
        shape -> shape.op().isEmpty(),
        "Calls of unknown kind",
        "They count in the times, but are not judged or replayed.");
    list(
        shape -> shape.op().isPresent() && shape.bytes() == CallShape.UNKNOWN,
        "Calls of unknown size",
        "They count in the times, but are not judged or replayed. Profile with record_shapes=True.");
    count(
        blind.untimed(),
        "no kernel in the trace, and so no time. Profile with ProfilerActivity.CUDA, if none has.");
    count(
        blind.groupless(),
        "no group's members in the trace, so waiting cannot be told from transfer there.");
    count(
        blind.ambiguous(),
        "no certain match, as the ranks made different numbers of them in a step, so waiting cannot be told from transfer there.");
  }

  private void ofCurves() {
    List<String> lacking =
        analysis.collectives().stream()
            .map(CallSummary::shape)
            .filter(it -> it.isKnown() && !it.isUneven() && !analysis.references().containsKey(it))
            .map(shape -> shape.name() + " on " + Figures.count(shape.groupSize(), "rank"))
            .distinct()
            .toList();
    add(
        !lacking.isEmpty(),
        "The run has no curve of %s. Measure that at three sizes or more."
            .formatted(Phrases.list(lacking)));
    list(CallShape::isUneven, "Uneven calls", "No curve stands for them.");
    list(
        held(CallReference::extrapolated),
        "Calls beyond the run's sizes",
        "Their curve is extrapolated. Measure those sizes too.");
    list(
        held(CallReference::otherDevice),
        "Calls held against another device's curve",
        "One is on GPUs and the other on host memory. Measure on the job's device.");
    list(
        held(CallReference::otherHosts),
        "Calls held against a curve from another number of hosts",
        "Measure with the job's hosts and groups.");
  }

  private Predicate<CallShape> held(Predicate<CallReference> how) {
    return shape -> {
      CallReference reference = analysis.references().get(shape);
      return reference != null && how.test(reference);
    };
  }

  private void list(Predicate<CallShape> chosen, String lead, String rest) {
    List<CallSummary> rows =
        analysis.collectives().stream().filter(row -> chosen.test(row.shape())).toList();
    add(
        !rows.isEmpty(),
        "%s: %s. %s"
            .formatted(
                lead,
                Phrases.list(rows, row -> row.calls() + " × " + TraceWords.call(row.shape())),
                rest));
  }

  private void count(long calls, String what) {
    add(calls > 0, calls + " of the ranks' calls " + (calls == 1 ? "has " : "have ") + what);
  }

  private void add(boolean holds, String sentence) {
    if (holds) {
      all.add(sentence);
    }
  }
}
