package ringside.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.machine.survey.LauncherVariables;
import ringside.machine.survey.LauncherVariables.LocalRank;

class ExecLineTest {
  private static ExecLine split(String line) {
    return ExecLine.split(List.of(line.split(" ")), "--topology"::equals);
  }

  @Test
  void optionsAndOverridesEndWhereTheCommandBegins() {
    assertThat(split("A=b=c --topology x=y --dry-run B= run C=d --dry-run -- x"))
        .isEqualTo(
            new ExecLine(
                List.of("--topology", "x=y", "--dry-run"),
                Map.of("A", "b=c", "B", ""),
                List.of("run", "C=d", "--dry-run", "--", "x")));
  }

  @ParameterizedTest
  @CsvSource({
    "torchrun --nproc_per_node 4 x.py --ngpus 2, 4",
    "torchrun --nproc-per-node=8 x.py, 8",
    "python x.py --ngpus=2, 2",
    "torchrun --nproc-per-node gpu x.py,",
    "python x.py --ngpus,",
    "python x.py --ngpus-total 3,"
  })
  void findsTheCommandsOwnCount(String command, Integer count) {
    assertThat(split("-- " + command).gpuCount()).isEqualTo(Optional.ofNullable(count));
  }

  @Test
  void theInnermostLauncherGivesTheLocalRank() {
    Map<String, String> slurm =
        Map.of("SLURM_LOCALID", "1", "SLURM_NODEID", "2", "SLURM_STEP_TASKS_PER_NODE", "4(x2),3");
    assertThat(innermost(slurm)).contains(new LocalRank(1, Optional.of(3)));
    assertThat(innermost(Map.of("SLURM_LOCALID", "0", "LOCAL_RANK", "5", "LOCAL_WORLD_SIZE", "8")))
        .contains(new LocalRank(5, Optional.of(8)));
    assertThat(innermost(Map.of("LOCAL_RANK", "-1"))).isEmpty();
  }

  private static Optional<LocalRank> innermost(Map<String, String> environment) {
    return new LauncherVariables(environment).innermost();
  }
}
