package ringside.rank.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import ringside.runner.launch.OpenMpi;

class TimingLoopIT {
  // Only an allocation starts a collection, so none can run inside a sample.
  @Test
  void theTimedLoopAllocatesNothing() throws Exception {
    OpenMpi mpi = OpenMpi.find(System.getenv());
    Path root = Path.of(System.getProperty("ringside.root"));
    Process ranks =
        new ProcessBuilder(
                mpi.mpirun().toString(),
                "--allow-run-as-root",
                "--oversubscribe",
                "-n",
                "2",
                "env",
                "UCX_ERROR_SIGNALS=",
                "IPATH_NO_BACKTRACE=1",
                "HFI_NO_BACKTRACE=1",
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "-Xbatch",
                "-cp",
                root.resolve("runner.jar") + ":" + root.resolve("cli/target/test-classes"),
                AllocationProbe.class.getName(),
                mpi.libmpi().toString(),
                mpi.version(),
                "all_reduce,all_gather,reduce_scatter,all_to_all,broadcast,reduce,gather,scatter,pt2pt,sendrecv,barrier")
            .redirectErrorStream(true)
            .start();

    String output = new String(ranks.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(ranks.waitFor()).as(output).isZero();
    assertThat(output.lines()).hasSize(2 * 11 * 2).allMatch(line -> line.endsWith(" allocated 0"));
  }
}
