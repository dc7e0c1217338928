package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ringside.fault.CannotRun;
import ringside.machine.placement.RankGpus;
import ringside.machine.survey.GpuSurvey.Platform;
import ringside.machine.survey.HostSurvey;
import ringside.machine.topology.Topology;
import ringside.machine.topology.VisibleGpus;
import ringside.plan.DeviceKind;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.plan.Words;

/** Finds a launch's GPUs on all of its hosts. */
final class GpuShares {
  private GpuShares() {}

  /** How many ranks would get a GPU each. A host's fault is told only if it is given a rank. */
  static int usable(Settings asked, HostSurvey host) {
    try {
      return platform(asked, host)
          .map(found -> RankGpus.usualRanks(seen(host, found).gpus(), asked.get(Words.GPUS)))
          .orElse(0);
    } catch (CannotRun later) {
      return 0;
    }
  }

  /** One for each of the layout's nodes, or none on host memory. */
  static List<GpuShare> of(Settings asked, Layout layout) {
    List<GpuShare> shares = new ArrayList<>();
    List<DeviceKind> kinds = new ArrayList<>();
    for (int node = 0; node < layout.nodes().size(); node++) {
      HostSurvey host = layout.survey(node);
      Optional<Platform> platform;
      try {
        platform = platform(asked, host);
      } catch (CannotRun fault) {
        throw layout.nodes().size() == 1
            ? fault
            : new CannotRun("on " + host.name() + ", " + fault.getMessage(), fault);
      }
      kinds.add(platform.map(Platform::kind).orElse(DeviceKind.HOST));
      if (kinds.getLast() != kinds.getFirst()) {
        throw new CannotRun(
            "device auto is %s on %s, but %s on %s. Check their GPUs with doctor, leave one out, or pass --device host."
                .formatted(
                    Names.of(kinds.getFirst()),
                    layout.survey(0).name(),
                    Names.of(kinds.getLast()),
                    host.name()));
      }
      int ranks = layout.ranksOn(node);
      platform.ifPresent(found -> {
        Topology seen = seen(host, found);
        shares.add(
            new GpuShare(
                host.name(),
                found,
                seen,
                RankGpus.choose(seen.gpus(), asked.get(Words.GPUS), ranks)));
      });
    }
    return shares;
  }

  private static Topology seen(HostSurvey host, Platform platform) {
    return VisibleGpus.join(host.topology(), platform.kind(), platform.gpus());
  }

  private static Optional<Platform> platform(Settings asked, HostSurvey host) {
    return GpuShare.platform(asked.get(Words.DEVICE), host.gpus().seenBy(asked));
  }
}
