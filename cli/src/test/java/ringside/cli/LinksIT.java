package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.Links;
import ringside.reports.analysis.links.LinkProfile;
import ringside.run.LinkRound;
import ringside.run.Measurement;

/** Links on real ranks. */
class LinksIT {
  @TempDir Path folder;

  @Test
  void chosenRanksPairUpByEachOpBesideTheCollectives() {
    assumeTrue(Runner.THOROUGH);
    Runner runner = new Runner(folder);
    Runner.Result result =
        runner
            .experiment(
                """
                device host; ranks 4; trials 3; warmups 1
                ops all_gather; sizes 64, 256, 1024
                links { op pt2pt, all_reduce, broadcast; among 0, 2, 3; sizes 4.KiB }
                """)
            .expectExit(0);
    List<String> pairs = new ArrayList<>();
    result
        .stored()
        .forEachLinkRound(round -> {
          if (round.settings().get(Links.PASS) == Links.Pass.PROFILE) {
            assertThat(round.sizes()).containsExactly(8L, 4096L);
            assertThat(round.samples()).isEqualTo(new int[][] {{3, 3}});
            pairs.add(round.from()[0] + "-" + round.to()[0]);
          }
        });
    assertThat(pairs).hasSize(9).containsOnly("0-2", "0-3", "2-3");
    assertThat(result.measurements())
        .extracting(Measurement::sizeBytes)
        .containsExactly(64L, 256L, 1024L);

    String run = result.runFolder().toString();
    assertThat(
            runner
                .command("predict", run, "--op", "all_gather", "--size", "512", "--ranks", "4")
                .expectExit(0)
                .out())
        .contains(
            "interpolated between the measurements at 256 B and 1 KiB",
            "all_gather on 4 ranks, as a ring",
            "an extrapolation");
  }

  @Test
  void aPairLeavesOutSizesThatItsBudgetCannotHold() {
    Runner.Result result =
        new Runner(folder)
            .experiment("device host; ranks 2; memoryFactor 0.1; budget 1.us; links { }")
            .expectExit(0);
    List<LinkRound> rounds = new ArrayList<>();
    result.stored().forEachLinkRound(rounds::add);
    assertThat(rounds.getFirst().sizes()).hasSizeGreaterThan(3);
    assertThat(rounds.getFirst().medianNanos()[0]).hasSize(3);
  }

  @Test
  void gpusPairUpOverNcclAndAreClassedByTheirWiring() {
    Runner.Result result =
        new Runner(folder)
            .env("LD_LIBRARY_PATH", GpuDoubles.cuda())
            .env("DOUBLE_NVLINKS", "0-1,0-1,1-2")
            .experiment(
                "device cuda; ranks 4; trials 3; warmups 1; links { among 1..3; sizes 4.KiB }")
            .expectExit(0);
    assertThat(LinkProfile.allOf(result.stored()).getFirst().links())
        .extracting(link ->
            link.a().gpu()
                + link.b().gpu()
                + " "
                + link.linkClass().name().replaceAll("PCIe .*", "PCIe"))
        .containsExactly("21 single NVLink", "20 PCIe", "10 NVLink");
  }

  @Test
  void aLinkWithWrongDataGetsNoFigures() {
    Runner.Result result =
        new Runner(folder)
            .experiment(
                MpiShim.line("flip")
                    + "device host; ranks 2; trials 3; links { op all_reduce; sizes 512, 1024 }")
            .expectExit(4);
    assertThat(result.out()).contains("Wrong data between ranks 0-1 (wrong data on rank 1");
    assertThat(LinkProfile.allOf(result.stored()).getFirst().links()).isEmpty();
  }

  @Test
  void aResumedRunRepeatsOnlyTheProfileThatLacksPairs() throws IOException {
    Runner runner = new Runner(folder);
    Runner.Result first =
        runner
            .experiment(
                "device host; ranks 2; trials 3; links { op pt2pt, broadcast; sizes 4.KiB }")
            .expectExit(0);
    Path file = first.runFolder().resolve("samples/links-00001.jsonl");
    Files.write(file, Files.readAllLines(file).subList(0, 1));

    runner.command("test.groovy", "--resume", first.runFolder().toString()).expectExit(0);
    // Noise may have added launches that recheck one direction.
    List<LinkProfile> profiles = LinkProfile.allOf(first.stored());
    assertThat(profiles).extracting(LinkProfile::label).containsExactly("pt2pt", "broadcast");
    assertThat(profiles.getFirst().launch()).isEqualTo(1);
    assertThat(file.resolveSibling("links-%05d.jsonl".formatted(profiles.getLast().launch())))
        .isNotEqualTo(file)
        .content()
        .hasLineCount(1);
  }

  @Test
  void oneRankHasNoLinks() {
    Runner.Result result = new Runner(folder).experiment("ranks 1; links { }").expectExit(2);
    assertThat(result.err()).contains("links needs two ranks or more");
    assertThat(result.runFolder()).doesNotExist();
  }
}
