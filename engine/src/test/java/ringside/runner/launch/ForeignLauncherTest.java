package ringside.runner.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;

class ForeignLauncherTest {
  private static Map<String, String> parseEnvironment(String assignments) {
    return Stream.of(assignments.split(" "))
        .map(assignment -> assignment.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RANK=0 WORLD_SIZE=2",
        "RANK=9 WORLD_SIZE=16 SLURM_STEP_NUM_TASKS=1",
        "HOROVOD_RANK=1 HOROVOD_SIZE=2",
        "FLUX_TASK_RANK=0 FLUX_JOB_SIZE=4",
        "OMPI_COMM_WORLD_RANK=0 TORCHELASTIC_RUN_ID=none RANK=1 WORLD_SIZE=8 LOCAL_WORLD_SIZE=4"
      })
  void workersThatWouldEachRunAJobAreRefused(String assignments) {
    assertThatThrownBy(() -> OuterLaunch.in(parseEnvironment(assignments)))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("SIZE=", "mpirun", "srun --mpi=pmix");
  }

  @ParameterizedTest
  @CsvSource({
    "RANK=0 WORLD_SIZE=1, false",
    "RANK=-1 WORLD_SIZE=-1, false",
    "WORLD_SIZE=16, false",
    "OMPI_COMM_WORLD_RANK=1 RANK=1 WORLD_SIZE=2, true"
  })
  void singleProcessesAndMpiRanksAreAccepted(String assignments, boolean isMpiRank) {
    assertThat(OuterLaunch.in(parseEnvironment(assignments)).isPresent()).isEqualTo(isMpiRank);
  }
}
