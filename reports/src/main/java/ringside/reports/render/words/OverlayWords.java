package ringside.reports.render.words;

import static ringside.reports.analysis.findings.Severity.CAUTION;
import static ringside.reports.analysis.findings.Severity.RESULT;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.plan.Bytes;
import ringside.reports.analysis.compare.MachineChanges.Variation;
import ringside.reports.analysis.compare.OverlaidSeries;
import ringside.reports.analysis.compare.OverlaidSeries.RunCurve;
import ringside.reports.analysis.compare.OverlaidSeries.SizeTime;
import ringside.reports.analysis.compare.Overlay;
import ringside.reports.analysis.compare.Overlay.NamedRun;
import ringside.reports.analysis.findings.CurveFindings;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.RunInfo;

/** What an overlay shows, in sentences. */
public final class OverlayWords {
  private static final int MOST_FINDINGS = 16;

  /** Launches of one set-up often lie this far apart. */
  private static final double NOTABLE = Math.log(1.1);

  /** A curve that shares sizes with the first run's; {@code points} rise by their ratio. */
  private record CurveGap(OverlaidSeries series, RunCurve curve, List<SizeTime> points) {
    /** Of its two curves' names, the one that tells more. A lone curve can be in many series. */
    String name() {
      String first = series.curves().getFirst().name();
      return first.length() > curve.name().length() ? first : curve.name();
    }

    double median() {
      return StatUtils.percentile(points.stream().mapToDouble(SizeTime::ratio).toArray(), 50);
    }

    SizeTime widest() {
      return points.getFirst().ratio() * points.getLast().ratio() < 1
          ? points.getFirst()
          : points.getLast();
    }

    double width() {
      return Math.abs(Math.log(widest().ratio()));
    }
  }

  private final Overlay overlay;
  private final String first;
  private final List<CurveGap> gaps;

  public OverlayWords(Overlay overlay) {
    this.overlay = overlay;
    first = overlay.runs().getFirst().name();
    gaps =
        overlay.series().stream()
            .flatMap(series ->
                series.curves().stream()
                    .filter(curve -> curve.run() > 0)
                    .map(curve -> new CurveGap(series, curve, curve.byRatio())))
            .filter(gap -> !gap.points.isEmpty())
            .collect(inOrder(gap -> List.of(gap.name(), gap.curve.run(), gap.points)))
            .values()
            .stream()
            .map(List::getFirst)
            .sorted(Comparator.comparingDouble(gap -> -gap.width()))
            .toList();
  }

  public List<String> whatToDo() {
    List<String> lines = new ArrayList<>();
    List<NamedRun> unsound = overlay.runs().stream().filter(OverlayWords::isUnsound).toList();
    if (!unsound.isEmpty()) {
      lines.add(
          "Open the report of %s first: the overlay leaves out wrong data and unfinished points."
              .formatted(Phrases.list(unsound, NamedRun::name)));
    }
    if (gaps.isEmpty()) {
      lines.add(
          "Measure the same op, sizes and swept values as %s: no run shares a point with it."
              .formatted(first));
      return lines;
    }
    CurveGap gap = gaps.getFirst();
    if (gap.width() < NOTABLE) {
      boolean allHaveRatios =
          gaps.stream().map(one -> one.curve.run()).distinct().count() == overlay.runs().size() - 1;
      lines.add(
          (unsound.isEmpty() && allHaveRatios
                  ? "Take the runs as alike: every shared point is within 10% of "
                  : "Do not yet take the runs as alike, though every shared point is within 10% of ")
              + first
              + ".");
    } else {
      lines.add(
          "Start with %s%s, where %s takes %s times as long as %s."
              .formatted(
                  gap.name(),
                  at(gap.widest()),
                  name(gap.curve),
                  Figures.number(gap.widest().ratio()),
                  first));
      lines.add(
          overlay.differences().isEmpty()
              ? "Find out what differed in the set-up or the load: the runs record no difference."
              : "Look for the cause in what differs: "
                  + Phrases.list(overlay.differences(), Variation::subject)
                  + ".");
    }
    if (otherWork().isEmpty()) {
      lines.add("Use compare to tell a difference from noise; an overlay does not test for it.");
    }
    return lines;
  }

