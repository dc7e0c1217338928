package ringside.reports;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import ringside.fault.Warning;
import ringside.plan.Expectation;
import ringside.plan.Metric;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.Comparer;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.reports.render.words.ComparisonWords;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;
import ringside.run.PartTime;
import ringside.run.Probe;
import ringside.run.RankInfo;
import ringside.run.RunFolders;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.RunInfo.Status;
import ringside.run.RunWriter;
import ringside.run.StoredRun;

/** Writes a run of four ranks on two hosts from times that a test chooses. */
final class TestRun {
  static final List<Integer> ALL_RANKS = List.of(0, 1, 2, 3);

  /** 8 B to 64 MiB. */
  static final List<Long> SIZES = LongStream.rangeClosed(3, 26).mapToObj(p -> 1L << p).toList();

  final Path folder;
  String name = "trial";
  String script = "experiment('trial') {}\n";
  String label;
  int cpusPerHost = 2;
  Settings shared = Settings.NONE;
  final List<Warning> warnings = new ArrayList<>();
  final List<Expectation> expectations = new ArrayList<>();
  final List<Series> plan = new ArrayList<>();
  private final List<Measurement> measurements = new ArrayList<>();

  TestRun(Path folder) {
    this.folder = folder;
  }

  /**
   * A reported run in {@code parent} that misses an expectation, and is slower than its baseline.
   */
  static TestRun withFailedGates(Path parent) {
    TestRun before = new TestRun(parent.resolve("before"));
    TestRun after = new TestRun(parent.resolve("after"));
    after.expectations.add(new Expectation(Metric.ALPHA, null, 1500.0, List.of(), "t:1"));
    List<Long> sizes = List.of(8L, 1L << 10, 1L << 20, 1L << 24);
    for (TestRun run : List.of(before, after)) {
      run.plan.add(new Series(settings(), sizes, List.of(ALL_RANKS)));
      for (int launch = 1; launch <= 3; launch++) {
        double factor = (run == before ? 1 : 2) * (1 + launch / 200.0);
        for (long size : sizes) {
          run.point(launch, settings(), size, around(factor * (1000 + size / 8.0)));
        }
      }
      run.store().finish(Status.COMPLETE, null);
    }
    return after.reportAgainst(before.folder);
  }

  TestRun reportAgainst(Path earlier) {
    StoredRun stored = StoredRun.open(folder);
    Baseline baseline = Baseline.of(earlier, stored);
    ComparisonFile.write(
        folder, ComparisonWords.of(new Comparer(baseline, stored, 0.05).judgement(), baseline));
    reportAsItIs();
    return this;
  }

  /** An all_reduce on host memory, changed by pairs of a column and its value. */
  static Settings settings(String... changes) {
    Settings settings =
        Settings.NONE
            .with("ranks", "4")
            .with("device", "host")
            .with("mpi_binding", "direct")
            .with("backend", "mpi")
            .with("op", "all_reduce")
            .with("dtype", "float32")
            .with("seed", "40");
    for (int at = 0; at < changes.length; at += 2) {
      settings = settings.with(changes[at], changes[at + 1]);
    }
    return settings;
  }

  /** 21 samples within 1% of a median. */
  static double[] around(double nanos) {
    return IntStream.rangeClosed(-10, 10)
        .mapToDouble(step -> nanos * (1 + step / 1000.0))
        .toArray();
  }

  /** What the hosts' own speed is from here on. */
  List<Probe> probes = List.of();

  /** The times of a step's parts from here on. */
  List<PartTime> parts = List.of();

  TestRun curve(int launch, Settings settings, LongToDoubleFunction nanos) {
    SIZES.forEach(size -> point(launch, settings, size, around(nanos.applyAsDouble(size))));
    return this;
  }

  TestRun point(int launch, Settings settings, long size, double... nanos) {
    return add(launch, settings, size, 0, ALL_RANKS, Check.OK, List.of(), nanos);
  }

  TestRun noted(Settings settings, long size, Check check, String note, double... nanos) {
    return add(1, settings, size, 0, ALL_RANKS, check, List.of(note), nanos);
  }

  TestRun group(Settings settings, long size, int group, List<Integer> members, double nanos) {
    return add(1, settings, size, group, members, Check.OK, List.of(), around(nanos));
  }

  private TestRun add(
      int launch,
      Settings settings,
      long size,
      int group,
      List<Integer> members,
      Check check,
      List<String> notes,
      double[] nanos) {
    List<Measurement.RankSummary> ranks =
        List.of(
            new Measurement.RankSummary(0, 1, 1, 700, 1, null),
            new Measurement.RankSummary(1, 1, 1, 900, 1, null));
    measurements.add(
        new Measurement(
            launch,
            name,
            settings,
            size,
            group,
            members,
            check,
            notes,
            1,
            nanos,
            new int[nanos.length],
            ranks,
            probes,
            null,
            null,
            parts));
    return this;
  }

  /** Stores it as complete, without reports, and gives its folder. */
  Path complete() {
    store().finish(Status.COMPLETE, null);
    return folder;
  }

  /** Completes the run and writes its reports. */
  List<String> report() {
    complete();
    return reportAsItIs();
  }

  List<String> reportAsItIs() {
    return Reports.write(StoredRun.open(folder));
  }

  RunWriter store() {
    RunWriter writer =
        new RunWriter(
            RunFolders.claimExactly(folder),
            name,
            List.of(new Plan.Source("trial.groovy", script)),
            List.of(new PlannedExperiment(name, shared, plan, List.of(), expectations)));
    measurements.stream()
        .map(Measurement::launch)
        .distinct()
        .forEach(n -> writer.record(launch(n)));
    writer.label(label);
    warnings.forEach(writer::warn);
    measurements.forEach(writer::append);
    return writer;
  }

  private LaunchInfo launch(int number) {
    return new LaunchInfo(
        number,
        name,
        Settings.NONE.with("ranks", "4"),
        List.of("mpirun", "-n", "4"),
        List.of(new LaunchInfo.Library("Open MPI", "4.1.4", "/lib/libmpi.so.40")),
        List.of(new LaunchInfo.HostInfo("node-a", "Xeon", 2, 1L << 34, "6.1")),
        ALL_RANKS.stream().map(rank -> pinned(rank, String.valueOf(rank % cpusPerHost))).toList(),
        Map.of("OMPI_MCA_btl", "self,tcp"));
  }

  private static RankInfo pinned(int rank, String cpu) {
    List<RankInfo.Mask> masks = List.of(new RankInfo.Mask(cpu, List.of("java")));
    return new RankInfo(
        rank, rank % 2, 2, rank < 2 ? "node-a" : "node-b", 9, cpu, cpu, masks, null, 0, null);
  }

  String read(String file) {
    try {
      return Files.readString(folder.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Map<String, String>> rows(String file) {
    try (var parser =
        CSVFormat.RFC4180.builder().setHeader().get().parse(new StringReader(read(file)))) {
      return parser.stream().map(CSVRecord::toMap).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
