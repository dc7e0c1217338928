package ringside.coordinator;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Experiment;
import ringside.plan.Host;
import ringside.plan.HostFailure;
import ringside.plan.HostList;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.HostRecord;
import ringside.run.Sickness;
import ringside.runner.launch.Launcher;
import ringside.runner.launch.UnfitHosts;
import ringside.runner.schedule.HostComparison;
import ringside.runner.schedule.Layout;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Schedule;
import ringside.runner.schedule.Scheduler;
import ringside.wire.Job;

/** A run's hosts, and its plan fitted to those that are still in. */
final class Roster {
  private Plan plan;
  private final Launcher launcher;
  private final Map<String, HostRecord> hosts = new LinkedHashMap<>();
  private final Set<String> misfits = new LinkedHashSet<>();
  private final Set<String> told = new HashSet<>();
  private Schedule schedule = Schedule.EMPTY;

  /** Fits the plan. {@code known} are the hosts of a run that is resumed. */
  Roster(Plan plan, Launcher launcher, List<HostRecord> known) {
    this.plan = plan;
    this.launcher = launcher;
    known.stream()
        .filter(host -> host.leftOutFrom() != null)
        .forEach(host -> hosts.put(host.host(), host));
    try {
      if (hosts.isEmpty()) {
        schedule = Scheduler.schedule(plan, launcher);
      }
    } catch (UnfitHosts unfit) {
      leaveOutOrThrow(unfit, 0);
    }
    if (!hosts.isEmpty()) {
      fit(0, true);
    }
    List<Experiment> comparisons = HostComparison.planExperiments(plan, schedule);
    if (!comparisons.isEmpty()) {
      this.plan =
          new Plan(
              plan.name(),
              Stream.concat(plan.experiments().stream(), comparisons.stream()).toList(),
              plan.sources());
      fit(plan.experiments().size(), true);
    }
    enlist();
  }

  /** The script's experiments, followed by the host comparisons that its expectations need. */
  List<Experiment> getExperiments() {
    return plan.experiments();
  }

  Schedule schedule() {
    return schedule;
  }

  void adopt(Schedule reworded) {
    schedule = reworded;
  }

  List<HostRecord> hosts() {
    return List.copyOf(hosts.values());
  }

  /** Why experiments or expectations were given up, each only once. */
  List<String> takeMisfits() {
    return misfits.stream().filter(told::add).toList();
  }

  /** Likewise which hosts were left out, and why. */
  List<String> takeDepartures() {
    List<String> lines = new ArrayList<>();
    for (HostRecord host : hosts.values()) {
      Sickness sickness = host.sickness();
      if (host.leftOutFrom() != null) {
        lines.add(
            "Leaving out %s: %s."
                .formatted(host.host(), sickness == null ? "it is slow" : sickness.reason()));
      }
    }
    return lines.stream().filter(told::add).toList();
  }

  /** Whether any experiment goes on without a sick host. Ranks that are already running cannot. */
  boolean skipsHosts() {
    return plan.experiments().stream()
        .anyMatch(
            one -> one.onHostFailure() != HostFailure.STOP && !hostLists(one).getFirst().isEmpty());
  }

  /** Whether no launch can use it any more. */
  boolean isDown(String address) {
    Sickness sickness = of(address).sickness();
    return sickness != null
        && (sickness.symptom() == Sickness.Symptom.UNREACHABLE
            || of(address).leftOutFrom() != null);
  }

  void markSick(Map<String, Sickness> byAddress) {
    byAddress.forEach((address, sickness) -> hosts.put(address, of(address).sickWith(sickness)));
  }

  /**
   * Fits the experiments from this place on to the other hosts. Returns whether any host is new to
   * be left out.
   */
  boolean leaveOut(Collection<String> addresses, int from) {
    boolean any = mark(addresses, from);
    if (any) {
      fit(from, false);
      enlist();
    }
    return any;
  }

  private boolean mark(Collection<String> addresses, int from) {
    List<String> fresh =
        addresses.stream().filter(address -> of(address).leftOutFrom() == null).toList();
    if (from < plan.experiments().size()) {
      fresh.forEach(
          address -> hosts.put(address, of(address).leftOut(plan.experiments().get(from).name())));
    }
    return from < plan.experiments().size() && !fresh.isEmpty();
  }

