package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import groovy.ui.GroovyMain;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.codehaus.groovy.tools.GroovyStarter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import ringside.api.PointResult;
import ringside.api.Ringside;
import ringside.api.Run;
import ringside.api.RunListener;

/** Programs that embed Ringside, the manual's among them. */
class ApiIT {
  @TempDir Path folder;

  @Test
  void aPlainProgramWithOnlyTheJarRunsExperimentsAndEndsByItself() throws IOException {
    Path program = Runner.ROOT.resolve("cli/src/test/resources/api/Embedder.java");

    Runner.Result run = java("-cp", Runner.JAR.toString(), program.toString());

    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .isEqualTo(
            """
            afterRun: 14
            gated: 1 1
            ranks: [2]
            fits: [all_reduce]
            links: 1
            missed: fault
            opened: 1 14
            cancelled: 3 true
            kept: [8]
            opened: 3
            resumed: 0 [8, 16, 32]
            refused: 2 true
            processes: 0
            properties kept: true
            """);
  }

  @Test
  void aListenerThatThrowsStopsTheRunAndIsHeard() {
    AssertionError tooSlow = new AssertionError("too slow");
    Ringside script =
        Ringside.text("a", "experiment('a') { sizes 8.B, 16.B; trials 9 }")
            .out(folder)
            .listener(
                new RunListener() {
                  @Override
                  public void measured(String series, List<PointResult> groups) {
                    throw tooSlow;
                  }
                });

    assertThatThrownBy(script::run).isSameAs(tooSlow);

    Run stopped = Ringside.open(folder);
    assertThat(stopped.exitCode()).isEqualTo(3);
    assertThat(stopped.results().longColumn("size_bytes").asList()).containsExactly(8L);
    assertThat(stopped.links().isEmpty()).isTrue();
    assertThat(folder.resolve("report.md")).content().contains("too slow");
  }

  // Started as the groovy command does it, so java.class.path holds Groovy alone.
  @Test
  void theManualsGroovyExampleBisects() throws Exception {
    Path groovy =
        Path.of(GroovyMain.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String script = example("groovy", "bisect.groovy").toString();

    Runner.Result run =
        java(
            "-cp",
            groovy.toString(),
            GroovyStarter.class.getName(),
            "--main",
            GroovyMain.class.getName(),
            "--classpath",
            groovy + ":" + Runner.JAR,
            script,
            "1");

    assertThat(run.err()).isEmpty();
    assertThat(run.out()).matches("Ring (wins from \\d+ B|does not win up to 16 MiB)\\.\n");
    assertThat(folder.resolve("runs/duel").toFile().list()).hasSize(4);
  }

  // Here Ringside is a library of many jars.
  @Test
  void theManualsJunitExamplePasses() throws Exception {
    String source = example("java", "AllReduceTest.java").toString();
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source)).isZero();
    SummaryGeneratingListener results = new SummaryGeneratingListener();

    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectClass(loader.loadClass("AllReduceTest")))
                  .build(),
              results);
    }

    assertThat(results.getSummary().getFailures()).extracting(one -> one.getException()).isEmpty();
    assertThat(results.getSummary().getTestsSucceededCount()).isOne();
  }

  private Path example(String language, String file) throws IOException {
    Matcher block =
        Pattern.compile("(?s)```" + language + "\n(import .*?)```")
            .matcher(Files.readString(Runner.ROOT.resolve("docs/api.md")));
    assertThat(block.find()).isTrue();
    return Files.writeString(folder.resolve(file), block.group(1));
  }

  private Runner.Result java(String... arguments) {
    return new Runner(folder).program(Runner.JAVA.toString()).command(arguments).expectExit(0);
  }
}
