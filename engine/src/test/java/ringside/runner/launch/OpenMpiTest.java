package ringside.runner.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.fault.CannotRun;

class OpenMpiTest {
  @TempDir Path root;

  private Path file(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Path file = Files.writeString(root.resolve(path), text);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }

  private OpenMpi find(String folder) {
    return OpenMpi.find(Map.of("PATH", root.resolve(folder).toString(), "HOME", root.toString()));
  }

  @Test
  void theLibraryIsThatOfTheInstallationALinkedLauncherLeadsTo() throws IOException {
    Path real = file("opt/bin/orterun", "#!/bin/sh\necho 'mpirun (Open MPI) 4.1.7a1'");
    Path library = file("opt/lib64/libmpi.so.40", "");
    file("usr/lib/libmpi.so.40", "");
    Files.createSymbolicLink(
        Files.createDirectory(root.resolve("usr/bin")).resolve("mpirun"), real);

    OpenMpi mpi = find("usr/bin");

    assertThat(mpi.version()).isEqualTo("4.1.7a1");
    assertThat(mpi.libmpi()).isEqualTo(library);
    assertThat(mpi.mpiJar()).isEmpty();
  }

  @Test
  void anInstallationsOwnJarComesBeforeTheOneThatSetUpBuilt() throws IOException {
    file("opt/bin/mpirun", "#!/bin/sh\necho 'mpirun (Open MPI) 5.0.3'");
    file("opt/lib/libmpi.so.40", "");
    file("opt/lib/libmpi_java.so", "");
    file(".local/share/ringside/openmpi-4.1.4/mpi.jar", "");
    assertThat(find("opt/bin").mpiJar()).isEmpty();

    Path built = file(".local/share/ringside/openmpi-5.0.3/mpi.jar", "");
    assertThat(find("opt/bin").mpiJar()).contains(built);

    Path own = file("opt/lib/mpi.jar", "");
    assertThat(find("opt/bin").mpiJar()).contains(own);
  }

  @Test
  void anotherMpisLauncherIsExplained() throws IOException {
    file("bin/mpirun", "#!/bin/sh\necho 'HYDRA build details:'; echo '    Version: 4.0.2'");

    assertThatThrownBy(() -> find("bin"))
        .isInstanceOf(CannotRun.class)
        .hasMessageContainingAll("is not Open MPI's", "HYDRA", "first on the PATH");
  }
}
