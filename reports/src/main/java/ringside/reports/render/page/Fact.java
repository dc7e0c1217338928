package ringside.reports.render.page;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ringside.plan.DeviceKind;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.Check;
import ringside.run.GpuInfo;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/** One line of what was measured, and with what. */
public record Fact(String name, String text) {
  static List<Fact> ofRun(RunInfo run, List<Sweep> sweeps, List<LinkProfile> links) {
    List<LaunchInfo> launches = run.launches();
    Stream<String> hosts = launches.stream().flatMap(l -> l.ranks().stream()).map(RankInfo::host);
    Stream<String> gpus =
        launches.stream()
            .flatMap(l -> l.ranks().stream())
            .flatMap(rank -> Stream.ofNullable(rank.device()))
            .map(GpuInfo::model);
    Stream<String> libraries =
        launches.stream()
            .flatMap(l -> l.libraries().stream())
            .map(l -> l.name() + " " + l.version());
    return Stream.of(
            new Fact("Measured", memory(sweeps, links)),
            new Fact("Ranks", Phrases.list(values(sweeps, Words.RANKS))),
            new Fact("Hosts", Phrases.list(hosts.distinct().toList())),
            new Fact("GPUs", Phrases.list(gpus.distinct().toList())),
            new Fact("Backend", Phrases.list(values(sweeps, Words.BACKEND))),
            new Fact("MPI binding", Phrases.list(values(sweeps, Words.MPI_BINDING))),
            new Fact("Libraries", String.join(", ", libraries.distinct().toList())),
            new Fact("Data check", checks(sweeps)),
            new Fact("Launches", launches.isEmpty() ? "" : Integer.toString(launches.size())))
        .filter(fact -> !fact.text.isEmpty())
        .toList();
  }

  /** An experiment's words, the swept ones first. */
  static List<Fact> ofSweep(Sweep sweep) {
    return Stream.concat(sweep.axes().stream(), sweep.values().keySet().stream())
        .distinct()
        .map(column ->
            new Fact(
                Axes.name(column),
                String.join(", ", sweep.values().getOrDefault(column, List.of()))))
        .filter(fact -> !fact.text.isEmpty())
        .toList();
  }

  private static List<String> values(List<Sweep> sweeps, Word<?> word) {
    return sweeps.stream()
        .flatMap(sweep -> sweep.values().getOrDefault(word.column(), List.of()).stream())
        .distinct()
        .toList();
  }

  private static String memory(List<Sweep> sweeps, List<LinkProfile> links) {
    Stream<Settings> timed =
        sweeps.stream()
            .flatMap(Sweep::results)
            .filter(result -> result.times().isPresent())
            .map(result -> result.series().settings());
    List<String> devices =
        Stream.concat(timed, links.stream().map(LinkProfile::settings))
            .map(settings -> settings.columns().get(Words.DEVICE.column()))
            .map(device -> device == null ? "an unnamed device" : device)
            .distinct()
            .toList();
    if (devices.equals(List.of(Names.of(DeviceKind.HOST)))) {
      return "host memory, not GPUs";
    }
    return devices.isEmpty()
        ? "nothing"
        : Phrases.list(devices.stream().map(Fact::memory).toList());
  }

  private static String memory(String device) {
    return switch (device) {
      case "host" -> "host memory";
      case "cuda", "hip" -> "GPUs (" + device + ")";
      default -> device;
    };
  }

  private static String checks(List<Sweep> sweeps) {
    Map<Check, Integer> counts = new EnumMap<>(Check.class);
    sweeps.stream().flatMap(Sweep::results).forEach(r -> counts.merge(r.check(), 1, Integer::sum));
    return Phrases.list(
        counts.entrySet().stream()
            .map(count ->
                Figures.count(count.getValue(), "point")
                    + " "
                    + (count.getKey() == Check.OFF ? "not checked" : Names.of(count.getKey())))
            .toList());
  }
}