  private void leaveOutOrThrow(UnfitHosts unfit, int from) {
    if (!skipsHosts() || !mark(unfit.byAddress().keySet(), from)) {
      throw unfit;
    }
    markSick(unfit.byAddress());
  }

  private void fit(int from, boolean atStart) {
    for (int at = from; at < plan.experiments().size(); at++) {
      Experiment experiment = plan.experiments().get(at);
      if (atStart || experiment.onHostFailure() != HostFailure.STOP) {
        try {
          schedule =
              schedule.with(
                  Scheduler.schedulePart(
                      new Plan(plan.name(), List.of(onHostsLeft(at)), plan.sources()), launcher));
        } catch (UnfitHosts unfit) {
          leaveOutOrThrow(unfit, from);
          at = from - 1;
        } catch (BadInput tooFew) {
          misfits.add("Without the hosts that are left out, " + tooFew.getMessage() + ".");
          schedule = schedule.withoutLaunchesOf(experiment.name());
        }
      }
    }
    try {
      schedule.requireExpectationsMatch();
    } catch (BadInput unmatched) {
      misfits.add("Without the hosts that are left out, " + unmatched.getMessage() + ".");
    }
  }

  /** The plan as it is fitted now. */
  Plan plan() {
    Set<String> fitted = schedule.jobs().stream().map(Job::experiment).collect(toSet());
    List<Experiment> experiments =
        IntStream.range(0, plan.experiments().size())
            .filter(at -> fitted.contains(plan.experiments().get(at).name()))
            .mapToObj(this::onHostsLeft)
            .toList();
    return new Plan(plan.name(), experiments, plan.sources());
  }

  private Experiment onHostsLeft(int at) {
    Experiment experiment = plan.experiments().get(at);
    Set<String> soFar =
        plan.experiments().stream().limit(at + 1L).map(Experiment::name).collect(toSet());
    List<List<Host>> asked = hostLists(experiment);
    List<List<Host>> left =
        asked.stream()
            .map(list ->
                list.stream()
                    .filter(host -> !soFar.contains(of(host.address()).leftOutFrom()))
                    .toList())
            .toList();
    if (experiment.onHostFailure() == HostFailure.STOP || left.equals(asked)) {
      return experiment;
    }
    int most = left.stream().mapToInt(List::size).max().orElse(0);
    if (most == 0) {
      throw new BadInput("experiment '" + experiment.name() + "' has no host to measure");
    }
    Map<String, List<String>> axes = new LinkedHashMap<>(experiment.axes());
    axes.put(
        Words.HOSTS.column(),
        left.stream().filter(list -> !list.isEmpty()).map(HostList::text).distinct().toList());
    // A sweep of nodes goes as far as it still can.
    List<Integer> nodes =
        experiment.values(Words.NODES).stream().filter(count -> count <= most).toList();
    if (!nodes.isEmpty()) {
      axes.put(Words.NODES.column(), nodes.stream().map(Words.NODES::print).toList());
    }
    return experiment.withAxes(axes);
  }

  private List<List<Host>> hostLists(Experiment experiment) {
    return Experiment.times(
            List.of(Settings.NONE),
            Words.HOSTS.column(),
            experiment.axes().getOrDefault(Words.HOSTS.column(), List.of()))
        .stream()
        .map(launcher::hosts)
        .toList();
  }

  /** Lists every host in the script's order, with what its survey told. */
  private void enlist() {
    Map<String, HostRecord> all = new LinkedHashMap<>();
    plan.experiments().stream()
        .flatMap(experiment -> hostLists(experiment).stream())
        .flatMap(List::stream)
        .forEach(host -> all.putIfAbsent(host.address(), of(host.address())));
    for (PlannedLaunch launch : schedule.launches()) {
      for (Layout.Node node : launch.layout().nodes()) {
        String address = node.host().address();
        all.put(address, node.describe(of(address)));
      }
    }
    hosts.clear();
    hosts.putAll(all);
  }

  private HostRecord of(String address) {
    return hosts.getOrDefault(address, HostRecord.of(address, ""));
  }
}
