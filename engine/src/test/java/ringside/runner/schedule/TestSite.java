package ringside.runner.schedule;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import ringside.machine.placement.Zentorch;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.survey.GpuViews;
import ringside.machine.survey.HostSurvey;
import ringside.machine.topology.Topology;
import ringside.machine.topology.VisibleGpu;
import ringside.plan.CpuSet;
import ringside.plan.DeviceKind;
import ringside.plan.Host;
import ringside.plan.LauncherKind;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.LaunchInfo;

/** Hosts that are described in advance. A script without {@code hosts} gets them all. */
record TestSite(List<HostSurvey> surveys) implements Site {
  TestSite(HostSurvey... surveys) {
    this(List.of(surveys));
  }

  /** One socket, without GPUs. */
  static HostSurvey host(String name, int cores, long freeBytes) {
    CpuSet cpus = CpuSet.range(0, cores - 1);
    Topology topology =
        new Topology(
            IntStream.range(0, cores).mapToObj(CpuSet::of).toList(),
            List.of(cpus),
            List.of(new Topology.NumaNode(0, cpus)),
            List.of(),
            List.of(),
            List.of());
    return new HostSurvey(
        name, topology, cpus, freeBytes, new Zentorch(null), GpuViews.NONE, List.of(), false);
  }

  /** The same with as many GPUs as cores, of 80 GiB each. */
  static HostSurvey gpuHost(String name, int gpus, long freeBytes, boolean hasJcuda) {
    HostSurvey plain = host(name, gpus, freeBytes);
    List<VisibleGpu> visible =
        IntStream.range(0, gpus)
            .mapToObj(at ->
                new VisibleGpu(
                    at,
                    "0000:0%s:00.0".formatted(at),
                    "GPU-" + at,
                    "",
                    80L << 30,
                    80L << 30,
                    List.of(),
                    List.of(),
                    "",
                    0,
                    0))
            .toList();
    LaunchInfo.Library library = new LaunchInfo.Library("", "", "");
    GpuSurvey.Platform cuda =
        new GpuSurvey.Platform(
            DeviceKind.CUDA,
            GpuSurvey.State.READY,
            "",
            visible,
            "",
            library,
            library,
            "",
            hasJcuda);
    GpuViews views = new GpuViews(Map.of(Map.of(), new GpuSurvey(List.of(cuda))));
    return new HostSurvey(
        name,
        plain.topology(),
        plain.allowed(),
        freeBytes,
        plain.zentorch(),
        views,
        List.of(),
        false);
  }

  @Override
  public Layout layout(Settings asked, Duration timeout, ToIntFunction<HostSurvey> gpus) {
    List<Host> all = surveys.stream().map(one -> new Host(one.name(), Host.UNSTATED)).toList();
    Spread spread = new Spread(asked);
    List<Layout.Node> nodes =
        spread.candidates(asked.find(Words.HOSTS).orElse(all)).stream()
            .map(host -> new Layout.Node(host, surveyOf(host)))
            .toList();
    return spread.over(nodes, LauncherKind.MPIRUN, gpus);
  }

  private HostSurvey surveyOf(Host host) {
    return surveys.stream().filter(one -> host.isNamed(one.name())).findFirst().orElseThrow();
  }
}
