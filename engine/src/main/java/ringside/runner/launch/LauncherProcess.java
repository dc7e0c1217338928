package ringside.runner.launch;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import ringside.fault.CannotRun;
import ringside.plan.Words;
import ringside.runner.launch.Ranks.RankEvent;

/** A running launcher, under a guard that ends it when this process closes its input or dies. */
final class LauncherProcess implements Ranks {
  /** Longer than the guard gives the launcher. */
  private static final int PATIENCE_SECONDS = 8;

  /** The runner's own place in a launch of one. Its launcher would take it for theirs. */
  private static final String OUTER_LAUNCH = "PMIX_(?!MCA_|INSTALL|PREFIX).*|PMI_.*";

  private final LauncherCommand command;
  private @Nullable Process started;

  // A launcher that does not read must not block the thread that watches the timeout.
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

  LauncherProcess(LauncherCommand command) {
    this.command = command;
  }

  @Override
  public List<String> command() {
    return command.arguments();
  }

  @Override
  public void start(Consumer<RankEvent> events) {
    // In a session of its own, Ctrl-C reaches only the runner: a second signal makes mpirun leave
    // its files behind.
    List<String> line =
        new ArrayList<>(List.of("setsid", "sh", "-c", Tools.script("guard.sh"), "ringside-guard"));
    line.add(command.onlyHere() ? "here" : "elsewhere");
    line.addAll(command.arguments());
    ProcessBuilder builder = new ProcessBuilder(line);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.matches(OUTER_LAUNCH));
    command.defaults().forEach(environment::putIfAbsent);
    environment.putAll(command.changes());
    environment.values().removeIf(Words.UNSET::equals);
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new CannotRun(
          "cannot start the launcher (" + e.getMessage() + "). Install util-linux and sh.", e);
    }
    started = process;
    Thread out = Thread.ofPlatform().daemon().start(() -> relay(process.getInputStream(), events));
    Thread err = Thread.ofPlatform().daemon().start(() -> relay(process.getErrorStream(), events));
    Thread.ofPlatform().daemon().start(() -> reportEnd(List.of(out, err), events));
  }

  @Override
  public void send(String line) {
    Process process = process();
    writer.execute(() -> {
      try {
        process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.US_ASCII));
        process.getOutputStream().flush();
      } catch (IOException ended) {
        // The end of the process is an event of its own.
      }
    });
  }

  private Process process() {
    return Objects.requireNonNull(started);
  }

  @Override
  public void stop() {
    Process process = process();
    List<ProcessHandle> descendants = process.descendants().toList();
    writer.execute(this::closeInput);
    writer.shutdown();
    boolean ended = endsWithin(PATIENCE_SECONDS);
    descendants.forEach(ProcessHandle::destroyForcibly);
    // With the launcher gone the guard still clears its files.
    if (!ended && !endsWithin(1)) {
      process.destroyForcibly();
    }
  }

  // An interrupt is kept for later, as it must not leave the launcher running.
  private boolean endsWithin(int seconds) {
    try {
      return process().waitFor(seconds, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      boolean ended = endsWithin(seconds);
      Thread.currentThread().interrupt();
      return ended;
    }
  }

  private void closeInput() {
    try {
      process().getOutputStream().close();
    } catch (IOException ended) {
      // Closed either way.
    }
  }

  private void reportEnd(List<Thread> relays, Consumer<RankEvent> events) {
    try {
      int exitCode = process().waitFor();
      for (Thread relay : relays) {
        relay.join(TimeUnit.SECONDS.toMillis(1));
      }
      events.accept(new RankEvent.Ended(exitCode));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void relay(InputStream stream, Consumer<RankEvent> events) {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        events.accept(new RankEvent.Output(line));
      }
    } catch (IOException ended) {
      // The end of the process is an event of its own.
    }
  }
}
