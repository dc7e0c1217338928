package ringside.cli.commands;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import ringside.cli.console.PlacementText;
import ringside.cli.console.RunConsole;
import ringside.fault.BadInput;
import ringside.fault.ExitCode;
import ringside.machine.placement.Placement;
import ringside.machine.placement.Placer;
import ringside.machine.placement.RankGpus;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.topology.Topology;
import ringside.plan.AffinityMode;
import ringside.plan.CpuSet;
import ringside.plan.GpuChoice;
import ringside.plan.Words;
import ringside.runner.schedule.Spread;

@Command(name = "placement", description = "Prints each rank's GPU, CPUs and NUMA node.")
final class PlacementCommand implements Callable<Integer> {

  @Option(
      names = "--ranks",
      paramLabel = "N",
      description = "Ranks on the host. Default: one per GPU; 2 without GPUs.")
  private @Nullable String ranks;

  @Option(names = "--gpus", paramLabel = "GPUS", description = "best, or indexes such as 0,3.")
  private String gpus = "";

  @Option(names = "--allowed", paramLabel = "CPULIST", description = "Such as 0-15,64-79.")
  private @Nullable String allowed;

  @Option(names = "--json", description = "Prints a list of {rank, gpu, cpus, numa}.")
  private boolean json;

  @Mixin private final PlacementOptions options = new PlacementOptions();

  @Override
  public Integer call() {
    var affinity = options.affinity(AffinityMode.AUTO);
    var choice = Words.GPUS.parse(gpus);
    Topology host = options.host(Map.of(), GpuSurvey::take);
    int count = ranks != null ? Words.RANKS.parse(ranks) : usualRanks(host, choice);
    List<Integer> chosen = RankGpus.choose(host.gpus(), choice, count);
    if (chosen.isEmpty() && host.cores().isEmpty()) {
      throw new BadInput("the topology names no CPUs, and none of its GPUs is visible");
    }
    CpuSet cpus = allowed == null ? options.allowedOn(host) : CpuSet.parse(allowed);
    Placement placement = Placer.place(host, cpus, count, chosen, affinity);
    placement.warnings().forEach(warning -> RunConsole.printWarning(warning.text()));
    PlacementText text = new PlacementText(host, placement);
    System.out.print(json ? text.json() : text.forPeople(affinity.mode()));
    return ExitCode.OK;
  }

  private static int usualRanks(Topology host, GpuChoice choice) {
    int forGpus = RankGpus.usualRanks(host.gpus(), choice);
    return forGpus == 0 ? Spread.RANKS_WITHOUT_GPUS : forGpus;
  }
}
