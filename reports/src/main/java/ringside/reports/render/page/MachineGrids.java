package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import ringside.plan.Bytes;
import ringside.plan.ShellWords;
import ringside.reports.analysis.results.Axes;
import ringside.reports.text.Phrases;
import ringside.run.GpuInfo;
import ringside.run.LaunchInfo;
import ringside.run.RunInfo;

/** The tables of what a run ran on. A row that several launches share stands once. */
final class MachineGrids {
  private record Shared<T>(T value, List<Integer> launches) {}

  private record OpenedGpu(int rank, String host, GpuInfo gpu) {}

  private final RunInfo run;

  private MachineGrids(RunInfo run) {
    this.run = run;
  }

  static List<Grid> of(RunInfo run) {
    MachineGrids grids = new MachineGrids(run);
    return Stream.of(
            grids.hosts(), grids.libraries(), grids.gpus(), grids.variables(), grids.launches())
        .filter(grid -> !grid.rows().isEmpty())
        .toList();
  }

  private Grid hosts() {
    return Grid.of("Hosts", shared(LaunchInfo::hosts))
        .text("host", row -> row.value.name())
        .text("processor", row -> row.value.cpuModel())
        .whole("CPUs", row -> row.value.cpus())
        .figure(
            "memory", row -> row.value.memoryBytes(), row -> Bytes.text(row.value.memoryBytes()))
        .text("kernel", row -> row.value.kernel())
        .build();
  }

  private Grid libraries() {
    return withLaunches("Libraries", shared(LaunchInfo::libraries))
        .text("library", row -> row.value.name())
        .text("version", row -> row.value.version())
        .text("path", row -> row.value.path())
        .build();
  }

  private Grid gpus() {
    return withLaunches("GPUs", shared(MachineGrids::gpusOf))
        .whole("rank", row -> row.value.rank)
        .text("host", row -> row.value.host)
        .whole("GPU", row -> row.value.gpu.index())
        .text("model", row -> row.value.gpu.model())
        .text("PCI address", row -> row.value.gpu.pci())
        .text("UUID", row -> row.value.gpu.uuid())
        .text("memory", row -> Bytes.text(row.value.gpu.memoryBytes()))
        .text("driver", row -> row.value.gpu.driver())
        .text("core MHz", row -> coreClock(row.value.gpu))
        .text("memory MHz", row -> known(row.value.gpu.memoryClockMhz()))
        .text("throttled by", row -> String.join(", ", row.value.gpu.throttleReasons()))
        .build();
  }

  private static List<OpenedGpu> gpusOf(LaunchInfo launch) {
    return launch.ranks().stream()
        .flatMap(rank ->
            Stream.ofNullable(rank.device())
                .map(gpu -> new OpenedGpu(rank.rank(), rank.host(), gpu)))
        .toList();
  }

  private static String coreClock(GpuInfo gpu) {
    return known(gpu.clockMhz())
        + (gpu.clockMhz() > 0 && gpu.maxClockMhz() > 0 ? " of " + gpu.maxClockMhz() : "");
  }

  private static String known(int mhz) {
    return mhz == 0 ? "" : Integer.toString(mhz);
  }

  private Grid variables() {
    return withLaunches("Variables", shared(l -> new TreeMap<>(l.variables()).entrySet()))
        .text("name", row -> row.value.getKey())
        .text("value", row -> row.value.getValue())
        .build();
  }

  private Grid launches() {
    return Grid.of("Launches", run.launches())
        .whole("launch", LaunchInfo::number)
        .text("experiment", launch -> run.plan().size() > 1 ? launch.experiment() : "")
        .text("settings", launch -> Axes.label(launch.settings().columns()))
        .text("command", launch -> ShellWords.join(launch.command()))
        .build();
  }

  private <T> List<Shared<T>> shared(Function<LaunchInfo, Collection<T>> rowsOf) {
    Map<T, List<Integer>> launches = new LinkedHashMap<>();
    for (LaunchInfo launch : run.launches()) {
      for (T row : rowsOf.apply(launch)) {
        launches.computeIfAbsent(row, _ -> new ArrayList<>()).add(launch.number());
      }
    }
    return launches.entrySet().stream().map(e -> new Shared<>(e.getKey(), e.getValue())).toList();
  }

  private <T> GridBuilder<Shared<T>> withLaunches(String title, List<Shared<T>> rows) {
    boolean alike = rows.stream().allMatch(this::isInAll);
    return Grid.of(title, rows)
        .text("launches", row -> alike ? "" : isInAll(row) ? "all" : numbers(row.launches));
  }

  private boolean isInAll(Shared<?> row) {
    return row.launches.size() >= run.launches().size();
  }

  private static String numbers(List<Integer> launches) {
    return Phrases.list(launches.stream().map(String::valueOf).toList());
  }
}
