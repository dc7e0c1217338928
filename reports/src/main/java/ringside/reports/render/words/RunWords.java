package ringside.reports.render.words;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.Bytes;
import ringside.plan.CpuSet;
import ringside.plan.Links;
import ringside.plan.Names;
import ringside.reports.analysis.findings.CurveFindings;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.ObservedPlacement;
import ringside.reports.analysis.findings.RankedRange;
import ringside.reports.analysis.findings.SlowGroup;
import ringside.reports.analysis.findings.Straggler;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/** Words what a run's collectives and their placement show. */
public final class RunWords {
  private static final int MOST_RANGES_IN_SENTENCE = 3;
  private static final double WIDEST_TIE = 0.1;

  private RunWords() {}

  static String sentence(Finding finding) {
    return switch (finding) {
      case Finding.Diagnostic it -> it.message() + " " + it.fix();
      case Finding.OfLinks it -> Axes.tag(it.profile().label()) + LinkWords.sentence(it);
      case Finding.OfHosts it -> HostWords.sentence(it);
      case Finding.OfBurnIn it -> BurnInWords.sentence(it);
      case Finding.OfStep it -> StepWords.sentence(it);
      case Finding.OfGate it -> GateWords.sentence(it);
      case Finding.OfHistory it -> HistoryWords.sentence(it);
      case Finding.Unfinished it -> unfinished(it);
      case Finding.RunWarned it -> it.warning().text();
      case Finding.WrongData(Curve curve, List<Result> points) ->
          "Wrong data: %s at %s%s. Fits, plots and winners leave %s out."
              .formatted(
                  curve.name(),
                  Phrases.list(points, point -> Bytes.text(point.sizeBytes())),
                  aside(points.getFirst().notes()),
                  points.size() == 1 ? "this point" : "these points");
      case Finding.BusyMachine it ->
          "The machine was busy: at %s of %s a rank waited for a CPU for over %s of the time (at worst %s). %s Stop other work, lift the CPU quota, or use fewer ranks."
              .formatted(
                  it.disturbed().size(),
                  Figures.count(it.timed(), "point"),
                  Figures.percent(CurveFindings.MOST_CPU_WAIT),
                  Figures.percent(it.worstShare()),
                  2L * it.disturbed().size() > it.timed()
                      ? "Take the medians as upper bounds, and ignore the means and p99."
                      : "Trust the other points; at these, take the median as an upper bound.");
      case Finding.Imprecise it ->
          "At %s of %s, the median is not known to within %s. Add samples with 'budget' or 'trials', add 'launches' if there are several, or use a quieter machine."
              .formatted(
                  it.wide(),
                  Figures.count(it.points(), "point"),
                  Figures.percent(CurveFindings.WIDEST_HALF_INTERVAL));
      case Finding.Unsettled it ->
          "Beta has not settled for %s, so it does not predict larger sizes. Measure those."
              .formatted(brief(it.curves()));
      case Finding.Qualified it ->
          switch (it.caveat()) {
            case EMULATED ->
                "The reduction is emulated for %s: Ringside's own code computed it, so these times are not the library's alone."
                    .formatted(brief(it.curves()));
            case STAGED ->
                "MPI was staged through host memory for %s: these times include the copies from and to the GPU. Each row's note says why."
                    .formatted(brief(it.curves()));
          };
      case Finding.NotSupported it ->
          "Unsupported, so not measured: %s for %s%s."
              .formatted(
                  Figures.count(it.curves().size(), "point"),
                  brief(it.curves()),
                  aside(it.notes()));
      case Finding.Modelled it -> FitWords.headline(it);
      case Finding.Unmodelled(Curve curve, Result point) ->
          "%s: the %s is %s%s."
              .formatted(
                  curve.name(),
                  point.times().orElseThrow().statistic(),
                  Figures.time(point.medianNanos()),
                  point
                      .busbwGBps()
                      .map(busbw ->
                          " at %s, a busbw of %s"
                              .formatted(
                                  Bytes.text(point.sizeBytes()),
                                  Figures.bandwidth(busbw, curve.unit())))
                      .orElse(""));
      case Finding.Winners it -> winners(it);
      case Finding.LaunchNoise it ->
          "Values of %s were compared across single launches, and one launch can be twice as slow as the next for no visible reason. Add 'launches 6' to the script to tell an effect from that noise."
              .formatted(Phrases.list(it.axes(), Axes::name));
      case Finding.Lagging it ->
          slowGroup(it.series().getFirst())
              + (it.series().size() == 1
                  ? ""
                  : " It is slow in " + it.series().size() + " series.");
      case Finding.Straggling(Optional<String> host, List<Straggler> series) ->
          "Straggler: rank %s%s is last in %s of the calls of %s, and takes %s times as long as the other ranks. Look for other work on its cores or its GPU."
              .formatted(
                  series.getFirst().rank(),
                  host.map(name -> " on " + name).orElse(""),
                  Figures.percent(series.getFirst().lastShare()),
                  Phrases.list(
                      series.stream().map(one -> Names.of(one.series().op())).distinct().toList()),
                  Figures.number(series.getFirst().slowdown()));
      case Finding.SharedCpus it ->
          "Ranks that share a CPU can wait for each other's turn on it (%s). The unique affinity modes keep them apart."
              .formatted(Phrases.clauses(it.hosts(), one -> sharing(one.getKey(), one.getValue())));
      case Finding.StrayThreads it ->
          "A library moved threads off their rank's CPUs (%s). Look for a variable such as NCCL_IGNORE_CPU_AFFINITY or GOMP_CPU_AFFINITY."
              .formatted(Phrases.clauses(it.ranks(), one -> stray(one.getKey(), one.getValue())));
      case Finding.SamePlacement it ->
          Phrases.list(
                  it.placements(),
                  one -> one.name().contains(",") ? "'" + one.name() + "'" : one.name())
              + " came out the same on this machine, so what parts them is noise.";
    };
  }

