package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.ShellWords;
import ringside.runner.launch.OpenMpi;

/** What is refused before anything is timed, and what {@code --dry-run} shows. */
class RefusalsIT {
  @TempDir Path folder;

  @Test
  void withoutMpirunTheInstallCommandIsGiven() {
    Runner.Result run = new Runner(folder).env("PATH", folder.toString()).experiment("");

    assertThat(run.expectExit(3).err()).contains("no mpirun", "apt-get install openmpi-bin");
    assertThat(run.runFolder()).doesNotExist();
  }

  @Test
  void sizesBeyondMemoryAreRefusedBeforeLaunch() {
    Runner.Result run = new Runner(folder).experiment("sizes 8.B..8192.GiB");

    assertThat(run.expectExit(2).err()).contains("size 8 TiB needs", "sizes max");
    assertThat(run.runFolder()).doesNotExist();
  }

  @Test
  void aRunIsNeverOverwritten() throws IOException {
    Runner runner = new Runner(folder);
    Path kept =
        Files.writeString(
            Files.createDirectory(Path.of(runner.nextRun())).resolve("run.json"), "kept");

    assertThat(runner.experiment("").expectExit(2).err()).contains("never overwritten");
    assertThat(kept).hasContent("kept");
  }

  @Test
  void aLibraryThatIsNotTheLaunchersIsRefused() {
    Path version4 = OpenMpi.find(System.getenv()).libmpi();

    Runner.Result run =
        OpenMpi5.first(new Runner(folder))
            .experiment("sizes 8.B\nenv LD_PRELOAD: '" + version4 + "'");

    assertThat(run.expectExit(3).err()).contains("mpirun is Open MPI 5.", "is 4.");
    assertThat(run.measurements()).isEmpty();
  }

  @Test
  void ranksThatFormWorldsOfOneAreRefused() {
    // Without the launcher's variables, each rank starts a world of its own.
    Path wrapper =
        new Runner(folder)
            .write(
                "alone.sh",
                """
                for name in $(env | grep -Eo '^(OMPI_MCA|PMIX)_\\w+'); do unset "$name"; done
                export OMPI_MCA_ess_singleton_isolated=1
                exec "$@"
                """);

    Runner.Result run =
        new Runner(folder).experiment("sizes 8.B\nlauncherArgs 'sh', '" + wrapper + "'");

    assertThat(run.expectExit(3).err()).contains("its world has size 1, not 2");
    assertThat(run.measurements()).isEmpty();
  }

  @Test
  void theOfficialBindingWithoutItsJarSaysWhatToDo() {
    Runner.Result run = OpenMpi5.first(new Runner(folder)).experiment("mpiBinding official");

    assertThat(run.expectExit(3).err()).contains("needs mpi.jar", "mpiBinding direct");
  }

  @Test
  void aDryRunShowsTheLineThatARunUses() {
    String body = "sizes 8.B..64.B\nops all_reduce, barrier\nlaunches 2\nwarmups 0\ntrials 3";
    Runner runner = new Runner(folder);

    Runner.Result dry = runner.experiment(body, "--dry-run").expectExit(0);
    Runner.Result real = runner.experiment(body, "--quiet").expectExit(0);

    List<String> command = real.stored().info().launches().getFirst().command();
    assertThat(dry.out())
        .contains("5 points in 2 launches", "of buffers", ShellWords.join(command));
    assertThat(dry.runFolder()).doesNotExist();
    assertThat(real.out() + real.err()).isEmpty();
  }

  @Test
  void theLargestSizeFollowsTheMemoryFactor() {
    Runner.Result run =
        new Runner(folder).experiment("sizes max\nmemoryFactor 0.002\nwarmups 0\ntrials 1");

    long total =
        run.expectExit(0).stored().info().launches().getFirst().hosts().getFirst().memoryBytes();
    assertThat(run.measurements().getFirst().sizeBytes()).isBetween(1024L, total / 500 / 4);
  }
}
