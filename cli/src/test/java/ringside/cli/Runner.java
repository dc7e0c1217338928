package ringside.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import ringside.run.Measurement;
import ringside.run.StoredRun;

/** Runs the built jar as a user does, in a folder of the test's own. */
final class Runner {
  static final Path ROOT = Path.of(System.getProperty("ringside.root")).toAbsolutePath();
  static final Path JAR = ROOT.resolve("runner.jar");
  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  /** Asks for the long form of the tests that have one. */
  static final boolean THOROUGH = Boolean.getBoolean("ringside.thorough");

  private static final int PATIENCE_SECONDS = 300;

  private final Path folder;
  private final Map<String, String> variables = new HashMap<>();
  private Supplier<List<String>> program = () -> withJar(QuickJava.COMMAND);
  private int runs;

  Runner(Path folder) {
    this.folder = folder;
    // Tests run side by side, so a waiting rank must give way.
    variables.put("OMPI_MCA_mpi_yield_when_idle", "1");
  }

  record Result(int exit, String out, String err, Path runFolder) {
    Result expectExit(int expected) {
      assertThat(exit).as("exit code; output:%n%s%n%s", out, err).isEqualTo(expected);
      return this;
    }

    StoredRun stored() {
      return StoredRun.open(runFolder);
    }

    List<Measurement> measurements() {
      List<Measurement> all = new ArrayList<>();
      stored().forEachMeasurement(all::add);
      return all;
    }
  }

  record Started(Process process, Path out, Path err, Path runFolder) {
    Result await() {
      try {
        if (!process.waitFor(PATIENCE_SECONDS, SECONDS)) {
          process.destroy();
          throw new AssertionError("still running:\n" + Files.readString(err));
        }
        return new Result(process.exitValue(), text(out), text(err), runFolder);
      } catch (IOException | InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  // Unlike Files.readString, it bears bytes that are not UTF-8.
  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }

  Runner env(String name, String value) {
    variables.put(name, value);
    return this;
  }

  /** Replaces the {@code java} of the command line, for example to give it options. */
  Runner java(String... command) {
    program = () -> withJar(List.of(command));
    return this;
  }

  /** Puts a command, such as {@code taskset}, before {@code java}. */
  Runner under(String... command) {
    program = () -> withJar(Stream.concat(Stream.of(command), QuickJava.COMMAND.stream()).toList());
    return this;
  }

  /** Replaces {@code java -jar runner.jar}. */
  Runner program(String... command) {
    program = () -> List.of(command);
    return this;
  }

  private static List<String> withJar(List<String> java) {
    return Stream.concat(java.stream(), Stream.of("-jar", JAR.toString())).toList();
  }

  Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs one experiment with this body. */
  Result experiment(String body, String... options) {
    return startExperiment(body, options).await();
  }

  Started startExperiment(String body, String... options) {
    return startScript(write("test.groovy", "experiment('test') {\n" + body + "\n}\n"), options);
  }

  Started startScript(Path script, String... options) {
    List<String> arguments = new ArrayList<>(List.of(script.toString(), "--out", nextRun()));
    arguments.addAll(List.of(options));
    return start(arguments.toArray(String[]::new));
  }

  /** The {@code --out} that the next command's result looks in. */
  String nextRun() {
    return folder.resolve("run-" + runs).toString();
  }

  Result command(String... arguments) {
    return start(arguments).await();
  }

  Started start(String... arguments) {
    List<String> command = new ArrayList<>(program.get());
    command.addAll(List.of(arguments));
    Path run = Path.of(nextRun());
    Path out = folder.resolve("out-" + runs);
    Path err = folder.resolve("err-" + runs++);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(variables);
    try {
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      return new Started(process, out, err, run);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
