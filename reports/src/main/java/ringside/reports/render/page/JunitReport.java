package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ringside.fault.Warning;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Comparison.Figure;
import ringside.reports.analysis.compare.Comparison.Row;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.findings.ComparisonFindings;
import ringside.reports.analysis.findings.ExpectationResult;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.FindingKind;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.render.words.GateWords;
import ringside.reports.render.words.Statement;

/**
 * {@code junit.xml}: a case for the run's end, and for each expectation, compared point or link,
 * and data check.
 */
public record JunitReport(String name, List<Suite> suites) {
  /** What became of a case. */
  public enum Ending {
    PASSED,
    FAILURE,
    ERROR,
    SKIPPED
  }

  /** One test. */
  public record TestCase(String name, Ending outcome, String message) {}

  /** The run's own tests, or an experiment's. */
  public record Suite(String name, List<TestCase> cases) {
    public long count(Ending outcome) {
      return cases.stream().filter(one -> one.outcome == outcome).count();
    }
  }

  public static String text(Analysis analysis, List<Statement> findings) {
    String name = analysis.run().info().name();
    List<Suite> suites = new ArrayList<>(List.of(new Suite(name, List.of(ending(findings)))));
    if (!analysis.expectations().isEmpty()) {
      suites.add(
          new Suite(
              name + ".expectations",
              analysis.expectations().stream().map(JunitReport::of).toList()));
    }
    analysis.comparison().ifPresent(one -> suites.add(new Suite(name + ".comparison", cases(one))));
    for (Sweep sweep : analysis.sweeps()) {
      List<TestCase> cases = new ArrayList<>();
      sweep.curves().forEach(curve -> curve.points().forEach(p -> cases.add(check(curve, p))));
      suites.add(new Suite(name + "." + sweep.name(), cases));
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        + Templates.render("junit.jte", new JunitReport(name, suites));
  }

  private static TestCase ending(List<Statement> findings) {
    String name = "the run completed";
    return findings.stream()
        .filter(one -> one.finding().kind() == FindingKind.UNFINISHED)
        .map(unfinished -> new TestCase(name, Ending.ERROR, unfinished.sentence()))
        .findFirst()
        .orElse(new TestCase(name, Ending.PASSED, ""));
  }

  private static TestCase check(Curve curve, Result point) {
    // The exact size, as CI tools merge cases of one name.
    String name = "data check: " + curve.label() + ", " + point.sizeBytes() + " B";
    String notes = String.join("; ", point.notes());
    return switch (point.check()) {
      case OK -> new TestCase(name, Ending.PASSED, "");
      case WRONG ->
          new TestCase(
              name,
              Ending.FAILURE,
              "wrong data at " + Bytes.text(point.sizeBytes()) + ": " + notes);
      case OFF -> new TestCase(name, Ending.SKIPPED, "verify is off");
      case UNSUPPORTED -> new TestCase(name, Ending.SKIPPED, "unsupported: " + notes);
    };
  }

  private static TestCase of(ExpectationResult expected) {
    String name = expected.experiment() + ": expect " + expected.expectation().text();
    return expected.misses().isEmpty()
        ? new TestCase(name, Ending.PASSED, "")
        : new TestCase(name, Ending.FAILURE, GateWords.missed(expected));
  }

  private static List<TestCase> cases(Comparison comparison) {
    Stream<TestCase> failures =
        ComparisonFindings.findGateFailures(comparison, "").stream()
            .collect(
                Collectors.toMap(
                    Finding::kind,
                    one -> one.message() + " " + one.fix(),
                    (first, second) -> first + " " + second,
                    TreeMap::new))
            .entrySet()
            .stream()
            .map(one -> new TestCase(Names.of(one.getKey()), Ending.FAILURE, one.getValue()));
    List<TestCase> cases =
        Stream.concat(failures, comparison.gated().map(JunitReport::of)).toList();
    if (!cases.isEmpty()) {
      return cases;
    }
    String name = "the baseline matches";
    return List.of(
        comparison.matchesNothing()
            ? new TestCase(name, Ending.ERROR, "no point matches " + comparison.against())
            : new TestCase(
                name,
                Ending.SKIPPED,
                String.join(" ", comparison.warnings().stream().map(Warning::text).toList())));
  }

  private static TestCase of(Row row) {
    String name =
        "no slower: "
            + row.subject()
            + ", "
            + (row.figure() == Figure.TIME ? row.sizeBytes() + " B" : row.figure().word());
    String takes = "takes " + GateWords.times(row.ratio());
    return switch (row.outcome()) {
      case SAME, FASTER -> new TestCase(name, Ending.PASSED, "");
      case CANNOT_TELL -> new TestCase(name, Ending.SKIPPED, "cannot tell: " + takes);
      case SLOWER -> new TestCase(name, Ending.FAILURE, takes);
    };
  }

  public long count(Ending outcome) {
    return suites.stream().mapToLong(suite -> suite.count(outcome)).sum();
  }

  public long tests() {
    return suites.stream().mapToLong(suite -> suite.cases.size()).sum();
  }
}
