package ringside.reports;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import ringside.plan.Expectation;
import ringside.plan.LinkPlan;
import ringside.plan.Links;
import ringside.plan.Settings;
import ringside.plan.Wiring;
import ringside.reports.analysis.links.LinkProfile;
import ringside.run.GpuInfo;
import ringside.run.HostRecord;
import ringside.run.LaunchInfo;
import ringside.run.LinkRound;
import ringside.run.Port;
import ringside.run.RankInfo;
import ringside.run.RunFolders;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.RunInfo.Status;
import ringside.run.RunWriter;
import ringside.run.StoredRun;

/** Writes a profile of links, and its recheck, from rates that a test chooses. */
final class SimulatedLinks {
  /** One way between two ranks. */
  interface Figure {
    double of(int from, int to);
  }

  private static final List<Long> SIZES = List.of(8L, 1L << 27, 1L << 30);

  private final Path folder;
  private final int ranks;
  private final int perHost;
  private final Random random = new Random(5);
  Figure alphaNanos = (_, _) -> 5_000;
  IntFunction<Wiring> wiring = _ -> Wiring.NONE;
  IntFunction<GpuInfo> gpuOfRank = _ -> null;
  double cpuWaitShare;
  final List<Expectation> expectations = new ArrayList<>();
  double noise = 0.03;
  Settings words = Settings.NONE;
  Settings shared = Settings.NONE;
  int rounds;
  IntFunction<List<Port>> portsOfHost = _ -> List.of();

  SimulatedLinks(Path folder, int hosts, int perHost) {
    this.folder = folder;
    this.ranks = hosts * perHost;
    this.perHost = perHost;
  }

  /** In GB/s, which is the same when the suspects are measured again. */
  StoredRun run(Figure rate) {
    return run(rate, rate);
  }

  /** No recheck is made where {@code alone} is null. */
  StoredRun run(Figure rate, Figure alone) {
    Settings settings =
        TestRun.settings("op", "pt2pt", "ranks", "" + ranks)
            .with(Links.PASS, Links.Pass.PROFILE)
            .with(words);
    LinkPlan profile =
        new LinkPlan(
            settings,
            SIZES,
            List.of(IntStream.range(0, ranks).boxed().toList()),
            IntStream.range(0, ranks).mapToObj(wiring).toList());
    RunWriter writer =
        new RunWriter(
            RunFolders.claimExactly(folder),
            "links",
            List.of(),
            List.of(
                new PlannedExperiment("links", shared, List.of(), List.of(profile), expectations)));
    writer.record(
        IntStream.range(0, ranks / perHost)
            .mapToObj(at -> HostRecord.of(host(at), "").described(host(at), portsOfHost.apply(at)))
            .toList(),
        List.of());
    launch(writer, 1, List.of(profile), rate);
    if (alone != null) {
      launch(
          writer,
          2,
          LinkProfile.allOf(StoredRun.open(folder)).getFirst().recheck(settings).stream().toList(),
          alone);
    }
    writer.finish(Status.COMPLETE, null);
    return StoredRun.open(folder);
  }

  private void launch(RunWriter writer, int number, List<LinkPlan> all, Figure rate) {
    List<RankInfo> infos =
        IntStream.range(0, ranks)
            .mapToObj(rank ->
                new RankInfo(
                    rank,
                    rank % perHost,
                    perHost,
                    host(rank / perHost),
                    9,
                    "" + rank,
                    "",
                    List.of(),
                    null,
                    null,
                    gpuOfRank.apply(rank)))
            .toList();
    writer.record(
        new LaunchInfo(
            number, "links", Settings.NONE, List.of(), List.of(), List.of(), infos, Map.of()));
    for (LinkPlan series : all) {
      for (int round = 0; round < series.rounds(); round++) {
        List<List<Integer>> pairs = series.round(round);
        rounds++;
        writer.append(
            new LinkRound(
                number,
                "links",
                series.settings(),
                SIZES,
                pairs.stream().mapToInt(List::getFirst).toArray(),
                pairs.stream().mapToInt(List::getLast).toArray(),
                pairs.stream()
                    .map(pair ->
                        times(
                            pair.getFirst(),
                            pair.getLast(),
                            (a, b) -> 2 / (1 / rate.of(a, b) + 1 / rate.of(b, a))))
                    .toArray(double[][]::new),
                pairs.stream()
                    .map(pair -> eachWay(pair.getFirst(), pair.getLast(), rate))
                    .toArray(double[][]::new),
                pairs.stream().map(_ -> new int[] {20, 20, 20}).toArray(int[][]::new),
                cpuWaitShare,
                List.of()));
      }
    }
  }

  static String host(int number) {
    return number < 26 ? "node-" + (char) ('a' + number) : "node-" + number;
  }

  private double[] times(int from, int to, Figure rate) {
    double luck = 1 + noise * random.nextGaussian();
    return SIZES.stream()
        .mapToDouble(size -> luck * (alphaNanos.of(from, to) + size / rate.of(from, to)))
        .toArray();
  }

  private double[] eachWay(int a, int b, Figure rate) {
    double[] out = times(a, b, rate);
    double[] back = times(b, a, rate);
    return new double[] {out[1], out[2], back[1], back[2]};
  }
}
