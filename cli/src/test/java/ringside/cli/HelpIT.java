package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HelpIT {
  @TempDir Path folder;

  @Test
  void helpListsTheCommandsByJobWithoutLoadingGroovy() {
    Runner runner = new Runner(folder).java(Runner.JAVA.toString(), "-verbose:class");

    assertThat(runner.command("--help").expectExit(0).out())
        .containsSubsequence(
            "Measure:", "  run ", "  import ", "  overlay ", "Accept hosts", "  hosts ")
        .containsSubsequence(
            "Explain a step:", "  trace ", "Tune:", "  tune ", "Gate a night", "  compare ")
        .contains("  doctor ")
        .doesNotContain("] groovy.lang", "] tech.tablesaw");
  }

  @Test
  void aCommandsHelpShowsItsOwnUsage() {
    assertThat(new Runner(folder).command("report", "--help").expectExit(0).out())
        .startsWith("Usage: java -jar runner.jar report [-hV] RUN\n");
  }

  @Test
  void aMistypedCommandIsToldFromAMistypedScript() {
    Runner runner = new Runner(folder);

    assertThat(runner.command("comapre", "old", "new").expectExit(2).err())
        .isEqualTo("no command or script named 'comapre'; did you mean compare?\n");
    assertThat(runner.command("linsk").expectExit(2).err()).contains("did you mean links?");
  }

  @Test
  void aScriptMayHaveANameCloseToACommands() {
    Runner runner = new Runner(folder);
    runner.write("checks", "experiment('mine') { ops all_reduce; sizes 8.B }");

    assertThat(runner.command("checks", "--dry-run").expectExit(0).out()).contains("mine");
  }

  @Test
  void theVersionIsThatOfTheBuild() {
    assertThat(new Runner(folder).command("--version").expectExit(0).out())
        .matches("Ringside \\d+\\.\\d+\\.\\d+\n");
  }

  @Test
  void aShellCompletesCommandsAndOptions() {
    String session =
        """
        source <("$@")
        try() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; _complete_ringside; echo "${COMPREPLY[@]}"; }
        try ringside doc
        try ringside run --dry
        try ringside import --la
        try ringside tune --cha
        """;

    Runner.Result result =
        new Runner(folder)
            .java("bash", "-c", session, "-", Runner.JAVA.toString())
            .command("completion");

    assertThat(result.expectExit(0).out().lines())
        .containsExactly("doctor", "--dry-run", "--label", "--channels");
  }
}
