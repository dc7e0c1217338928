package ringside.cli.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.fault.BadInput;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;
import ringside.reports.Reports;
import ringside.reports.analysis.compare.AxisComparison;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.Comparer;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.findings.ComparisonFindings;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.render.page.GateGrids;
import ringside.reports.render.page.Grid;
import ringside.reports.render.words.ComparisonWords;
import ringside.reports.render.words.Statement;
import ringside.reports.text.Phrases;
import ringside.run.RunInfo;
import ringside.run.RunLock;
import ringside.run.StoredRun;

@Command(
    name = "compare",
    customSynopsis = {
      CommandName.IN_HELP + " compare BASELINE RUN [--tolerance=PERCENT] [--strict] [--save]",
      "       " + CommandName.IN_HELP + " compare RUN --by=AXIS [--tolerance=PERCENT] [--strict]"
    },
    description =
        "Shows what got slower or faster. Exit 1 if anything is slower, or cannot be compared.")
final class CompareCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..2",
      paramLabel = "DIR",
      description = "BASELINE is a run or a folder of earlier runs; RUN is a run.")
  private List<Path> folders = List.of();

  @Option(
      names = "--by",
      paramLabel = "AXIS",
      description = "Compares each value of a swept word or variable with its first.")
  private @Nullable String axis;

  @Option(
      names = "--save",
      description =
          "Keeps the result in RUN and its reports. A RUN in BASELINE keeps its first one anyway.")
  private boolean save;

  @Option(names = "--strict", description = "Exit 1 also if anything could not be judged.")
  private boolean strict;

  @Mixin private Tolerance tolerance = new Tolerance();

  @Override
  public Integer call() {
    if (folders.size() != (axis == null ? 2 : 1) || (axis != null && save)) {
      throw new BadInput("write this as: compare BASELINE RUN [--save], or: compare RUN --by AXIS");
    }
    double share = tolerance.share();
    Path folder = folders.getLast();
    StoredRun opened = StoredRun.open(folder);
    if (opened.info().status() != RunInfo.Status.COMPLETE) {
      RunConsole.printWarning(folder + " is not complete. Only its sound points count.");
    }
    if (axis != null) {
      return show(ComparisonWords.of(AxisComparison.of(opened, axis, share)));
    }
    Baseline.check(folders.getFirst());
    if (!save && !Baseline.holds(folders.getFirst(), folder)) {
      return show(compare(opened, share));
    }
    if (!save && ComparisonFile.exists(folder)) {
      int exitCode = show(compare(opened, share));
      System.out.println("The run keeps its stored verdict. To replace it, add --save.");
      return exitCode;
    }
    try (var _ = RunLock.onStoredRun(folder)) {
      // Read again, as it may have changed before the lock was held.
      StoredRun run = StoredRun.open(folder);
      Reports.requireNoLoss(run);
      Comparison comparison = compare(run, share);
      ComparisonFile.write(folder, comparison);
      Reports.write(run);
      int exitCode = show(comparison);
      System.out.println("Report: " + folder.resolve("report.html"));
      return exitCode;
    }
  }

  private Comparison compare(StoredRun run, double share) {
    Baseline baseline = Baseline.of(folders.getFirst(), run);
    return ComparisonWords.of(new Comparer(baseline, run, share).judgement(), baseline);
  }

  // Values that share no size with the first, such as barrier among the ops, spoil no other.
  private int show(Map<String, Comparison> byValue) {
    byValue.forEach((value, comparison) -> {
      System.out.println("== " + Phrases.oneLine(value) + " ==");
      print(comparison);
      System.out.println();
    });
    return exitCode(byValue.values().stream().filter(one -> !one.matchesNothing()).toList());
  }

  private int show(Comparison comparison) {
    print(comparison);
    return exitCode(List.of(comparison));
  }

  private int exitCode(List<Comparison> comparisons) {
    int judged =
        comparisons.stream().mapToInt(Comparison::exitCode).max().orElse(ExitCode.BAD_INPUT);
    if (strict && judged == ExitCode.OK && comparisons.stream().anyMatch(Comparison::leavesOpen)) {
      System.err.println(ExitCode.LEFT_OPEN);
      return ExitCode.GATE_FAILED;
    }
    return judged;
  }

  private static void print(Comparison comparison) {
    GateGrids.of(comparison).forEach(CompareCommand::print);
    for (Statement finding : Statement.allOf(ComparisonFindings.of(comparison))) {
      Severity severity = finding.finding().severity();
      String sentence = Phrases.oneLine(finding.sentence());
      if (severity == Severity.CAUTION) {
        RunConsole.printWarning(sentence);
      } else if (severity == Severity.FAULT && comparison.verdict() != Outcome.SLOWER) {
        System.err.println(sentence);
      } else {
        System.out.println(sentence);
      }
      finding.details().forEach(detail -> System.out.println("  " + Phrases.oneLine(detail)));
    }
  }

  private static void print(Grid grid) {
    System.out.println(grid.title() + "\n" + grid.plainText());
  }
}