  private static boolean isUnsound(NamedRun run) {
    return run.wrongPoints() > 0 || run.info().status() != RunInfo.Status.COMPLETE;
  }

  /** The widest gaps to the first run lead. */
  public List<Remark> findings() {
    List<Remark> all = new ArrayList<>();
    gaps.stream().limit(MOST_FINDINGS).forEach(gap -> all.add(new Remark(RESULT, sentence(gap))));
    if (gaps.size() > MOST_FINDINGS) {
      all.add(
          new Remark(
              RESULT,
              "The report's table holds %s, closer to %s."
                  .formatted(Figures.count(gaps.size() - MOST_FINDINGS, "more curve"), first)));
    }
    return all;
  }

  private String sentence(CurveGap gap) {
    SizeTime least = gap.points.getFirst();
    SizeTime most = gap.points.getLast();
    return "%s: %s takes %s times as long as %s%s."
        .formatted(
            gap.name(),
            name(gap.curve),
            Figures.number(gap.median()),
            first,
            gap.points.size() == 1
                ? at(least)
                : " (the median over %s sizes), from %s%s to %s%s"
                    .formatted(
                        gap.points.size(),
                        Figures.number(least.ratio()),
                        at(least),
                        Figures.number(most.ratio()),
                        at(most)));
  }

  public List<Remark> cautions() {
    List<String> all = new ArrayList<>();
    IntStream.range(0, overlay.runs().size()).forEach(at -> all.addAll(cautionsOfRun(at)));
    otherWork()
        .ifPresent(words ->
            all.add("The runs differ in " + words + ", so their times may be of different work."));
    if (overlay.series().stream().anyMatch(this::mixesLogsAndRuns)) {
      all.add(
          "Beside a log, a measured run is drawn by its rank mean, which is what other tools print. Its own report draws the median.");
    }
    return all.stream().map(text -> new Remark(CAUTION, text)).toList();
  }

  private List<String> cautionsOfRun(int at) {
    NamedRun run = overlay.runs().get(at);
    List<String> all = new ArrayList<>();
    if (run.wrongPoints() > 0) {
      all.add(
          "%s gave wrong data at %s, which the overlay leaves out."
              .formatted(run.name(), Figures.count(run.wrongPoints(), "point")));
    } else if (run.info().status() != RunInfo.Status.COMPLETE) {
      all.add(run.name() + " is not complete. Only its sound points are drawn.");
    }
    if (run.cpuWaitShare() > CurveFindings.MOST_CPU_WAIT || !run.info().warnings().isEmpty()) {
      all.add(
          "Read the report of %s before you quote its times: it has %s."
              .formatted(
                  run.name(),
                  run.info().warnings().isEmpty()
                      ? "points at which the machine was busy"
                      : Figures.count(run.info().warnings().size(), "warning")));
    }
    if (run.info().plan().stream().anyMatch(experiment -> !experiment.links().isEmpty())) {
      all.add("The links of " + run.name() + " are not drawn. Use compare for those.");
    }
    if (at > 0 && gaps.stream().noneMatch(gap -> gap.curve.run() == at)) {
      all.add(
          "%s has no point with the op, size and swept values of one in %s, so it has no ratio."
              .formatted(run.name(), first));
    }
    return all;
  }

  private boolean mixesLogsAndRuns(OverlaidSeries series) {
    return series.byRankMean()
        && series.curves().stream().anyMatch(one -> !overlay.runs().get(one.run()).isImported());
  }

  private Optional<String> otherWork() {
    List<Variation> work = overlay.differences().stream().filter(Variation::definesWork).toList();
    return work.isEmpty() ? Optional.empty() : Optional.of(Phrases.list(work, Variation::subject));
  }

  private String name(RunCurve curve) {
    return overlay.runs().get(curve.run()).name();
  }

  private static String at(SizeTime point) {
    return point.bytes() == 0 ? "" : " at " + Bytes.text(point.bytes());
  }
}
