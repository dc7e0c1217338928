package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Check;
import ringside.runner.launch.OpenMpi;

/** A bundle, unpacked to a path with a blank and started through a link, with no Java in reach. */
class BundleIT {
  private static final String SCRIPT = Runner.ROOT.resolve("scripts/bundle").toString();

  @TempDir static Path shared;
  private static Path home;
  private static Path ringside;

  @TempDir Path folder;

  @BeforeAll
  static void packAndUnpack() throws IOException {
    // Compressing takes half a minute.
    Path archive = shared.resolve(Runner.THOROUGH ? "b.tar.xz" : "b.tar");
    new Runner(shared)
        .env("JAVA_HOME", System.getProperty("java.home"))
        .program(SCRIPT)
        .command(archive.toString(), Runner.JAR.toString())
        .expectExit(0);
    if (Runner.THOROUGH) {
      assertThat(Files.size(archive)).isLessThanOrEqualTo(48L << 20);
    }
    home = Files.createDirectory(shared.resolve("my tools")).resolve("ringside");
    GpuDoubles.run("tar", "-xf", archive.toString(), "-C", home.getParent().toString());
    ringside = Files.createSymbolicLink(shared.resolve("ringside"), home.resolve("bin/ringside"));
    Files.createSymbolicLink(shared.resolve("mpirun"), OpenMpi.find(System.getenv()).mpirun());
  }

  private Runner bare() {
    return new Runner(folder)
        .program(ringside.toString())
        .env("PATH", shared + ":" + BarePath.FOLDER)
        .env("JAVA_HOME", "")
        .env("XDG_CACHE_HOME", folder.toString())
        // Else mpirun insists on an ssh, even for this host.
        .env("OMPI_MCA_plm_rsh_agent", "sh");
  }

  @Test
  void aBundledScriptRunsOnItsOwnJavaAndMakesTheClassArchive() {
    Runner runner = bare();

    Runner.Result run =
        runner.command(
            "nightly",
            "-Psizes=256..1K",
            "-Pbusbw=0.000001GBps",
            "-Palpha=1s",
            "-Plaunches=1",
            "-Pbudget=5ms",
            "--out",
            runner.nextRun());

    assertThat(run.expectExit(0).measurements())
        .isNotEmpty()
        .allMatch(point -> point.check() == Check.OK && point.members().size() == 2);
    assertThat(run.stored().info().launches().getFirst().libraries())
        .anyMatch(library -> library.path().equals(home + "/runtime"));
    assertThat(run.runFolder().resolve("report.html")).content().contains("all_reduce");
    assertThat(folder.resolve("ringside/classes")).isDirectoryContaining("glob:**.jsa");
  }

  @Test
  void ranksOnOtherHostsRunFromIt() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 2)) {
      cluster.command("on", "node-b", "mount", "-t", "tmpfs", "none", Runner.JAVA.getParent() + "");
      Runner runner = cluster.program(folder, ringside);
      // A name without the ending spares this run the class archive.
      runner.write("two", "experiment('two') { hosts 'node-b', 'node-a'; " + HostsIT.QUICK + "}");

      assertThat(HostsIT.hostOfRank(runner.command("./two", "--out", runner.nextRun())))
          .containsExactly("node-b", "node-a");
    }
  }

  @Test
  void adviceNamesItsOwnCommand() {
    Runner runner = bare();

    assertThat(runner.command("report", "--help").expectExit(0).out())
        .startsWith("Usage: ringside report ");
    assertThat(runner.command("init").expectExit(0).out()).contains("with: ringside starter");
    assertThat(folder.resolve("starter.groovy")).content().doesNotContain("runner.jar");
  }

  @Test
  void execsCommandGetsTheCallersProcessArgumentsVariablesAndSignalMasks() {
    String script =
        """
        exec 7</dev/null; trap '' HUP
        show() {
          env --block-signal=USR1 "$@" grep -E 'Sig(Blk|Ign)' /proc/self/status | sed -E 's/.{9}(.{7})$/\\1/'
          env 'BASH_FUNC_module%%=() { :; }' a.b=c BASH_ENV=/absent "$@" \\
            bash -c 'ls /proc/self/fd; printenv a.b; type -t module; printf "%q " $PPID "$@"' - $'\\xff' '' ' *'
        }
        show >plain
        show "$0" exec -- >bundled
        """;

    new Runner(folder).program("bash", "-c", script, ringside.toString()).command().expectExit(0);

    assertThat(folder.resolve("plain")).content().contains("7\nc\nfunction\n");
    assertThat(folder.resolve("bundled")).hasSameTextualContentAs(folder.resolve("plain"));
  }

  @Test
  void anotherEndingIsRefusedBeforeAnyWork() {
    assertThat(new Runner(folder).program(SCRIPT).command("b.zip").expectExit(2).err())
        .startsWith("usage: scripts/bundle FILE.tar");
  }
}
