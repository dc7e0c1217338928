package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckIT {
  @TempDir Path folder;

  @Test
  void everyFileIsReportedAndAnyBadOneIsExit2() {
    Runner runner = new Runner(folder);
    runner.write("typo.groovy", "experiment('a') {\n    ops all_reduse\n}\n");
    runner.write("root.groovy", "\nexperiment('b') { ranks 2; ops reduce; root 2 }\n");
    runner.write("good.groovy", "experiment('c') { }\n");

    Runner.Result result =
        runner
            .command("check", "typo.groovy", "root.groovy", "goood.groovy", "good.groovy")
            .expectExit(2);
    assertThat(result.out()).isEqualTo("good.groovy: ok, 1 experiment\n");
    assertThat(result.err().lines())
        .hasSize(7)
        .startsWith(
            "typo.groovy:2:9: no op named 'all_reduse'",
            "    ops all_reduse",
            "        ^ did you mean all_reduce?")
        .anyMatch(line -> line.startsWith("root.groovy:2:1: experiment 'b': "))
        .endsWith("no script at goood.groovy; did you mean good.groovy?");
  }

  @Test
  void whatThisMachineLacksDoesNotMatter() {
    Runner runner = new Runner(folder).env("PATH", folder.toString());
    runner.write(
        "big.groovy",
        "experiment('a') { device cuda; ranks param('ranks', 0); sizes 8.B..8000.GiB }");

    assertThat(runner.command("check", "-P", "ranks=4096", "big.groovy").expectExit(0).err())
        .isEmpty();
  }
}
