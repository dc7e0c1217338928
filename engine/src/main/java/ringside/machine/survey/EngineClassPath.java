package ringside.machine.survey;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import ringside.fault.CannotRun;

/**
 * The class path of the JVMs that the runner starts. In a test or under {@code groovy}, {@code
 * java.class.path} does not hold Ringside, so each jar is found by a file in it.
 */
public final class EngineClassPath {
  /**
   * One of each library in the pom of the engine. Named, not loaded, which would slow the start.
   */
  private static final List<String> LIBRARY_FILES =
      List.of(
          "com/fasterxml/jackson/annotation/JsonValue.class",
          "com/fasterxml/jackson/core/JsonParser.class",
          "com/fasterxml/jackson/databind/ObjectMapper.class",
          "org/apache/commons/math3/special/Beta.class",
          "org/apache/commons/text/similarity/EditDistance.class",
          "org/apache/commons/lang3/StringUtils.class",
          "jcuda/driver/JCudaDriver.class",
          "META-INF/maven/org.jcuda/jcuda-natives/pom.properties");

  private EngineClassPath() {}

  /** The engine's own jar comes first. From {@code runner.jar} it is the only one. */
  public static List<Path> entries() {
    Class<?> own = EngineClassPath.class;
    Set<Path> entries = new LinkedHashSet<>();
    try {
      entries.add(asUserNamesIt(own.getProtectionDomain().getCodeSource().getLocation()));
      for (String name : LIBRARY_FILES) {
        URL file = own.getClassLoader().getResource(name);
        if (file != null && file.openConnection() instanceof JarURLConnection jar) {
          entries.add(asUserNamesIt(jar.getJarFileURL()));
        }
      }
    } catch (IOException | URISyntaxException e) {
      throw new CannotRun(
          "cannot find Ringside's jars (" + e + "). Load them from plain files.", e);
    }
    return List.copyOf(entries);
  }

  // Java resolves symbolic links, but on other hosts the jar may have only the name that was typed.
  private static Path asUserNamesIt(URL location) throws IOException, URISyntaxException {
    Path source = Path.of(location.toURI());
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
      if (new File(entry).exists() && Files.isSameFile(Path.of(entry), source)) {
        return Path.of(entry).toAbsolutePath();
      }
    }
    return source;
  }
}
