package ringside.machine.topology;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The saved topologies in the shared folder. Outside CI, a test skips where that is absent. */
public final class RealMachines {
  private RealMachines() {}

  public static Topology read(String name) {
    return TopologyFile.read(file(name)).host();
  }

  static Path file(String name) {
    Path folder = Path.of(System.getProperty("ringside.shared"), "data", "topology");
    assumeTrue(Files.isDirectory(folder) || System.getenv("CI") != null, "no " + folder);
    return folder.resolve(name);
  }
}
