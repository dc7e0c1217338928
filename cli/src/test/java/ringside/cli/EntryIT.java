package ringside.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The hand-over from an old Java. Most tests use runner.jar's own manifest and entry classes around
 * a {@code Main} that tells what reached it.
 */
@Execution(ExecutionMode.SAME_THREAD) // They share the probe, which one of them touches.
class EntryIT {
  private static final String NEW_HOME = System.getProperty("java.home");
  private static final String PROBE =
      """
      package ringside.cli;

      import java.nio.file.*;

      public class Main {
        public static void main(String[] words) throws Exception {
          switch (words[0]) {
            case "echo" -> {
              System.out.println(java.util.List.of(words) + " " + System.getProperty("colour"));
              System.err.write(System.in.readAllBytes());
              System.err.flush();
              System.exit(7);
            }
            case "read" -> System.out.print(Files.readString(Path.of(words[1])));
            case "options" -> System.out.print(
                java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
            case "wait" -> {
              Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                java.util.concurrent.locks.LockSupport.parkNanos(300_000_000);
                System.out.println("cleaned up");
              }));
              System.out.println("waiting");
              Thread.sleep(60_000);
            }
            default -> System.out.print("ran");
          }
        }
      }
      """;

  @TempDir static Path shared;
  private static Path probe;
  private static String oldJava;

  @TempDir Path home;

