package ringside.reports.analysis.findings;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ringside.plan.Words;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.Median;
import ringside.run.RunInfo;

/** What a run's curves show, each by itself, and how far to trust their figures. */
public record CurveFindings(List<Curve> curves) {
  /** A rank that waits for a CPU for a greater share of the time is on a busy machine. */
  public static final double MOST_CPU_WAIT = 0.15;

  public static final double WIDEST_HALF_INTERVAL = 0.1;

  /** The run lacks part of its plan, or its data were wrong. */
  List<Finding> faults(RunInfo run) {
    List<Finding> found = new ArrayList<>();
    long stored = points().mapToLong(Result::records).sum();
    long planned = run.plan().stream().mapToLong(CurveFindings::planned).sum();
    if (run.status() != RunInfo.Status.COMPLETE || stored < planned) {
      found.add(new Finding.Unfinished(run, stored, planned));
    }
    for (Curve curve : where(one -> !one.pointsWith(Check.WRONG).isEmpty())) {
      found.add(new Finding.WrongData(curve, curve.pointsWith(Check.WRONG)));
    }
    return found;
  }

  /** Whether the run ended normally and holds every planned measurement. */
  boolean coversPlan(RunInfo run) {
    return run.finished() != null
        && run.failure() == null
        && points().mapToLong(Result::records).sum()
            >= run.plan().stream().mapToLong(CurveFindings::planned).sum();
  }

  private static long planned(RunInfo.PlannedExperiment experiment) {
    return experiment.settings().get(Words.LAUNCHES)
        * experiment.series().stream()
            .mapToLong(series -> (long) series.sizes().size() * series.groups().size())
            .sum();
  }

  Optional<Finding> busyMachine() {
    List<Map.Entry<Curve, Result>> disturbed =
        pointsWhere(point -> point.cpuWaitShare() > MOST_CPU_WAIT).toList();
    long timed = points().filter(point -> point.times().isPresent()).count();
    return points()
        .map(Result::cpuWaitShare)
        .max(Comparator.naturalOrder())
        .filter(worst -> worst > MOST_CPU_WAIT)
        .map(worst -> new Finding.BusyMachine(disturbed, timed, worst));
  }

  List<Finding> headlines() {
    return where(curve -> !curve.sound().isEmpty()).stream().map(CurveFindings::headline).toList();
  }

  private static Finding headline(Curve curve) {
    Result peak =
        Collections.max(
            curve.sound(), Comparator.comparingDouble(point -> point.algbwGBps().orElse(0.0)));
    return curve.fit().isPresent()
        ? new Finding.Modelled(curve, curve.fit().get(), peak)
        : new Finding.Unmodelled(curve, curve.sound().getLast());
  }

  List<Finding> doubts() {
    List<Finding> found = new ArrayList<>();
    List<Median> medians =
        points()
            .filter(point -> point.isSound() && !point.isMean())
            .map(point -> point.times().orElseThrow().median())
            .toList();
    long wide =
        medians.stream()
            .filter(m -> !m.hasInterval() || m.relativeHalfWidth() > WIDEST_HALF_INTERVAL)
            .count();
    if (wide > 0) {
      found.add(new Finding.Imprecise(wide, medians.size()));
    }
    List<Curve> unsettled =
        where(curve -> curve.fit().filter(fit -> !fit.betaHasSettled()).isPresent());
    if (!unsettled.isEmpty()) {
      found.add(new Finding.Unsettled(unsettled));
    }
    for (Measurement.Caveat caveat : Measurement.Caveat.values()) {
      List<Curve> qualified =
          where(curve -> curve.points().stream().anyMatch(p -> p.caveats().contains(caveat)));
      if (!qualified.isEmpty()) {
        found.add(new Finding.Qualified(caveat, qualified));
      }
    }
    pointsWhere(point -> point.check() == Check.UNSUPPORTED)
        .collect(
            groupingBy(
                one -> one.getValue().notes(),
                LinkedHashMap::new,
                mapping(Map.Entry::getKey, toList())))
        .forEach((notes, alike) -> found.add(new Finding.NotSupported(notes, alike)));
    return found;
  }

  private List<Curve> where(Predicate<Curve> test) {
    return curves.stream().filter(test).toList();
  }

  private Stream<Map.Entry<Curve, Result>> pointsWhere(Predicate<Result> test) {
    return curves.stream()
        .flatMap(curve -> curve.points().stream().filter(test).map(p -> Map.entry(curve, p)));
  }

  private Stream<Result> points() {
    return curves.stream().flatMap(curve -> curve.points().stream());
  }
}
