package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneIT {
  /** Open MPI's own choice for 1 KiB on two ranks is recursive_doubling. */
  private static final String ONE_KIB = "device host; ranks 2; sizes 1.KiB; timeout 3.s\n";

  static final String ON_GPUS =
      "ranks 2; cudaBinding direct; memoryFactor 0.0001; trials 3; warmups 0\n";

  private static final String ASSUME = "--assume-commutative";

  @TempDir Path folder;

  @Test
  void aKilledTuningEndsInARuleThatOpenMpiFollows() throws Exception {
    Runner runner = new Runner(folder);
    script(runner, ONE_KIB + MpiShim.line("mistuned"));
    Runner.Started first = runner.start("tune", "t.groovy", "--out", "it's tuned", ASSUME);
    while (first.process().isAlive() && !Files.readString(first.err()).contains("proof 2")) {
      Thread.sleep(20);
    }
    first.process().destroyForcibly().waitFor();
    Path tuning = folder.resolve("it's tuned");
    assertThat(tuning.resolve("tuning.env")).doesNotExist();
    Path record = tuning.resolve("run/run.json");
    String stored = Files.readString(record);
    Files.writeString(record, stored.replaceAll("\"4\\.1\\.\\d+\"", "\"4.0.7\""));
    assertThat(
            runner
                .command("tune", "t.groovy", "--out", "it's tuned", ASSUME, "--resume")
                .expectExit(2)
                .err())
        .contains("the tuning began with Open MPI 4.0.7");
    Files.writeString(record, stored);

    Runner.Result rest =
        runner.command("tune", "t.groovy", "--out", "it's tuned", ASSUME, "--resume").expectExit(0);

    assertThat(rest.err()).doesNotContain("heat", "proof 1").contains("proof 3");
    assertThat(rest.out()).contains("Source tuning.env").doesNotContain("require");
    String[] row = Files.readAllLines(tuning.resolve("tuning.csv")).get(1).split(",");
    assertThat(row).startsWith("all_reduce", "2", "1024", "basic_linear");
    assertThat(Double.parseDouble(row[4])).as("the planted second").isGreaterThan(1e6);
    assertThat(Double.parseDouble(row[5])).as("which the file avoids").isLessThan(0.5e6);
    assertThat(Files.readString(tuning.resolve("report.md")).replace("\\", ""))
        .containsPattern("ring.*wrong data")
        .containsPattern("rabenseifner.*no progress");
    assertThat(sourced(tuning, "OMPI_MCA_coll_tuned_dynamic_rules_filename"))
        .isEqualTo(tuning.resolve("openmpi.rules").toString());
  }

  @Test
  void aRuleThatFailsOnlyFromTheFileIsTakenOut() throws IOException {
    assumeTrue(Runner.THOROUGH);
    Runner runner = new Runner(folder);
    script(runner, ONE_KIB + MpiShim.line("mistuned") + "env SHIM_FILE_SPOILS: 1");

    assertThat(runner.command("tune", "t.groovy", "--out", "t").expectExit(0).out())
        .contains("Nothing to gain");
    assertThat(Files.readString(folder.resolve("t/report.md")).replace("\\", ""))
        .containsPattern("basic_linear.*measured again: .*wrong data");
  }

  @Test
  void aChoiceThatNcclsOwnFileForcesIsRefused() {
    Runner runner = GpuDoubles.onCuda(folder, 2);
    runner.env("NCCL_CONF_FILE", runner.write("nccl.conf", "NCCL_PROTO=Simple\n").toString());
    script(runner, ON_GPUS);

    assertThat(runner.command("tune", "t.groovy", "--out", "t").expectExit(2).err())
        .contains("NCCL_PROTO already forces");
  }

  @Test
  void whereAllAreAlikeThereIsNothingToGain() throws IOException {
    Runner runner = new Runner(folder);
    script(runner, ONE_KIB + MpiShim.line("even"));

    Runner.Result result = runner.command("tune", "t.groovy", "--out", "t").expectExit(0);

    assertThat(result.out()).contains("Nothing to gain");
    assertThat(Files.readAllLines(folder.resolve("t/tuning.env")))
        .allMatch(line -> line.startsWith("#"));
  }

  @Test
  void withoutThePlugInOnlyVariablesThatLoseNowhereAreSet() throws IOException {
    assumeTrue(Runner.THOROUGH);
    Runner runner = GpuDoubles.onCuda(folder, 2).env("DOUBLE_FAULT", "mistuned");
    script(runner, ON_GPUS + "ops all_reduce, broadcast; sizes param('least', 64.KiB), 128.KiB");

    runner.command("tune", "t.groovy", "--out", "large").expectExit(0);
    Runner.Result mixed =
        runner.command("tune", "t.groovy", "--out", "all", "-P", "least=1KiB").expectExit(0);

    assertThat(sourced(folder.resolve("large"), "NCCL_ALGO")).isEqualTo("allreduce:tree");
    assertThat(sourced(folder.resolve("large"), "NCCL_PROTO")).isEqualTo("allreduce:simple");
    assertThat(mixed.out()).contains("Nothing to gain from variables", "holds 1 proven rule");
    assertThat(Files.readString(folder.resolve("all/nccl_tuner.conf")))
        .contains(",131072,tree,simple,0,1,2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env OMPI_MCA_coll_tuned_bcast_algorithm: 1 | already forces an algorithm
          launcherArgs '--mca coll_han_priority 0'   | could not pass on
          ops pt2pt                                  | nothing to tune in pt2pt
          env OMPI_MCA_coll_basic_priority: 90       | another component
          """)
  void whatCannotBeTunedIsRefused(String line, String reason) {
    Runner runner = new Runner(folder);
    script(runner, ONE_KIB + line);

    assertThat(runner.command("tune", "t.groovy", "--out", "t").expectExit(2).err())
        .contains(reason);
  }

  @Test
  void aSweepShowsItsLabelsAndWarnsOfWhatTheLibraryIgnores() throws IOException {
    Runner.Result run =
        GpuDoubles.onCuda(folder, 1)
            .experiment(
                """
                ranks 1; sizes 8; trials 3
                env NCCL_AGLO: [chain: 'Ring', forest: 'Tree'], OMPI_MCA_coll_tuned_allreduce_algoritm: 4
                """)
            .expectExit(0);

    String report = Files.readString(run.runFolder().resolve("report.md")).replace("\\", "");
    assertThat(List.of(run.out() + run.err(), report))
        .allSatisfy(text ->
            assertThat(text)
                .contains("NCCL_AGLO=forest", "no variable NCCL_AGLO")
                .contains("Did you mean OMPI_MCA_coll_tuned_allreduce_algorithm?"));
    assertThat(run.stored().info().launches().getLast().variables())
        .containsEntry("NCCL_AGLO", "Tree");
  }

  static void script(Runner runner, String body) {
    runner.write("t.groovy", "experiment('t') {\n" + body + "\n}\n");
  }

  static String sourced(Path tuning, String name) {
    return GpuDoubles.run(
            "sh", "-c", ". \"$0\"; printenv " + name, tuning.resolve("tuning.env").toString())
        .strip();
  }
}
