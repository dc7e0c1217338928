package ringside.cli.commands;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import ringside.cli.console.RunConsole;
import ringside.machine.placement.Affinity;
import ringside.machine.placement.GpuVariables;
import ringside.machine.placement.ThisProcess;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.topology.Gpu;
import ringside.machine.topology.MissingGpuLinks;
import ringside.machine.topology.SavedTopology;
import ringside.machine.topology.Sysfs;
import ringside.machine.topology.Topology;
import ringside.machine.topology.TopologyFile;
import ringside.machine.topology.VisibleGpus;
import ringside.plan.AffinityMode;
import ringside.plan.AffinityScope;
import ringside.plan.CpuSet;
import ringside.plan.Words;

/** The options that {@code placement} and {@code exec} share. */
final class PlacementOptions {
  @Option(
      names = "--affinity",
      paramLabel = "MODE",
      description =
          "auto, none, socket, single, single_unique, socket_unique_interleaved or socket_unique_continuous.")
  private @Nullable String mode;

  @Option(
      names = "--scope",
      paramLabel = "SCOPE",
      description = "socket widens near CPUs to the whole package. Default: near.")
  private String scope = "near";

  @Option(names = "--smt", paramLabel = "BOOLEAN", description = "false leaves SMT siblings out.")
  private String smt = "true";

  @Option(
      names = "--topology",
      paramLabel = "FILE",
      description =
          "hwloc or NCCL XML, or saved nvidia-smi, amd-smi or rocm-smi. Default: this machine.")
  private @Nullable Path file;

  private CpuSet allowedInFile = CpuSet.EMPTY;

  Affinity affinity(AffinityMode unlessGiven) {
    return new Affinity(
        mode == null ? unlessGiven : Words.AFFINITY.parse(mode),
        Words.AFFINITY_SCOPE.parse(scope) == AffinityScope.SOCKET,
        Words.AFFINITY_SMT.parse(smt));
  }

  boolean readsFile() {
    return file != null;
  }

  /** The host, with the GPUs that are visible once these variables are set too. */
  Topology host(Map<String, String> overrides, Supplier<GpuSurvey> survey) {
    if (file == null) {
      Topology host = liveHost(survey.get());
      // Links to GPUs that are not visible would count as missing.
      if (host.gpus().size() >= Sysfs.read().gpus().size()) {
        warnOfMissingLinks(host);
      }
      return host;
    }
    SavedTopology saved = TopologyFile.read(file);
    Topology host = saved.host();
    allowedInFile = saved.allowed();
    saved.warnings().forEach(warning -> RunConsole.printWarning(warning.text()));
    warnOfMissingLinks(host);
    host.assumptions().forEach(assumption -> System.err.println("Note: " + assumption));
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(overrides);
    List<Gpu> visible = new GpuVariables(environment).visible(host.gpus());
    if (!visible.equals(host.gpus())) {
      System.err.println(
          "Note: %s leaves GPUs %s of the file's."
              .formatted(
                  String.join(
                      " with ",
                      GpuVariables.NAMES.stream().filter(environment::containsKey).toList()),
                  visible.stream().map(Gpu::index).toList()));
    }
    return host.withGpus(visible);
  }

  private static void warnOfMissingLinks(Topology host) {
    MissingGpuLinks.findWarnings(host.gpus()).forEach(one -> RunConsole.printWarning(one.text()));
  }

  private static Topology liveHost(GpuSurvey survey) {
    Optional<GpuSurvey.Platform> ready = survey.first(GpuSurvey.State.READY);
    if (ready.isPresent()) {
      return VisibleGpus.join(Sysfs.read(), ready.get().kind(), ready.get().gpus());
    }
    survey
        .first(GpuSurvey.State.UNUSABLE)
        .ifPresent(
            platform -> System.err.println("Warning: No GPU is used. " + platform.problem()));
    return Sysfs.read().withGpus(List.of());
  }

  /** The CPUs to plan with, on a host that need not be this one. */
  CpuSet allowedOn(Topology host) {
    if (file == null) {
      return ThisProcess.allowedCpus();
    }
    if (!allowedInFile.equals(host.cpus())) {
      System.err.println(
          "Note: The file allows only CPUs " + allowedInFile + ", so only those are used.");
    }
    return allowedInFile;
  }
}
