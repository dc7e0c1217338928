package ringside.reports;

import static ringside.reports.TestRun.settings;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import ringside.plan.Op;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.reports.SimulatedJob.TraceLayout;
import ringside.reports.analysis.compare.Overlay;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Deployment;
import ringside.reports.analysis.tuning.Gain;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.analysis.tuning.Tuning;
import ringside.reports.render.page.HistoryPage;
import ringside.reports.render.page.OverlayReport;
import ringside.run.Check;

/** A page of each kind, written when it is first asked for. */
final class SamplePages {
  static final String MARKUP = "</script><img src=x onerror='alert(1)'>\"";

  enum Kind {
    /** Two ops, each with a curve of 900 ns + size / 8 and one of 2000 ns + size / 16. */
    SWEEP("plan with a latency of 901 ns"),
    /** Four hosts of two ranks at 20 GB/s, but 5 GB/s between ranks 3 and 5. */
    LINKS("Check the link from rank 3 on node-b to rank 5 on node-c"),
    PLACEMENT("Nothing to mend"),
    GATES("takes 2.00 times as long as in the baseline"),
    IMPORTED("plan with a latency of 20.5 µs at 1 KiB"),
    /** Six nights; from the fifth, all_reduce takes 20% longer from 1 MiB up. */
    HISTORY("Check the change of variable NCCL_PROTO in run 5"),
    OVERLAY("takes 2.00 times as long as"),
    TRACE("rank 1 on node-1: the others wait"),
    TUNING("Source tuning.env before your job.");

    /** A part of what it opens with. */
    final String advice;

    Kind(String advice) {
      this.advice = advice;
    }
  }

  private final Path root;
  private final Map<Kind, Path> written = new EnumMap<>(Kind.class);

  SamplePages(Path root) {
    this.root = root;
  }

  Path get(Kind kind) {
    return written.computeIfAbsent(kind, _ -> write(kind, root.resolve(kind.name())));
  }

  private Path write(Kind kind, Path folder) {
    Path report = folder.resolve("report.html");
    return switch (kind) {
      case SWEEP -> {
        sweep(folder);
        yield report;
      }
      case LINKS -> {
        SimulatedLinks machine = new SimulatedLinks(folder, 4, 2);
        machine.noise = 0;
        Reports.write(machine.run((a, b) -> a * b == 15 ? 5 : 20));
        yield report;
      }
      case PLACEMENT -> {
        TestRun run = new TestRun(folder);
        run.cpusPerHost = 1;
        run.point(1, settings(), 8, 1000).report();
        yield report;
      }
      case GATES -> TestRun.withFailedGates(folder).folder.resolve("report.html");
      case IMPORTED -> {
        String log = "nccl-allreduce.log";
        yield TestLog.of(root, log, TestLog.sample(log)).reported().folder.resolve("report.html");
      }
      case HISTORY -> history(folder);
      case OVERLAY -> {
        TestRun before = new TestRun(root.resolve("one"));
        TestRun after = new TestRun(root.resolve("other"));
        after.label = MARKUP;
        for (long size : List.of(8L, 1L << 10, 1L << 20)) {
          before.point(1, settings(), size, 1000.0 + size);
          after.point(1, settings(), size, 2 * (1000.0 + size));
        }
        Overlay overlay = Overlay.of(List.of(before.complete(), after.complete()));
        ReportFolder.write(folder, OverlayReport.of(overlay).files());
        yield report;
      }
      case TRACE -> {
        SimulatedJob job = new SimulatedJob(4, TraceLayout.NEW);
        job.steps(
            5,
            () -> {
              job.compute(rank -> rank == 1 ? 9000 : 3000);
              job.allReduce(1 << 20, 500);
            });
        TraceReports.write(job.analysed(root.resolve("traces")), folder);
        yield report;
      }
      case TUNING -> {
        TuningReports.write(tuning(List.of(MARKUP)), folder);
        yield report;
      }
    };
  }

  /** Ring halves the time of all_reduce at 8 B and at 1 KiB. */
  static Tuning tuning(List<String> conditions) {
    Target target = new Target(Op.ALL_REDUCE, 4, 4);
    Candidate ring = Candidate.ofOpenMpi("ring", 4, 0);
    return new Tuning(
        "trial",
        "Open MPI 4.1.4",
        List.of(),
        List.of(new Rule(target, 8, 1024, ring)),
        List.of(),
        new Deployment(new Plan.Source("openmpi.rules", ""), Map.of(), true, conditions),
        List.of(
            new Gain(target, 8, ring, List.of(2000.0), List.of(1000.0)),
            new Gain(target, 1024, ring, List.of(6000.0), List.of(3000.0))),
        List.of(),
        List.of(),
        List.of());
  }

  private static void sweep(Path folder) {
    TestRun sweep = new TestRun(folder);
    sweep.script = MARKUP;
    sweep.shared = Settings.NONE.with("description", MARKUP);
    for (String op : List.of("all_reduce", "broadcast")) {
      for (long size : List.of(8L, 1L << 8, 1L << 14, 1L << 20, 1L << 26)) {
        sweep
            .point(1, settings("op", op, "env.OMP_A", "a"), size, TestRun.around(900 + size / 8.0))
            .point(
                2,
                settings("op", op, "env.OMP_A", MARKUP),
                size,
                TestRun.around(2000 + size / 16.0));
      }
    }
    sweep.noted(settings("env.OMP_A", "a"), 1L << 33, Check.UNSUPPORTED, MARKUP).report();
  }

  /** The fifth night's report is older than the history, as the first nights' always are. */
  private static Path history(Path folder) {
    for (int night = 1; night <= 6; night++) {
      TestRun run = HistoryTest.night(folder, night, night < 5 ? 1 : 1.2, night < 5 ? "a" : MARKUP);
      if (night == 5) {
        run.reportAsItIs();
      }
    }
    return new HistoryPage(folder).write();
  }
}
