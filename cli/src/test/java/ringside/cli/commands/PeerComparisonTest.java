package ringside.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;
import ringside.run.RankInfo;
import ringside.run.RunFolders;
import ringside.run.RunWriter;
import ringside.run.StoredRun;

/** Ringside takes 10 µs at 8 B in each of two launches, and a shell script is nccl-tests. */
class PeerComparisonTest {
  private static final String TABLE =
      """
      cat <<END
      # nccl-tests version 2.19.6 nccl-headers=22803 nccl-library=%s
      # Using devices
      #  Rank  0 Group  0 Pid 1 on node device  0 [0x07] Some GPU
      #                                 out-of-place               in-place
      # size count  type redop root  time algbw busbw #wrong   time algbw busbw #wrong
           %s  float   sum   -1  10.00  0.00  0.00      0  99.00  0.00  0.00      0
      # Out of bounds values : 0 OK
      END
      """;

  @TempDir Path folder;
  private final Checklist list = new Checklist(false);

  private List<String> compareWith(String script) throws IOException, InterruptedException {
    Path program = Files.writeString(folder.resolve("program"), "#!/bin/sh\n" + script);
    assertThat(program.toFile().setExecutable(true)).isTrue();
    return compare(Optional.of(program));
  }

  private List<String> compare(Optional<Path> program) throws InterruptedException {
    Path run = RunFolders.claimExactly(folder.resolve("run"));
    RunWriter writer = new RunWriter(run, "prove", List.of(), List.of());
    PeerComparison peer = new PeerComparison(Op.ALL_REDUCE, program);
    Settings settings = Settings.NONE.with(Words.OP, Op.ALL_REDUCE);
    RankInfo rank = new RankInfo(0, 0, 1, "node", 1, "0", "", List.of(), 0, null, null);
    LaunchInfo.Library nccl = new LaunchInfo.Library("NCCL", "2.28.3", "/lib/libnccl.so.2.28.3");
    for (int launch = 1; launch <= 2; launch++) {
      writer.append(
          new Measurement(
              launch,
              "speed",
              settings,
              8,
              0,
              List.of(0),
              Check.OK,
              List.of(),
              200,
              new double[] {1e4},
              new int[] {0},
              List.of(new Measurement.RankSummary(0, 1e4, 1e4, 1e4, 1e4, null))));
      peer.takeTurn(
          new LaunchInfo(
              launch,
              "speed",
              settings,
              List.of(),
              List.of(nccl),
              List.of(),
              List.of(rank),
              Map.of()),
          8,
          run);
    }
    return peer.judge(StoredRun.open(run), list);
  }

  private void assertListed(int exitCode, String pattern) {
    assertThat(String.join("\n", list.lines())).containsPattern(pattern);
    assertThat(list.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void aLibraryThatWasNotSeenIsNotVouchedFor() throws Exception {
    assertThat(compareWith(TABLE.formatted(22803, "8 2")))
        .singleElement()
        .asString()
        .matches("all_reduce +8 B +10.000 +10.000 +1.000 +1.000 to 1.000 +within 5%");
    assertListed(0, "skipped +One library .*not seen to load");
  }

  @Test
  void anotherVersionIsNotCompared() throws Exception {
    assertThat(compareWith(TABLE.formatted(22105, "8 2"))).isEmpty();
    assertListed(0, "skipped +Times .*it loads 2.21.5, and Ringside NCCL 2.28.3");
  }

  @Test
  void aSizeThatItLacksDecidesNothing() throws Exception {
    compareWith(TABLE.formatted(22803, "16 4"));
    assertListed(0, "skipped +Times .*cannot tell at 1 of 1 size");
  }

  @Test
  void aMissingProgramIsSkipped() throws Exception {
    compare(Optional.empty());
    assertListed(0, "skipped +Times .*no all_reduce_perf on the PATH");
  }

  @Test
  void aProgramThatFailsIsExit3() throws Exception {
    compareWith("exit 7");
    assertListed(3, "FAILED +Times .*exit code 7.*all_reduce_perf.log");
  }

  @Test
  void aProgramThatPrintsNoTableIsExit3() throws Exception {
    compareWith("echo USAGE");
    assertListed(3, "FAILED +Times .*printed something else");
  }
}
