package ringside.entry;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** A Java that can run Ringside. scripts/lib/java.sh looks in the same places. */
final class NewerJava {
  static final int RELEASE = 25;

  private final File home;

  private NewerJava(File home) {
    this.home = home;
  }

  static NewerJava current() {
    return new NewerJava(new File(System.getProperty("java.home")));
  }

  File program() {
    return new File(home, "bin/java");
  }

  /** A file that changes whenever this Java is updated. */
  File runtimeImage() {
    return new File(home, "lib/modules");
  }

  /** Reads versions such as {@code 1.8}, {@code 25}, {@code "25.0.1"} and {@code 26-ea}. */
  static boolean isNewEnough(String version) {
    int release = 0;
    for (int i = version.startsWith("\"") ? 1 : 0;
        i < version.length() && Character.isDigit(version.charAt(i));
        i++) {
      release = 10 * release + Character.digit(version.charAt(i), 10);
    }
    return release >= RELEASE;
  }

  static Optional<NewerJava> find() {
    for (File home : likelyHomes()) {
      NewerJava java = new NewerJava(home);
      if (java.program().canExecute() && java.isNewEnough()) {
        return Optional.of(java);
      }
    }
    return Optional.empty();
  }

  static String whatToInstall(String version) {
    return String.join(
        System.lineSeparator(),
        "Ringside needs Java " + RELEASE + " or later. This is Java " + version + ",",
        "and no newer one was found. Do one of these, then run the same command again:",
        "  scripts/quickstart                                in Ringside's folder; needs no root",
        "  sudo apt-get install openjdk-" + RELEASE + "-jre-headless      where apt has it",
        "  export JAVA_HOME=<folder of a newer Java>         if you have one");
  }

  private boolean isNewEnough() {
    Properties release = new Properties();
    try (InputStream text = Files.newInputStream(new File(home, "release").toPath())) {
      release.load(text);
    } catch (IOException | IllegalArgumentException notAJavaHome) {
      return false;
    }
    return isNewEnough(release.getProperty("JAVA_VERSION", ""));
  }

  private static List<File> likelyHomes() {
    List<File> homes = new ArrayList<>();
    addFromVariable(homes, "JAVA_HOME", "");
    homes.add(new File(UserFolders.data(), "jdk"));
    for (String folder : UserFolders.variable("PATH").split(File.pathSeparator, -1)) {
      addHomeOfProgram(homes, new File(folder, "java"));
    }
    for (String folder :
        Arrays.asList("/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt")) {
      addEach(homes, new File(folder), "");
    }
    addEach(homes, new File(UserFolders.home(), ".jdks"), "");
    addFromVariable(homes, "CONDA_PREFIX", "lib/jvm");
    addEach(homes, new File(UserFolders.named("SDKMAN_DIR", ".sdkman"), "candidates/java"), "");
    addEach(homes, new File("/Library/Java/JavaVirtualMachines"), "Contents/Home");
    return homes;
  }

  private static void addFromVariable(List<File> homes, String name, String below) {
    String folder = UserFolders.variable(name);
    if (!folder.isEmpty()) {
      homes.add(new File(folder, below));
    }
  }

  private static void addHomeOfProgram(List<File> homes, File program) {
    try {
      if (program.canExecute()) {
        homes.add(new File(program.getCanonicalFile().getParent(), "..").getCanonicalFile());
      }
    } catch (IOException brokenLink) {
      // Later places may still hold a Java.
    }
  }

  private static void addEach(List<File> homes, File parent, String below) {
    File[] folders = parent.listFiles();
    if (folders != null) {
      Arrays.sort(folders);
      for (File folder : folders) {
        homes.add(new File(folder, below));
      }
    }
  }
}
