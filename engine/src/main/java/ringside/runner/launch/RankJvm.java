package ringside.runner.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ringside.machine.survey.EngineClassPath;
import ringside.machine.survey.RankArchive;

/** The Java and the classes that ranks run with. */
public record RankJvm(Path java, List<Path> classPath) {
  private static final List<String> OPTIONS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          // Compile in the foreground: a compiler thread would share its core with a timed loop.
          "-Xbatch",
          // Start-up waits for each compilation, so only code that may be timed is compiled early.
          "-XX:CompileThresholdScaling=10",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=CompileThresholdScaling,ringside.*::*,0.1",
          "-XX:CompileCommand=CompileThresholdScaling,java.lang.invoke.LambdaForm$*::*,0.1",
          "-XX:CompileCommand=CompileThresholdScaling,jdk.internal.foreign.*::*,0.1",
          "-XX:CompileCommand=CompileThresholdScaling,mpi.*::*,0.1",
          "-XX:CompileCommand=CompileThresholdScaling,jcuda.*::*,0.1",
          // No collector thread runs beside the timed loop, which itself allocates nothing.
          "-XX:+UseSerialGC",
          // NCCL searches its graphs on the caller's stack: over 3 MiB for a 72-GPU NVLink domain.
          "-Xss16m",
          "-Xms16m",
          "-Xmn8m",
          "-Xmx1g",
          // Performance counters wake a thread every 50 ms, and a killed rank leaves their file.
          "-XX:-UsePerfData");

  /** Those of this process. */
  public static RankJvm current() {
    return new RankJvm(
        Path.of(System.getProperty("java.home"), "bin", "java"), EngineClassPath.entries());
  }

  /** The command up to the main class. */
  List<String> command(List<Path> moreClasses, List<String> moreOptions) {
    return withOptions(Stream.concat(OPTIONS.stream(), moreOptions.stream()).toList(), moreClasses);
  }

  /** The same for a process that times nothing, and should start soon. */
  List<String> quickCommand() {
    Stream<String> quick =
        Stream.of(
            "--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    return withOptions(
        Stream.concat(quick, RankArchive.surveyOptions().stream()).toList(), List.of());
  }

  private List<String> withOptions(List<String> options, List<Path> moreClasses) {
    List<String> command = new ArrayList<>(List.of(java.toString()));
    command.addAll(options);
    command.add("-cp");
    command.add(
        String.join(
            File.pathSeparator,
            Stream.concat(classPath.stream(), moreClasses.stream()).map(Path::toString).toList()));
    return command;
  }
}
