package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The processes and scratch folders of a run in flight, to see that none outlives it. */
record Leftovers(List<ProcessHandle> processes, List<Path> folders) {
  static Leftovers of(Process runner) {
    List<ProcessHandle> processes = runner.descendants().toList();
    List<Path> folders = new ArrayList<>();
    for (ProcessHandle process : processes) {
      for (String variable : proc(process, "environ").split("\0", -1)) {
        if (variable.matches("TMPDIR=.*/ringside\\..*")) {
          folders.add(Path.of(variable.substring("TMPDIR=".length())));
        }
      }
    }
    return new Leftovers(processes, folders);
  }

  void assertGone() {
    await(
        Duration.ofSeconds(10),
        () -> alive().isEmpty() && folders.stream().noneMatch(Files::exists));
    assertThat(alive()).isEmpty();
    assertThat(folders).noneMatch(Files::exists);
  }

  // A container's first process may never reap orphans; a zombie has no command line.
  private List<String> alive() {
    return processes.stream()
        .filter(ProcessHandle::isAlive)
        .map(process -> proc(process, "cmdline"))
        .filter(command -> !command.isEmpty())
        .toList();
  }

  static String proc(ProcessHandle process, String file) {
    return text(Path.of("/proc/" + process.pid(), file));
  }

  static String text(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException gone) {
      return "";
    }
  }

  static void await(Duration patience, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean() && System.nanoTime() - start < patience.toNanos()) {
      LockSupport.parkNanos(20_000_000);
    }
  }
}
