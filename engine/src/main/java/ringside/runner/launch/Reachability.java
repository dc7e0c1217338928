package ringside.runner.launch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import ringside.plan.Durations;
import ringside.plan.Host;
import ringside.plan.Words;
import ringside.run.RankInfo;
import ringside.runner.launch.Ranks.RankEvent;

/** Tries hosts one by one, since a launcher that fails on one of many seldom says which. */
record Reachability(Route route, Duration timeout) {
  private static final int AT_ONCE = 32;
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(10);
  private static final String LIST_STOPPED =
      "for pid; do grep -qs '^State:.[Tt]' /proc/$pid/status && echo stopped $(uname -n) $pid; done; true";

  /** 10 s under the default timeout, and longer where a script expects a slow cluster. */
  Duration patience() {
    // A host first imports the image, which can take minutes.
    boolean inContainer =
        route.settings().get(Words.LAUNCHER_ARGS).stream()
            .anyMatch(word -> word.startsWith("--container-image"));
    return Collections.max(List.of(LEAST_PATIENCE, inContainer ? timeout : timeout.dividedBy(30)));
  }

  /** Those of the ranks on other hosts whose process is stopped, as by a signal or a debugger. */
  List<RankInfo> stopped(List<Host> hosts, List<RankInfo> ranks) {
    List<Host> others = hosts.stream().filter(host -> !route.pool().isHere(host)).toList();
    List<String> command = new ArrayList<>(List.of("sh", "-c", LIST_STOPPED, "ringside-stopped"));
    ranks.forEach(rank -> command.add(Long.toString(rank.pid())));
    List<String> said = new ArrayList<>();
    if (!others.isEmpty()) {
      run(others, command, said::add);
    }
    return ranks.stream()
        .filter(rank -> said.contains("stopped " + rank.host() + " " + rank.pid()))
        .toList();
  }

  /** The addresses of those that start no process, each with what the launcher said. */
  Map<String, String> unreachable(List<Host> hosts) {
    Map<String, String> faults = new LinkedHashMap<>();
    hosts.stream()
        .filter(host -> !route.pool().isHere(host))
        .gather(
            Gatherers.mapConcurrent(
                AT_ONCE, host -> fault(host).map(why -> Map.entry(host.address(), why))))
        .flatMap(Optional::stream)
        .forEach(fault -> faults.put(fault.getKey(), fault.getValue()));
    return faults;
  }

  private Optional<String> fault(Host host) {
    List<String> said = new ArrayList<>();
    LauncherOutput output = new LauncherOutput(said::add);
    OptionalInt exitCode = run(List.of(host), List.of("true"), output::accept);
    if (exitCode.equals(OptionalInt.of(0)) || Thread.currentThread().isInterrupted()) {
      return Optional.empty();
    }
    said.removeIf(line -> line.isBlank() || line.startsWith("Warning: Permanently added"));
    if (said.isEmpty()) {
      said.add(exitCode.isEmpty() ? "no answer in " + Durations.text(patience()) : output.gist());
    }
    return Optional.of(said.getFirst().strip());
  }

  /** The launcher's exit code; empty if it does not end in time. */
  private OptionalInt run(List<Host> hosts, List<String> command, Consumer<String> output) {
    BlockingQueue<RankEvent> events = new LinkedBlockingQueue<>();
    Ranks probe = new LauncherProcess(route.forOneOnEach(hosts, new Program(Map.of(), command)));
    probe.start(events::add);
    long deadline = System.nanoTime() + patience().toNanos();
    try {
      RankEvent event = events.poll(patience().toNanos(), TimeUnit.NANOSECONDS);
      while (event instanceof RankEvent.Output(String line)) {
        output.accept(line);
        event = events.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
      return event instanceof RankEvent.Ended(int exitCode)
          ? OptionalInt.of(exitCode)
          : OptionalInt.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return OptionalInt.empty();
    } finally {
      probe.stop();
    }
  }
}
