package ringside.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.reports.importers.ImportedLog;
import ringside.run.RankInfo;
import ringside.run.RunFolders;
import ringside.run.StoredRun;
import ringside.runner.launch.OpenMpi;

/**
 * A program of nccl-tests, or of rccl-tests. What its launches print is kept in one log.
 *
 * @param folder where the log goes
 */
record PerfProgram(Op op, Path file, Path folder) {
  static final int WARMUPS = 50;

  /** Each launch times a size only once, so in more calls than the usual 20. */
  static final int CALLS = 200;

  private static final int PATIENCE_MINUTES = 5;
  private static final Pattern LOADED =
      Pattern.compile("calling init: (.*/lib[nr]ccl\\.so[.\\d]*)\\n");

  static String nameOf(Op op) {
    return (op == Op.ALL_TO_ALL ? "alltoall" : Names.of(op)) + "_perf";
  }

  static Optional<Path> onPath(Op op) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, nameOf(op)))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Runs it on these ranks' CPUs. Returns the files of NCCL that the dynamic linker loaded. */
  Set<Path> launch(List<RankInfo> ranks, long largest) throws InterruptedException {
    List<String> command = command(ranks, largest);
    try {
      Path traces = Files.createTempDirectory("ringside-linker");
      try {
        run(command, traces.resolve("trace"));
        return loaded(traces);
      } finally {
        for (Path trace : filesIn(traces)) {
          Files.delete(trace);
        }
        Files.delete(traces);
      }
    } catch (IOException e) {
      throw new CannotRun(
          "cannot run %s (%s). See %s.".formatted(String.join(" ", command), e.getMessage(), log()),
          e);
    }
  }

  // It climbs to the largest size whatever is compared, as that sets the buffer that calls rotate
  // in.
  private List<String> command(List<RankInfo> ranks, long largest) {
    // In a session of its own, Ctrl-C does not reach mpirun, which cleans up after one signal only.
    List<String> command = new ArrayList<>(List.of("setsid"));
    if (ranks.size() > 1) {
      command.add(OpenMpi.find(System.getenv()).mpirun().toString());
      command.addAll(
          List.of(
              "--allow-run-as-root", "--bind-to", "none", "--host", "localhost:" + ranks.size()));
    }
    for (RankInfo rank : ranks) {
      if (ranks.size() > 1) {
        command.addAll(rank.rank() == 0 ? List.of("-n", "1") : List.of(":", "-n", "1"));
      }
      if (!rank.plannedCpus().isEmpty()) {
        command.addAll(List.of("taskset", "-c", rank.plannedCpus()));
      }
      command.addAll(List.of(file.toString(), "-b", "8", "-e", "" + largest, "-f", "2"));
      command.addAll(List.of("-w", "" + WARMUPS, "-n", "" + CALLS));
    }
    return command;
  }

  private void run(List<String> command, Path trace) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()));
    builder.environment().put("LD_DEBUG", "libs");
    builder.environment().put("LD_DEBUG_OUTPUT", trace.toString());
    builder.environment().putIfAbsent("NCCL_DEBUG", "VERSION");
    // Our ranks set this, and nccl-tests asks for it only from NCCL 2.28 on.
    builder.environment().putIfAbsent("NCCL_NVLINK_UTIL_CENTRIC_SCHED_ENABLE", "1");
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
        throw new IOException("no end after " + PATIENCE_MINUTES + " minutes");
      }
      if (process.exitValue() != 0) {
        throw new IOException("exit code " + process.exitValue());
      }
    } finally {
      process.destroy();
      if (!process.waitFor(10, TimeUnit.SECONDS)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
    }
  }

  private static Set<Path> loaded(Path traces) throws IOException {
    Set<Path> files = new HashSet<>();
    for (Path trace : filesIn(traces)) {
      String text = new String(Files.readAllBytes(trace), UTF_8);
      for (MatchResult found : LOADED.matcher(text).results().toList()) {
        files.add(Path.of(found.group(1)).toRealPath());
      }
    }
    return files;
  }

  private static List<Path> filesIn(Path parent) throws IOException {
    try (Stream<Path> files = Files.list(parent)) {
      return files.toList();
    }
  }

  /** Imports the log as a run beside it. */
  StoredRun importLog(int ranks) {
    try {
      ImportedLog read = ImportedLog.read(List.of(log()), op, ranks);
      Path imported = RunFolders.claimExactly(folder.resolve(nameOf(op)));
      read.store(imported);
      return StoredRun.open(imported);
    } catch (BadInput fault) {
      throw new CannotRun(
          "%s did not run as %s ranks, or printed something else. Build it with MPI=1, against this Open MPI.%n%s"
              .formatted(file, ranks, fault.getMessage()),
          fault);
    }
  }

  private Path log() {
    return folder.resolve(nameOf(op) + ".log");
  }
}
