package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
  @TempDir Path folder;

  @Test
  void provesBothBindingsOnTwoRanksAndWritesNoRun() {
    assertThat(new Runner(folder).command("doctor").expectExit(0).out())
        .containsPattern("ok +Java +" + Runtime.version().feature())
        .containsPattern("ok +Open MPI +\\d.*libmpi")
        .containsPattern("ok +direct binding +2 ranks")
        .containsPattern("ok +official binding +2 ranks.*mpi.jar");
    assertThat(folder.resolve("runs")).doesNotExist();
  }

  @Test
  void noMpirunIsExit3WithTheInstallCommand() {
    Runner runner = new Runner(folder).env("PATH", folder.toString());

    assertThat(runner.command("doctor").expectExit(3).out())
        .containsPattern("ok +Java")
        .containsPattern("failed +Open MPI .*apt-get install openmpi-bin");
  }

  @Test
  void anMpirunThatCannotStartRanksIsExit3WithWhatItSaid() {
    Runner runner = new Runner(folder).env("OMPI_MCA_rmaps", "no_such_mapper");

    assertThat(runner.command("doctor").expectExit(3).out())
        .containsPattern("failed +direct binding")
        .containsPattern("Component: +no_such_mapper");
  }

  // Open MPI loses ranks' notices at random, so none of them is asked for.
  @Test
  void ranksThatCannotStartMpiAreExit3WithTheVariablesThatSteerIt() {
    Runner runner =
        new Runner(folder)
            .env("OMPI_MCA_pml", "no_such_layer")
            .env("OMPI_MCA_site_token", "hunter2");

    assertThat(runner.command("doctor").expectExit(3).out())
        .containsPattern("ok +Open MPI")
        .containsPattern("failed +direct binding")
        .containsPattern("try without .*OMPI_MCA_pml=no_such_layer")
        .doesNotContain("runner.jar doctor", "show_help.c", "hunter2");
  }

  @Test
  void aMissingMpiJarAndASingleCoreOnlyLimitWhatCanRun() throws IOException {
    String firstCpu =
        Files.readString(Path.of("/proc/self/status"))
            .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1");
    Runner runner =
        new Runner(folder).under("taskset", "-c", firstCpu).env("XDG_DATA_HOME", folder.toString());

    assertThat(runner.command("doctor").expectExit(0).out())
        .containsPattern("limited +timings +2 ranks share 1 core")
        .containsPattern("limited +official binding +no mpi.jar")
        .contains("scripts/quickstart");
  }
}
