package ringside.cli.commands;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import ringside.coordinator.Coordinator;
import ringside.coordinator.RunRequest;
import ringside.dsl.Scripts;
import ringside.fault.CannotRun;
import ringside.fault.CommandName;
import ringside.fault.Warning;
import ringside.plan.MpiBinding;
import ringside.plan.Names;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;
import ringside.run.RankInfo;
import ringside.runner.launch.Launch;

/** One checked all-reduce on two ranks, started as every run's are, but stored nowhere. */
final class TrialLaunch implements Launch.Listener {
  private static final String SCRIPT =
      """
      experiment('doctor') {
          ranks 2
          nodes 1
          device host
          mpiBinding param('binding', 'direct')
          sizes 1.KiB
          warmups 0
          trials 1
          timeout 20.s
      }
      """;

  /** Advice that suits a run, but would send the user of {@code doctor} round in a circle. */
  private static final String SEE_DOCTOR =
      " See any lines above, and try: " + CommandName.TYPED + " doctor";

  private final List<Warning> warnings = new ArrayList<>();
  private final List<RankInfo> ranks = new ArrayList<>();
  private final List<String> printed = new ArrayList<>();

  private TrialLaunch() {}

  /** Throws {@link CannotRun}, with what the launcher printed, unless the sum is right. */
  static TrialLaunch run(MpiBinding binding) {
    Map<String, String> params = Map.of("binding", Names.of(binding));
    Coordinator coordinator =
        new Coordinator(new RunRequest(() -> Scripts.loadText("doctor", SCRIPT, params)));
    TrialLaunch trial = new TrialLaunch();
    try {
      coordinator.rehearse(trial);
    } catch (CannotRun fault) {
      trial.printed.addFirst(String.valueOf(fault.getMessage()).replace(SEE_DOCTOR, ""));
      throw new CannotRun(String.join("\n", trial.printed), fault);
    }
    return trial;
  }

  String summary() {
    return "%s ranks on CPUs %s summed correctly"
        .formatted(ranks.size(), ranks.stream().map(RankInfo::cpus).collect(joining(" and ")));
  }

  List<Warning> warnings() {
    return warnings;
  }

  @Override
  public void started(LaunchInfo launch) {
    ranks.addAll(launch.ranks());
  }

  @Override
  public void warn(Warning warning) {
    warnings.add(warning);
  }

  @Override
  public void measured(List<Measurement> groups) {
    Measurement sum = groups.getFirst();
    if (sum.check() != Check.OK) {
      throw new CannotRun(
          "all_reduce is " + Names.of(sum.check()) + ": " + String.join("; ", sum.notes()));
    }
  }

  @Override
  public void printed(String line) {
    printed.add(line);
  }
}
