package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import ringside.plan.Experiment;
import ringside.plan.Groups;
import ringside.plan.Host;
import ringside.plan.LinkPlan;
import ringside.plan.Links;
import ringside.plan.Op;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.plan.Task;
import ringside.plan.Traffic;
import ringside.plan.Words;
import ringside.wire.Job;

/**
 * Plans one point of a launch again on some of its hosts, to see whether its fault follows them.
 */
public record Reenactment(PlannedLaunch original, Task task, long sizeBytes) {
  /** Enough for each rank to meet another host. */
  private static final int PEERS = 2;

  /** {@code hosts} have a slot for each of their ranks. */
  public PlannedLaunch on(List<Host> hosts, Site site) {
    // The first point is a trivial one, as it ends the allowance for starting up.
    PlannedLaunch launch =
        Scheduler.schedulePart(new Plan("", List.of(barrierOn(hosts)), List.of()), site)
            .launches()
            .getFirst();
    Job job = launch.job();
    Settings settings = task.settings().with(job.settings());
    List<Task> tasks = new ArrayList<>(job.tasks());
    if (task instanceof Series series) {
      tasks.add(again(series, settings, launch.layout().hostOfRank()));
    } else if (job.ranks() > 1) {
      List<Integer> all = IntStream.range(0, job.ranks()).boxed().toList();
      tasks.add(
          new LinkPlan(settings.with(Links.PEERS, PEERS), task.sizes(), List.of(all), List.of()));
    }
    return launch.withJob(job.withTasks(tasks));
  }

  private Experiment barrierOn(List<Host> hosts) {
    Settings settings =
        original
            .job()
            .settings()
            .without(Words.NODES)
            .without(Words.RANKS_PER_HOST)
            .with(Words.HOSTS, hosts)
            .with(Words.RANKS, hosts.stream().mapToInt(Host::slots).sum())
            .with(Words.BACKEND, task.settings().get(Words.BACKEND))
            .with(Words.OP, Op.BARRIER)
            .with(Words.WARMUPS, 0)
            .with(Words.TRIALS, 1)
            .with(Words.TIMEOUT, original.job().timeout());
    Map<String, List<String>> axes = new LinkedHashMap<>();
    settings.columns().forEach((column, value) -> axes.put(column, List.of(value)));
    return new Experiment(original.job().experiment(), axes, null);
  }

  private Series again(Series series, Settings settings, List<String> hostOfRank) {
    Step step = series.step();
    if (step != null) {
      Step loose =
          step.withParts(part ->
              part.computes()
                  ? part
                  : new Step.Part(
                      forAnyRanks(part.words()),
                      atLeastShared(part.sizeBytes(), part.words(), hostOfRank.size()),
                      0,
                      List.of()));
      return StepPlanner.fitted(loose, settings, hostOfRank, List.of());
    }
    Settings loose = forAnyRanks(settings);
    List<List<Integer>> members = loose.get(Words.GROUPS).members(hostOfRank);
    long size = atLeastShared(sizeBytes, loose, hostOfRank.size());
    return new Series(loose, List.of(Series.rounded(size, loose, members)), members);
  }

  private static long atLeastShared(long size, Settings words, int ranks) {
    return words.get(Words.OP).has(Op.Trait.UNEVEN)
        ? Math.max(size, (long) Traffic.UNIT * ranks)
        : Math.max(size, (long) words.get(Words.DTYPE).bytes() * words.get(Words.OP).blocks(ranks));
  }

  private static Settings forAnyRanks(Settings asked) {
    Groups groups = asked.get(Words.GROUPS);
    // In a ping-pong only two ranks play, which would clear the others untried.
    Op op = asked.get(Words.OP) == Op.PT2PT ? Op.SENDRECV : asked.get(Words.OP);
    return asked
        .with(Words.GROUPS, groups.fitsAnyCount() ? groups : new Groups(Groups.Partition.ALL, 0))
        .with(Words.OP, op)
        .with(Words.ROOT, 0)
        .without(Words.TRAFFIC);
  }
}
