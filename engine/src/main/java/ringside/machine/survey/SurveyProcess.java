package ringside.machine.survey;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.fault.CannotRun;
import ringside.plan.Words;

/**
 * A survey in a process of its own. Runtimes and the loader read their variables only once, and a
 * started driver would leave its threads in the caller.
 */
final class SurveyProcess {
  /** By name, so that the runner loads none of a rank's classes. */
  private static final String MAIN = "ringside.rank.survey.Discovery";

  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(2);

  private SurveyProcess() {}

  static GpuSurvey run(Map<String, String> variables) {
    // In a program that has not enabled native access, Java would warn of opening a library.
    boolean looksItself =
        variables.isEmpty() && SurveyProcess.class.getModule().isNativeAccessEnabled();
    return (looksItself ? withoutLibraries() : Optional.<GpuSurvey>empty())
        .orElseGet(() -> ask(variables));
  }

  // A machine without any GPU library is spared the process.
  private static Optional<GpuSurvey> withoutLibraries() {
    List<GpuSurvey.Platform> platforms = new ArrayList<>();
    for (GpuStack vendor : GpuStack.values()) {
      try {
        vendor.openRuntime();
        return Optional.empty();
      } catch (NoGpu none) {
        platforms.add(MissingGpus.explain(vendor, none));
      }
    }
    return Optional.of(new GpuSurvey(platforms));
  }

  private static GpuSurvey ask(Map<String, String> variables) {
    try {
      // Not standard output: the vendors' libraries may print there.
      Path answer = Files.createTempFile("ringside-gpus", null);
      // Reading a pipe would ignore an interrupt for as long as a driver hangs.
      Path errorLog = Files.createTempFile("ringside-gpus", ".log");
      try {
        int exit = runToExit(command(answer, variables).redirectError(errorLog.toFile()));
        String said = new String(Files.readAllBytes(errorLog), UTF_8).strip();
        if (exit != 0) {
          throw new IOException("exit code " + exit + (said.isEmpty() ? "" : ": " + said));
        }
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(answer))) {
          return (GpuSurvey) in.readObject();
        }
      } finally {
        Files.delete(answer);
        Files.delete(errorLog);
      }
    } catch (InterruptedException e) {
      throw CannotRun.ofInterrupt(e);
    } catch (IOException | ClassNotFoundException e) {
      throw new CannotRun(
          "Looking for GPUs failed (%s)%s."
              .formatted(
                  e.getMessage(),
                  variables.isEmpty()
                      ? ". Check the GPU's driver, or pass --device host"
                      : " with the script's variables. Check "
                          + String.join(", ", variables.keySet())),
          e);
    }
  }

  private static int runToExit(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.start();
    try {
      return process.waitFor();
    } finally {
      process.destroyForcibly().waitFor(KILL_TIMEOUT);
    }
  }

  private static ProcessBuilder command(Path answer, Map<String, String> variables) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            EngineClassPath.entries().stream()
                .map(Path::toString)
                .collect(joining(File.pathSeparator)),
            MAIN,
            answer.toString());
    builder.environment().putAll(variables);
    builder.environment().values().removeIf(Words.UNSET::equals);
    return builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
  }
}