  @BeforeAll
  static void buildProbe() throws IOException {
    oldJava = findOldJava();
    Path source = Files.writeString(shared.resolve("Main.java"), PROBE);
    int faults =
        javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString());
    assertThat(faults).isZero();
    probe = shared.resolve("probe.jar");
    try (JarFile real = new JarFile(Runner.JAR.toFile());
        var jar = new JarOutputStream(Files.newOutputStream(probe), real.getManifest())) {
      for (JarEntry entry :
          real.stream().filter(e -> e.getName().startsWith("ringside/entry/")).toList()) {
        jar.putNextEntry(new JarEntry(entry.getName()));
        real.getInputStream(entry).transferTo(jar);
      }
      jar.putNextEntry(new JarEntry("ringside/cli/Main.class"));
      Files.copy(shared.resolve("Main.class"), jar);
    }
  }

  @Test
  void theRealJarStartsOnAnOldJava() {
    Runner.Result result =
        new Runner(home).java(oldJava).env("JAVA_HOME", NEW_HOME).command("--version");

    assertThat(result.expectExit(0).out()).startsWith("Ringside ");
    assertThat(result.err()).isEmpty();
  }

  @Test
  void entryClassesLoadOnJava8() throws IOException {
    try (JarFile jar = new JarFile(probe.toFile())) {
      byte[] header = jar.getInputStream(jar.getEntry("ringside/entry/Entry.class")).readNBytes(8);
      assertThat(header[7]).isEqualTo((byte) 52);
    }
  }

  @Test
  void streamsArgumentsOptionsAndExitCodePassThrough() throws IOException {
    Runner.Result result =
        run("echo input | $OLD '-Dcolour=deep red' -XX:+UseG1GC -jar $JAR echo 'a b' '' @c");

    assertThat(result.expectExit(7).out()).isEqualTo("[echo, a b, , @c] deep red\n");
    assertThat(result.err()).isEqualTo("input\n");
  }

  @Test
  void aScriptFromTheShellsProcessSubstitutionCanBeRead() throws IOException {
    assertThat(run("$OLD -jar $JAR read <(printf text)").out()).isEqualTo("text");
  }

  @Test
  void aNewJavaRunsInProcessAndAProcessThatIsARankKeepsTheFullCompiler() throws IOException {
    assertThat(run("$JAVA_HOME/bin/java -jar $JAR options").out()).isEqualTo("[]");
    assertThat(run("$OLD -jar $JAR options").out()).contains("TieredStopAtLevel");
    assertThat(run("PMIX_RANK=0 $OLD -jar $JAR options").expectExit(0).out())
        .doesNotContain("TieredStopAtLevel");
  }

  @ParameterizedTest
  @CsvSource({
    "mine, JAVA_HOME=$HOME/mine",
    ".local/share/ringside/jdk, JAVA_HOME=${OLD%/bin/java}",
    "data/ringside/jdk, JAVA_HOME=/missing XDG_DATA_HOME=$HOME/data",
    "mine, JAVA_HOME= PATH=/missing:$HOME/mine/bin",
  })
  void findsANewerJava(String place, String variables) throws IOException {
    fakeJava(place);

    assertThat(run(variables + " $OLD -jar $JAR").out()).isEqualTo("found\n");
  }

  @Test
  void withoutASystemJavaItTriesTheUsersOwnAndThenSaysWhatToInstall() throws IOException {
    assumeTrue(run("unshare -rm true").exit() == 0, "needs a mount namespace");
    StringBuilder hide = new StringBuilder("unshare -rm sh -c '");
    Stream.concat(installedJavas().stream().filter(java -> !isOld(java)), Stream.of(NEW_HOME))
        .forEach(java -> hide.append("mount -t tmpfs none ").append(java).append("; "));
    String command = hide + "CONDA_PREFIX=$HOME/env $OLD -jar $JAR'";

    assertThat(run(command).expectExit(3).err())
        .contains("needs Java 25", "scripts/quickstart", "openjdk-25-jre-headless", "JAVA_HOME");
    for (String place : List.of(".sdkman/candidates/java/25-tem", "env/lib/jvm")) {
      Path java = fakeJava(place);
      assertThat(run(command).out()).as(place).isEqualTo("found\n");
      Files.delete(java);
    }
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "INT, 130"})
  void aSignalReachesTheChildAndItsCleanUpIsAwaited(String signal, int exit) throws Exception {
    // A shell starts its background jobs with SIGINT ignored, and tests may run in one.
    Runner.Started entry = start("exec env --default-signal=INT $OLD -jar $JAR wait");
    await(() -> Files.readString(entry.out()).contains("waiting"));

    run("kill -" + signal + " " + entry.process().pid()).expectExit(0);

    assertThat(entry.await().expectExit(exit).out()).contains("cleaned up");
  }

  @Test
  void theChildCleansUpAndEndsWhenTheEntryIsKilled() throws Exception {
    Runner.Started entry = start("exec $OLD -jar $JAR wait");
    await(() -> Files.readString(entry.out()).contains("waiting"));
    ProcessHandle child = entry.process().children().findFirst().orElseThrow();

    entry.process().destroyForcibly();

    // A process that has ended has no command, even while nobody has collected it.
    await(() -> child.info().command().isEmpty());
    assertThat(entry.out()).content().contains("cleaned up");
  }

  @Test
  void theFirstScriptMakesAClassArchiveAndADamagedOneIsPassedOverInSilence() throws IOException {
    expectSilentRun("");
    List<Path> cached = list(home.resolve(".cache/ringside/classes"));
    assertThat(cached).hasSize(1);
    // With -Xshare:on the JVM would refuse to start if it could not use the archive.
    run("$JAVA_HOME/bin/java -Xshare:on -XX:SharedArchiveFile=%s -jar $JAR a"
            .formatted(cached.getFirst()))
        .expectExit(0);
    assertThat(run("$OLD -jar $JAR options").out()).contains(cached.getFirst().toString());

    byte[] bytes = Files.readAllBytes(cached.getFirst());
    Arrays.fill(bytes, bytes.length / 4, bytes.length / 2, (byte) 1);
    for (int length : List.of(bytes.length, bytes.length / 2, 10)) {
      Files.delete(cached.getFirst());
      Files.write(cached.getFirst(), Arrays.copyOf(bytes, length));
      expectSilentRun("");
    }

    assertThat(run("touch $JAR; $OLD -jar $JAR options").expectExit(0).out())
        .as("a rebuilt jar")
        .doesNotContain("SharedArchiveFile");
  }

  @Test
  void aCacheThatCannotBeWrittenIsPassedOverInSilence() throws IOException {
    Files.writeString(home.resolve("file"), "");

    expectSilentRun("XDG_CACHE_HOME=$HOME/file");
  }

  private void expectSilentRun(String variables) throws IOException {
    Runner.Result result = run(variables + " $OLD -jar $JAR a.groovy").expectExit(0);
    assertThat(result.out() + result.err()).isEqualTo("ran");
  }

  private Path fakeJava(String place) throws IOException {
    Path bin = Files.createDirectories(home.resolve(place).resolve("bin"));
    Files.writeString(bin.resolveSibling("release"), "JAVA_VERSION=\"25.0.1\"\n");
    Path java = Files.writeString(bin.resolve("java"), "#!/bin/sh\necho found\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    return java;
  }

  private Runner.Result run(String shell) throws IOException {
    return start(shell).await();
  }

  private Runner.Started start(String shell) throws IOException {
    Path out = Files.createTempFile(home, "out", "");
    Path err = Files.createTempFile(home, "err", "");
    ProcessBuilder builder = new ProcessBuilder("bash", "--norc", "-c", shell);
    builder.environment().clear();
    builder.environment().put("PATH", "/usr/bin:/bin");
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().put("HOME", home.toString());
    builder.environment().put("JAVA_HOME", NEW_HOME);
    builder.environment().put("OLD", oldJava);
    builder.environment().put("JAR", probe.toString());
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    return new Runner.Started(process, out, err, home);
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + SECONDS.toNanos(30);
    while (!condition.call()) {
      assertThat(System.nanoTime()).as("waited too long").isLessThan(deadline);
      Thread.sleep(20);
    }
  }

  static String findOldJava() throws IOException {
    Optional<Path> old = installedJavas().stream().filter(EntryIT::isOld).findFirst();
    assumeTrue(old.isPresent() || System.getenv("CI") != null, "no Java older than 25");
    return old.orElseThrow().resolve("bin/java").toString();
  }

  private static List<Path> installedJavas() throws IOException {
    List<Path> javas = new ArrayList<>(list(Path.of("/usr/lib/jvm")));
    javas.removeIf(
        java -> !Files.exists(java.resolve("release")) || !Files.exists(java.resolve("bin/java")));
    return javas;
  }

  private static boolean isOld(Path java) {
    try {
      return Files.readString(java.resolve("release"))
          .matches("(?s).*JAVA_VERSION=\"(1\\.8|9|1\\d|2[0-4])\\b.*");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }
}
