package ringside.runner.launch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.fault.CannotRun;

/**
 * The user's Open MPI: the launcher on the PATH, and the library that belongs to it.
 *
 * @param mpiJar the official Java bindings, where they and their native library are installed
 */
public record OpenMpi(Path mpirun, String version, Path libmpi, Optional<Path> mpiJar) {
  private static final String LIBRARY = "libmpi.so.40";
  private static final String INSTALL =
      "Install Open MPI (on Debian or Ubuntu: sudo apt-get install openmpi-bin), or load its module.";
  private static final Pattern VERSION = Pattern.compile("\\((?:Open MPI|OpenRTE)\\) (\\d\\S*)");

  public static OpenMpi find(Map<String, String> environment) {
    Path mpirun =
        onPath("mpirun", environment)
            .orElseThrow(() -> new CannotRun("no mpirun on the PATH. " + INSTALL));
    String answer = Tools.output(mpirun.toString(), "--version");
    Matcher version = VERSION.matcher(answer);
    if (version.find()) {
      return of(mpirun, version.group(1), environment);
    }
    throw new CannotRun(
        "%s is not Open MPI's (it says: %s). Put Open MPI's mpirun first on the PATH. %s"
            .formatted(mpirun, answer.lines().findFirst().orElse("nothing").strip(), INSTALL));
  }

  private static OpenMpi of(Path mpirun, String version, Map<String, String> environment) {
    Path libmpi = library(mpirun);
    String data =
        environment.getOrDefault("XDG_DATA_HOME", "").isEmpty()
            ? environment.getOrDefault("HOME", System.getProperty("user.home")) + "/.local/share"
            : environment.getOrDefault("XDG_DATA_HOME", "");
    Optional<Path> jar =
        Stream.of(
                libmpi.resolveSibling("mpi.jar"),
                Path.of(data, "ringside", "openmpi-" + version, "mpi.jar"))
            .filter(Files::isRegularFile)
            .filter(_ -> Files.exists(libmpi.resolveSibling("libmpi_java.so")))
            .findFirst();
    return new OpenMpi(mpirun, version, libmpi, jar);
  }

  /** The jar of the official bindings, or an error that says how to get it. */
  Path requireMpiJar() {
    return mpiJar.orElseThrow(() ->
        new CannotRun(
            "mpiBinding official needs mpi.jar and libmpi_java.so, which Open MPI %s here lacks. Run scripts/quickstart in Ringside's sources to build the jar, or use mpiBinding direct."
                .formatted(version)));
  }

  // Never by the dynamic linker's search, which may find the library of another installation.
  private static Path library(Path mpirun) {
    Path real = real(mpirun);
    String architecture =
        System.getProperty("os.arch").replace("amd64", "x86_64").replace("ppc64le", "powerpc64le");
    return Stream.of("lib", "lib64", "lib/" + architecture + "-linux-gnu")
        .map(folder -> real.resolveSibling("../" + folder).normalize().resolve(LIBRARY))
        .filter(Files::exists)
        .findFirst()
        .or(() -> libraryByOmpiInfo(real))
        .orElseThrow(
            () -> new CannotRun("cannot find the " + LIBRARY + " of " + real + ". " + INSTALL));
  }

  private static Optional<Path> libraryByOmpiInfo(Path mpirun) {
    String answer =
        info(mpirun)
            .map(tool -> Tools.output(tool.toString(), "--parsable", "--path", "libdir"))
            .orElse("");
    return answer
        .lines()
        .filter(line -> line.startsWith("path:libdir:"))
        .map(line -> Path.of(line.split(":", 3)[2], LIBRARY))
        .filter(Files::exists)
        .findFirst();
  }

  Optional<Path> info() {
    return info(real(mpirun));
  }

  private static Optional<Path> info(Path mpirun) {
    return Optional.of(mpirun.resolveSibling("ompi_info")).filter(Files::isExecutable);
  }

  private static Optional<Path> onPath(String program, Map<String, String> environment) {
    List<Path> found = new ArrayList<>();
    for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      found.add(Path.of(folder, program).toAbsolutePath());
    }
    return found.stream()
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private static Path real(Path link) {
    try {
      return link.toRealPath();
    } catch (IOException e) {
      return link;
    }
  }
}
