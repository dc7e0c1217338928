package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import ringside.machine.survey.HostSurvey;
import ringside.plan.Host;
import ringside.plan.LauncherKind;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.HostRecord;

/**
 * Which host each rank of a launch runs on.
 *
 * @param nodes each has at least one rank
 * @param nodeOfRank places in {@code nodes}, by world rank
 * @param alreadyBound whether the ranks are running, on CPUs that their launcher chose
 */
public record Layout(
    LauncherKind launcher, List<Node> nodes, List<Integer> nodeOfRank, boolean alreadyBound) {
  /** A host, as its user names it and as it describes itself. */
  public record Node(Host host, HostSurvey survey) {
    /** The record, with what the survey told. */
    public HostRecord describe(HostRecord known) {
      return known.described(survey.name(), survey.ports());
    }
  }

  public int ranks() {
    return nodeOfRank.size();
  }

  public HostSurvey survey(int node) {
    return nodes.get(node).survey;
  }

  public int ranksOn(int node) {
    return Collections.frequency(nodeOfRank, node);
  }

  /** Each with as many slots as it has ranks. */
  public List<Host> hosts() {
    int[] counts = new int[nodes.size()];
    nodeOfRank.forEach(node -> counts[node]++);
    return IntStream.range(0, counts.length)
        .mapToObj(node -> new Host(nodes.get(node).host.address(), counts[node]))
        .toList();
  }

  /** The names that the hosts give themselves. */
  public List<String> hostOfRank() {
    return nodeOfRank.stream().map(node -> survey(node).name()).toList();
  }

  /** Values by node and then by local rank, put in the order of the world. */
  <T> List<T> byWorldRank(List<List<T>> byNode) {
    List<Iterator<T>> next = byNode.stream().map(List::iterator).toList();
    List<T> values = new ArrayList<>();
    nodeOfRank.forEach(node -> values.add(next.get(node).next()));
    return List.copyOf(values);
  }

  /** Settles the words that count ranks and hosts. */
  Settings resolve(Settings asked) {
    return asked
        .with(Words.RANKS, ranks())
        .with(Words.NODES, nodes.size())
        .with(Words.LAUNCHER, launcher);
  }
}
