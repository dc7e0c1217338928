package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Hosts node-a, node-b, ... as namespaces of this machine; see {@code src/test/sh/cluster}. */
final class TestCluster implements AutoCloseable {
  private static final Path SCRIPT = Runner.ROOT.resolve("cli/src/test/sh/cluster");

  private final Path state;

  /** Keeps its state under {@code folder}. Skips the test without root, but never in CI. */
  TestCluster(Path folder, int hosts) {
    state = folder.resolve("cluster");
    assumeTrue(
        System.getenv("CI") != null
            || execute(List.of("unshare", "--net", "--mount", "true")).exit == 0,
        "network namespaces need root");
    command("up", String.valueOf(hosts));
  }

  /** Names every host, one a line. */
  Path hostfile() {
    return state.resolve("hostfile");
  }

  /** Runs the jar on node-a, with {@code prefix}, such as a launcher, before {@code java}. */
  Runner runner(Path folder, String... prefix) {
    List<String> line = line("run");
    line.addAll(List.of(prefix));
    return new Runner(folder).under(line.toArray(String[]::new));
  }

  /** Runs another program than the jar on node-a. */
  Runner program(Path folder, Path program) {
    return new Runner(folder).program(line("run", program.toString()).toArray(String[]::new));
  }

  /** One of the script's commands, such as {@code "limit", "200mbit", "node-a", "node-c"}. */
  String command(String... words) {
    Answer answer = execute(line(words));
    assertThat(answer.exit).as("cluster %s:%n%s", List.of(words), answer.text).isZero();
    return answer.text;
  }

  @Override
  public void close() {
    command("down");
  }

  private List<String> line(String... words) {
    List<String> line = new ArrayList<>(List.of(SCRIPT.toString(), state.toString()));
    line.addAll(List.of(words));
    return line;
  }

  private record Answer(int exit, String text) {}

  private static Answer execute(List<String> line) {
    try {
      Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      return new Answer(process.waitFor(), text);
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
