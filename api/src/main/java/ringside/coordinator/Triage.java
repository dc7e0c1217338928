package ringside.coordinator;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import ringside.fault.CannotRun;
import ringside.plan.Host;
import ringside.plan.RoundRobin;
import ringside.plan.Task;
import ringside.reports.text.Figures;
import ringside.run.Point;
import ringside.run.Sickness;
import ringside.runner.launch.Launch;
import ringside.runner.launch.Launcher;
import ringside.runner.launch.Mishap;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Reenactment;

/**
 * Finds the hosts that a fault follows, in fresh launches: each alone, and then by halving.
 * Launches on different hosts run together. No host is blamed unless another has passed the same
 * test.
 */
final class Triage {
  private static final int AT_ONCE = 32;

  /** A smaller set is not halved, as a half of one host would use no network. */
  private static final int FEWEST_TO_HALVE = 4;

  private static final int ROUNDS_FOR_A_GOOD_PAIR = 3;

  private final Launcher launcher;
  private final Reenactment reenactment;
  private final List<Host> all;
  private final Consumer<String> console;
  private final List<Host> good = new ArrayList<>();

  Triage(Launcher launcher, PlannedLaunch failed, Optional<Point> where, Consumer<String> console) {
    this.launcher = launcher;
    this.console = console;
    Point point = where.orElse(failed.job().points().getFirst());
    Task task =
        failed.job().tasks().stream()
            .filter(one -> one.settings().equals(point.settings()))
            .findFirst()
            .orElseThrow();
    reenactment = new Reenactment(failed, task, point.sizeBytes());
    all = failed.layout().hosts();
  }

  /** By address. None if the fault is everywhere, or does not come again. */
  Map<String, Sickness> sickHosts() {
    if (all.size() < 2) {
      return Map.of();
    }
    Map<String, Sickness> sick = new LinkedHashMap<>();
    attempt("each host alone", all.stream().map(List::of).toList())
        .forEach(
            (host, sickness) -> sick.put(host.getFirst().address(), prefixed("alone", sickness)));
    if (!sick.isEmpty()) {
      return sick.size() < all.size() ? sick : Map.of();
    }
    good.clear();
    List<Host> suspects = halve();
    RoundRobin<Host> circle = new RoundRobin<>(List.copyOf(suspects));
    for (int round = 0;
        good.isEmpty()
            && all.size() > 2
            && round < Math.min(ROUNDS_FOR_A_GOOD_PAIR, circle.rounds());
        round++) {
      attempt("pairs", circle.round(round));
    }
    suspects.removeAll(good);
    List<Host> partners = List.copyOf(good);
    for (int from = 0; !partners.isEmpty() && from < suspects.size(); from += partners.size()) {
      List<Host> turn = suspects.subList(from, Math.min(suspects.size(), from + partners.size()));
      attempt(
              "each suspect with a good host",
              IntStream.range(0, turn.size())
                  .mapToObj(at -> List.of(turn.get(at), partners.get(at)))
                  .toList())
          .forEach((pair, sickness) ->
              sick.put(
                  pair.getFirst().address(),
                  prefixed("with the good host " + pair.getLast().address(), sickness)));
    }
    return sick;
  }

  /** The hosts of the smallest sets that still fail. */
  private List<Host> halve() {
    List<Host> suspects = new ArrayList<>();
    Collection<List<Host>> failing = List.of(all);
    while (!failing.isEmpty()) {
      List<List<Host>> halves = new ArrayList<>();
      for (List<Host> hosts : failing) {
        if (hosts.size() < FEWEST_TO_HALVE) {
          suspects.addAll(hosts);
        } else {
          halves.addAll(
              List.of(
                  hosts.subList(0, hosts.size() / 2),
                  hosts.subList(hosts.size() / 2, hosts.size())));
        }
      }
      failing = halves.isEmpty() ? List.of() : attempt("halves", halves).keySet();
    }
    return suspects;
  }

  /** Returns the sets that fail. The others' hosts are good. */
  private Map<List<Host>, Sickness> attempt(String what, List<List<Host>> sets) {
    console.accept(
        "Looking for the sick host: "
            + what
            + ", in "
            + Figures.count(sets.size(), "launch")
            + ".");
    List<Callable<Optional<Sickness>>> trials = new ArrayList<>();
    for (List<Host> hosts : sets) {
      PlannedLaunch planned = reenactment.on(hosts, launcher);
      Launch launch = launcher.launch(planned, planned.job(), new Launch.Listener() {});
      trials.add(() -> run(launch));
    }
    Map<List<Host>, Sickness> failed = new LinkedHashMap<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE)) {
      List<Future<Optional<Sickness>>> outcomes = threads.invokeAll(trials);
      for (int at = 0; at < sets.size(); at++) {
        List<Host> hosts = sets.get(at);
        outcomes
            .get(at)
            .get()
            .ifPresentOrElse(sickness -> failed.put(hosts, sickness), () -> good.addAll(hosts));
      }
    } catch (InterruptedException e) {
      throw new CancellationException("interrupted while looking for a faulty host.");
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
    return failed;
  }

  private static Optional<Sickness> run(Launch launch) {
    try {
      launch.run();
    } catch (CannotRun _) {
      // The launch keeps it as its mishap.
    }
    return launch.mishap().map(Mishap::sickness);
  }

  private static Sickness prefixed(String company, Sickness sickness) {
    return new Sickness(sickness.symptom(), company + ", " + sickness.reason());
  }
}