  static List<String> details(Finding finding) {
    return switch (finding) {
      case Finding.BusyMachine it ->
          List.of(
              Phrases.clauses(
                  it.disturbed(),
                  one -> one.getKey().name() + " at " + Bytes.text(one.getValue().sizeBytes())));
      case Finding.Winners it when it.ranges().size() > MOST_RANGES_IN_SENTENCE ->
          it.ranges().stream().map(RunWords::clause).toList();
      default -> List.of();
    };
  }

  private static String unfinished(Finding.Unfinished finding) {
    RunInfo run = finding.run();
    long stored = finding.stored();
    long planned = finding.planned();
    String state =
        switch (run.status()) {
          case FAILED ->
              finding.metWrongData() ? "This run failed: it met wrong data." : "This run failed.";
          case COMPLETE -> "This run completed, but its folder has lost samples.";
          case PARTIAL ->
              run.finished() == null
                  ? "This run is partial: it is still running, or it was killed."
                  : "This run is partial: it stopped early.";
        };
    String held =
        stored == 0 && run.plan().stream().allMatch(experiment -> experiment.links().isEmpty())
            ? " It holds no points."
            : stored < planned
                ? " It holds " + stored + " of " + planned + " planned measurements."
                : "";
    return state + held + (run.failure() == null ? "" : " Cause: " + run.failure());
  }

  private static String aside(List<String> notes) {
    return notes.isEmpty() ? "" : " (" + String.join("; ", notes) + ")";
  }

  // A curve's name can hold commas of its own, so a list of them would be hard to read.
  private static String brief(List<Curve> curves) {
    List<String> names = curves.stream().map(Curve::name).distinct().toList();
    return names.size() <= 2
        ? String.join(" and for ", names)
        : names.getFirst() + " and " + (names.size() - 1) + " more series";
  }

