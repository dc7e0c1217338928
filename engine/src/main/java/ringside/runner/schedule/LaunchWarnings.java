package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import ringside.fault.Warning;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.wire.Job;

/** Launches that would run, but not measure what their script seems to ask. */
final class LaunchWarnings {
  private LaunchWarnings() {}

  static List<Warning> of(Job job, Settings asked, List<GpuShare> gpus) {
    List<Warning> warnings = new ArrayList<>();
    boolean alone =
        job.tasks().stream()
            .filter(one -> !one.settings().get(Words.OP).has(Op.Trait.COPIES))
            .flatMap(one ->
                one instanceof Series series && series.step() != null
                    ? series.step().parts().stream().flatMap(part -> part.groups().stream())
                    : one.groups().stream())
            .anyMatch(group -> group.size() == 1);
    // A lone GPU has a warning of its own.
    if (alone && (gpus.isEmpty() || job.ranks() > 1)) {
      warnings.add(
          new Warning(
              "A group has only one rank, so its collectives are copies that cross no link.",
              "Give each group two ranks or more."));
    }
    Comparator<GpuShare> byCount = Comparator.comparingInt(share -> share.platform().gpus().size());
    if (!gpus.isEmpty() && asked.find(Words.RANKS).isEmpty()) {
      GpuShare fewest = Collections.min(gpus, byCount);
      GpuShare most = Collections.max(gpus, byCount);
      if (byCount.compare(fewest, most) < 0) {
        warnings.add(
            new Warning(
                "%s shows %s GPUs, where %s shows %s."
                    .formatted(
                        fewest.host(),
                        fewest.platform().gpus().size(),
                        most.host(),
                        most.platform().gpus().size()),
                "If it has lost one, check it with doctor."));
      }
    }
    return warnings;
  }
}
