package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.machine.survey.HostSurvey;
import ringside.plan.Experiment;
import ringside.plan.Host;
import ringside.plan.LauncherKind;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.runner.schedule.Layout.Node;

/**
 * Spreads a launch's ranks over hosts, by {@code ranks}, {@code nodes} and {@code ranksPerHost}.
 */
public final class Spread {
  public static final int RANKS_WITHOUT_GPUS = 2;
  private static final int MOST_RANKS = 65_536;

  private final Optional<Integer> ranks;
  private final Optional<Integer> nodes;
  private final Optional<Integer> perHost;

  /** Any two of the words give the third. Refuses those that contradict each other. */
  public Spread(Settings asked) {
    Optional<Integer> givenNodes = asked.find(Words.NODES);
    Optional<Integer> givenPerHost = asked.find(Words.RANKS_PER_HOST);
    ranks = asked.find(Words.RANKS);
    nodes = givenNodes.or(() -> quotient(givenPerHost, Words.RANKS_PER_HOST.name()));
    perHost = givenPerHost.or(() -> quotient(givenNodes, Words.NODES.name()));
    if (ranks.isPresent()
        && nodes.isPresent()
        && ranks.get() != (long) nodes.get() * perHost.get()) {
      throw new BadInput(
          "ranks %s is not nodes %s times ranksPerHost %s; give only two of them"
              .formatted(ranks.get(), nodes.get(), perHost.get()));
    }
  }

  /** Finds what is wrong on any machine. */
  static void validate(Experiment experiment) {
    for (Settings asked : experiment.sweep(Word.Scope.LAUNCH, Settings.NONE)) {
      asked.find(Words.HOSTS).ifPresent(new Spread(asked)::candidates);
      for (String argument : asked.get(Words.LAUNCHER_ARGS)) {
        if (argument.matches("-[Hw]|--?(host|hostfile|machinefile|nodelist|nodefile)(=.*)?")) {
          throw new BadInput(
              "launcherArgs cannot name hosts; write hosts or hostfile in place of " + argument);
        }
      }
    }
  }

  /** The counts of ranks that the script fixes, whatever the machine. */
  static List<Integer> rankCounts(Experiment experiment) {
    return experiment.sweep(Word.Scope.LAUNCH, Settings.NONE).stream()
        .map(Spread::new)
        .flatMap(spread -> spread.ranks.or(spread::product).stream())
        .distinct()
        .toList();
  }

  private Optional<Integer> product() {
    return nodes
        .flatMap(hosts -> perHost.map(each -> (long) hosts * each))
        .filter(count -> count <= MOST_RANKS)
        .map(Long::intValue);
  }

  private Optional<Integer> quotient(Optional<Integer> divisor, String word) {
    if (ranks.isEmpty() || divisor.isEmpty()) {
      return Optional.empty();
    }
    if (ranks.get() % divisor.get() != 0) {
      throw new BadInput(
          "%s %s does not divide %s ranks evenly; choose a divisor, or give ranks alone"
              .formatted(word, divisor.get(), ranks.get()));
    }
    return Optional.of(ranks.get() / divisor.get());
  }

  /** Those of {@code all} that may get a rank. Refuses more hosts or slots than there are. */
  public List<Host> candidates(List<Host> all) {
    if (nodes.orElse(0) > all.size()) {
      throw new BadInput(
          "this needs %s hosts, but there %s; name more with hosts or hostfile, or run in a Slurm allocation of that size"
              .formatted(nodes.get(), all.size() == 1 ? "is only one" : "are " + all.size()));
    }
    List<Host> hosts =
        all.subList(0, Math.min(all.size(), nodes.or(() -> ranks).orElse(MOST_RANKS)));
    for (Host host : hosts) {
      if (perHost.orElse(0) > slots(host)) {
        throw tooFewSlots(
            perHost.get() + " ranks on each host", host.address() + " has", slots(host));
      }
    }
    long slots = hosts.stream().mapToLong(Spread::slots).sum();
    if (ranks.orElse(0) > slots) {
      throw tooFewSlots(ranks.get() + " ranks", "the hosts have", slots);
    }
    return hosts;
  }

  private static BadInput tooFewSlots(String wanted, String owner, long slots) {
    return new BadInput(
        "%s need as many slots, but %s %s; use fewer ranks, or give more slots (hosts 'name:8', or sbatch --ntasks-per-node)"
            .formatted(wanted, owner, slots));
  }

  /** Ranks count up host by host. {@code gpus} is 0 on host memory. */
  public Layout over(List<Node> candidates, LauncherKind launcher, ToIntFunction<HostSurvey> gpus) {
    requireDistinct(candidates);
    List<Integer> counts = counts(candidates, gpus);
    if (counts.stream().mapToLong(count -> count).sum() > MOST_RANKS) {
      throw new BadInput("this makes over " + MOST_RANKS + " ranks; use fewer hosts or ranks");
    }
    List<Node> used = new ArrayList<>();
    List<Integer> nodeOfRank = new ArrayList<>();
    for (int index = 0; index < counts.size() && counts.get(index) > 0; index++) {
      used.add(candidates.get(index));
      nodeOfRank.addAll(Collections.nCopies(counts.get(index), index));
    }
    return new Layout(launcher, List.copyOf(used), List.copyOf(nodeOfRank), false);
  }

  private List<Integer> counts(List<Node> candidates, ToIntFunction<HostSurvey> gpus) {
    if (perHost.isPresent()) {
      return Collections.nCopies(candidates.size(), perHost.get());
    }
    // A sweep over nodes must not change the ranks on each.
    int bare = candidates.size() == 1 && nodes.isEmpty() ? RANKS_WITHOUT_GPUS : 1;
    List<Integer> full =
        candidates.stream()
            .map(node -> full(node.host(), gpus.applyAsInt(node.survey()), bare))
            .toList();
    return ranks.map(count -> fill(count, full, candidates)).orElse(full);
  }

  private static int full(Host host, int gpus, int bare) {
    if (gpus > 0) {
      return Math.min(gpus, slots(host));
    }
    return host.slots() == Host.UNSTATED ? bare : host.slots();
  }

  /** Fills hosts in order, and deals any ranks that are left to those with a free slot. */
  private static List<Integer> fill(int ranks, List<Integer> full, List<Node> candidates) {
    int[] counts = new int[full.size()];
    int left = ranks;
    for (int index = 0; index < counts.length; index++) {
      counts[index] = Math.min(left, full.get(index));
      left -= counts[index];
    }
    for (int index = 0; left > 0; index = (index + 1) % counts.length) {
      if (counts[index] < slots(candidates.get(index).host())) {
        counts[index]++;
        left--;
      }
    }
    return IntStream.of(counts).boxed().toList();
  }

  private static int slots(Host host) {
    return host.slots() == Host.UNSTATED ? MOST_RANKS : host.slots();
  }

  // Ranks of both would get the same cores and GPUs, and shared memory would pass for a network.
  private static void requireDistinct(List<Node> nodes) {
    Map<String, Host> byName = new HashMap<>();
    for (Node node : nodes) {
      Host other = byName.put(node.survey().name(), node.host());
      if (other != null) {
        throw new BadInput(
            "hosts %s and %s are both %s; name each host once, and give each its own host name"
                .formatted(other.address(), node.host().address(), node.survey().name()));
      }
    }
  }
}
