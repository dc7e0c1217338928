package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Past a stated limit there is a message, even where the heap could not hold what was asked. */
class LimitsIT {
  @TempDir Path folder;

  @Test
  void scriptsPastALimitAreRefusedUnderASmallHeap() {
    Runner runner = new Runner(folder).java(Runner.JAVA.toString(), "-Xmx64m");
    Map<String, String> refusals = new LinkedHashMap<>();
    refusals.put("experiment('a') { seed 1..60000; trials 1..60000 }", "points");
    refusals.put("experiment('a') { sizes 1.B..1.GiB, step: 1.B }", "100000 sizes");
    refusals.put("experiment('a') { trials 1000001 }", "between 1 and 1000000");
    refusals.put("experiment('a') { ranks 65537 }", "between 1 and 65536");
    refusals.put("(1..1000000).each { experiment(\"e$it\") { } }", "experiments");
    refusals.put("// " + "x".repeat(300_000), "256 KiB");
    refusals.put("include 'deep0.groovy'", "16");
    for (int depth = 0; depth < 20; depth++) {
      runner.write("deep" + depth + ".groovy", "include 'deep" + (depth + 1) + ".groovy'");
    }
    List<String> command = new ArrayList<>(List.of("check"));
    for (String script : refusals.keySet()) {
      command.add(runner.write("over" + command.size() + ".groovy", script).toString());
    }

    Runner.Result result = runner.command(command.toArray(String[]::new)).expectExit(2);

    assertThat(result.out()).doesNotContain("ok");
    assertThat(result.err())
        .containsSubsequence(refusals.values())
        .doesNotContain("memory", "\tat ");
  }

  @Test
  void runningOutOfMemoryIsNotTakenForAFailedGate() {
    Runner.Result result =
        new Runner(folder)
            .java(Runner.JAVA.toString(), "-Xmx48m")
            .experiment("seed 1..60000\ntrials 1..16\nsizes 8.B", "--dry-run");

    assertThat(result.expectExit(3).err()).contains("-Xmx").doesNotContain("\tat ");
  }
}
