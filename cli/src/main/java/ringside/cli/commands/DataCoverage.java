package ringside.cli.commands;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static ringside.reports.text.Figures.count;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import ringside.fault.ExitCode;
import ringside.plan.Registration;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.StoredRun;

/** Tells from a stored run, and not from its plan alone, whose data was found right. */
final class DataCoverage {
  private final StoredRun run;
  private final Checklist list;
  private final List<Measurement> points = new ArrayList<>();

  DataCoverage(StoredRun run, Checklist list) {
    this.run = run;
    this.list = list;
    run.forEachMeasurement(points::add);
  }

  String totals() {
    return "%s points right, %s wrong, %s unsupported"
        .formatted(
            with(Check.OK, points).size(),
            with(Check.WRONG, points).size(),
            with(Check.UNSUPPORTED, points).size());
  }

  /** Lists how the points of an experiment fared that have such settings. */
  void list(String what, String experiment, Predicate<Settings> chosen) {
    List<Measurement> found =
        points.stream()
            .filter(point -> point.experiment().equals(experiment) && chosen.test(point.settings()))
            .toList();
    int planned =
        run.info().plan().stream()
            .filter(one -> one.name().equals(experiment))
            .flatMap(one -> one.series().stream())
            .filter(series -> chosen.test(series.settings()))
            .mapToInt(series -> series.sizes().size())
            .sum();
    List<Measurement> right = with(Check.OK, found);
    int wrong = with(Check.WRONG, found).size();
    if (wrong > 0) {
      list.failed(what, "wrong data at " + count(wrong, "point"), ExitCode.WRONG_DATA);
    } else if (found.size() < planned) {
      list.failed(
          what,
          "%s of %s did not run; see the lines above"
              .formatted(planned - found.size(), count(planned, "point")),
          ExitCode.CANNOT_RUN);
    } else if (right.isEmpty()) {
      list.skipped(
          what,
          reasons(found).entrySet().stream()
              .max(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .orElse("no such point was planned"));
    } else {
      long staged =
          right.stream()
              .filter(point -> point.caveats().contains(Measurement.Caveat.STAGED))
              .count();
      list.checked(
          what,
          count(right.size(), "point")
              + " right"
              + (staged == 0 ? "" : ", " + staged + " of them " + Measurement.STAGED));
    }
  }

  // NCCL 2.27 and 2.28 give out windows that they cannot use, so only a kernel's name is proof.
  void listSymmetric(String what, String experiment) {
    Predicate<Settings> chosen = one -> one.get(Words.REGISTRATION) == Registration.SYMMETRIC;
    List<Measurement> found = points.stream().filter(one -> chosen.test(one.settings())).toList();
    if (with(Check.OK, found).isEmpty()
        || !with(Check.WRONG, found).isEmpty()
        || found.stream().anyMatch(Measurement::ranSymmetricKernel)) {
      list(what, experiment, chosen);
    } else {
      list.skipped(what, "the data is right, but NCCL logged no symmetric kernel");
    }
  }

  void listWhereChecked() {
    String what = "Filling and checking on the GPU";
    long onHost =
        points.stream()
            .filter(point -> point.notes().contains(Measurement.CHECKED_ON_HOST))
            .count();
    if (onHost > 0) {
      list.skipped(what, "it failed its self-test, so the host checked " + count(onHost, "point"));
    } else if (with(Check.OK, points).isEmpty()) {
      list.skipped(what, "no point was found right");
    } else {
      list.checked(what, "it found a planted wrong bit, and then checked the points above");
    }
  }

  void listUnsupported() {
    Map<String, Long> reasons = reasons(with(Check.UNSUPPORTED, points));
    if (!reasons.isEmpty()) {
      list.excluded(
          "Unsupported points",
          reasons.entrySet().stream()
              .map(reason -> "\n" + reason.getKey() + " (" + reason.getValue() + ")")
              .collect(joining("", "the report has each", "")));
    }
  }

  private static Map<String, Long> reasons(List<Measurement> among) {
    return among.stream()
        .collect(groupingBy(point -> String.join("; ", point.notes()), TreeMap::new, counting()));
  }

  private static List<Measurement> with(Check check, List<Measurement> among) {
    return among.stream().filter(point -> point.check() == check).toList();
  }
}