  private static String winners(Finding.Winners winners) {
    List<RankedRange> ranges = winners.ranges();
    return "%sBy %s%s: %s.%s"
        .formatted(
            winners.sweep().tag(),
            Axes.name(winners.axis()),
            winners.held().isEmpty() ? "" : " (" + Axes.label(winners.held()) + ")",
            ranges.size() <= MOST_RANGES_IN_SENTENCE
                ? Phrases.clauses(ranges, RunWords::clause)
                : tally(ranges) + "; " + clause(ranges.getLast()),
            winners.singleLaunches() ? " This may be launch noise." : "");
  }

  private static String tally(List<RankedRange> ranges) {
    Map<String, Integer> wins = new LinkedHashMap<>();
    ranges.stream()
        .filter(range -> range.leaders().size() == 1)
        .forEach(range -> wins.merge(range.leaders().getFirst(), range.sizes(), Integer::sum));
    int sizes = ranges.stream().mapToInt(RankedRange::sizes).sum();
    List<String> winners =
        wins.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .map(win -> win.getKey() + " at " + Figures.count(win.getValue(), "size"))
            .toList();
    return winners.isEmpty()
        ? "no value is fastest alone at any of " + sizes + " sizes"
        : "of " + sizes + " sizes, the fastest is " + Phrases.list(winners);
  }

  /** Such as {@code at 8 B to 4 KiB, int8 is fastest (the next takes 20% to 35% longer)}. */
  private static String clause(RankedRange range) {
    String where =
        range.toBytes() == 0
            ? ""
            : "at " + Phrases.sizes(range.fromBytes(), range.toBytes()) + ", ";
    String without =
        range.absent().isEmpty() ? "" : "; no result for " + Phrases.list(range.absent());
    String most = Figures.percent(range.mostMargin());
    if (range.isTie()) {
      String verdict =
          range.mostMargin() <= WIDEST_TIE
              ? "a tie (medians within %s%s)"
              : "too noisy to call (medians up to %s apart%s)";
      return where + verdict.formatted(most, without);
    }
    return "%s%s %s (the next takes %s longer%s)"
        .formatted(
            where,
            Phrases.list(range.leaders()),
            range.leaders().size() == 1 ? "is fastest" : "share the lead",
            Phrases.span(Figures.percent(range.leastMargin()), most),
            without);
  }

  private static String slowGroup(SlowGroup group) {
    return "Slow group: %s takes %s for %s of %s, where its peers take %s."
        .formatted(
            site(group.site()),
            Figures.time(group.point().medianNanos()),
            Names.of(group.point().series().op()),
            Bytes.text(group.point().sizeBytes()),
            Figures.time(group.peerNanos()));
  }

  static String site(SlowGroup.Whereabouts site) {
    if (site.rail().isPresent()) {
      return "the rail of local rank " + site.rail().getAsInt();
    }
    String hosts = Phrases.list(site.hosts());
    return site.ranks().isEmpty()
        ? (site.hosts().size() == 1 ? "host " : "the group of ") + hosts
        : "ranks "
            + Links.printRanks(site.ranks())
            + (site.hosts().isEmpty() ? "" : " on " + hosts);
  }

  private static String sharing(ObservedPlacement placement, List<RankInfo> ranks) {
    CpuSet shared = ObservedPlacement.shared(ranks);
    return "%s: ranks %s on %s share %s %s"
        .formatted(
            placement.name(),
            Phrases.list(ranks, rank -> "" + rank.rank()),
            ranks.getFirst().host(),
            shared.size() == 1 ? "CPU" : "CPUs",
            shared);
  }

  private static String stray(ObservedPlacement placement, RankInfo rank) {
    return "%s: rank %s was pinned to %s, but has %s"
        .formatted(placement.name(), rank.rank(), rank.plannedCpus(), otherMasks(rank));
  }

  /** Such as {@code NCCL Progress on 0-3}, for each mask that is not the rank's own. */
  public static String otherMasks(RankInfo rank) {
    String own = rank.plannedCpus().isEmpty() ? rank.cpus() : rank.plannedCpus();
    return rank.masks().stream()
        .filter(mask -> !mask.cpus().equals(own))
        .map(mask ->
            Phrases.list(mask.threads().stream().distinct().toList()) + " on " + mask.cpus())
        .collect(joining("; "));
  }
}
