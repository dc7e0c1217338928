package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.plan.Wiring;
import ringside.reports.SimulatedLinks.Figure;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.links.Mesh;
import ringside.run.StoredRun;

/** Classes, blame and the mesh, on machines whose faults are known. */
class LinksTest {
  @TempDir Path folder;

  private LinkProfile profile(int hosts, int perHost, Figure rate) {
    return LinkProfile.allOf(new SimulatedLinks(folder, hosts, perHost).run(rate)).getFirst();
  }

  private static List<String> blames(LinkProfile profile) {
    return profile.blames().stream()
        .map(
            blame -> (blame.isConfirmed() ? "" : "suspect ") + blame.kind() + " " + blame.subject())
        .toList();
  }

  private static boolean is(int a, int b, int low, int high) {
    return Math.min(a, b) == low && Math.max(a, b) == high;
  }

  /** The example of ColossalAI's AlphaBetaProfiler, with its ranks 4 and 5 as 2 and 3. */
  @Test
  void colossalAisExampleHasTwoClassesAndNoSlowLink() throws IOException {
    Map<Set<Integer>, List<Double>> published =
        Map.of(
            Set.of(0, 1), List.of(1.964e-5, 4.740e-12),
            Set.of(2, 3), List.of(1.868e-5, 4.752e-12),
            Set.of(0, 2), List.of(1.951e-5, 6.974e-11),
            Set.of(0, 3), List.of(2.294e-5, 7.130e-11),
            Set.of(1, 2), List.of(1.901e-5, 7.078e-11),
            Set.of(1, 3), List.of(1.981e-5, 6.929e-11));
    SimulatedLinks machine = new SimulatedLinks(folder, 1, 4);
    machine.noise = 0;
    machine.alphaNanos = (a, b) -> published.get(Set.of(a, b)).getFirst() * 1e9;
    StoredRun run = machine.run((a, b) -> 1e-9 / published.get(Set.of(a, b)).getLast());

    assertThat(Reports.write(run))
        .singleElement()
        .asString()
        .endsWith("None is slow for its class.");
    List<Map<String, String>> rows = new TestRun(folder).rows("links.csv");
    assertThat(rows)
        .extracting(row -> row.get("rank_a") + row.get("rank_b") + " " + row.get("class"))
        .containsExactly(
            "01 same host, tier 1",
            "02 same host, tier 2",
            "03 same host, tier 2",
            "12 same host, tier 2",
            "13 same host, tier 2",
            "23 same host, tier 1");
    assertThat(rows.getFirst())
        .containsAllEntriesOf(
            Map.of(
                "alpha_us",
                "19.64",
                "beta_ns_per_byte",
                "0.00474",
                "bandwidth_GBps",
                "210.97",
                "verdict",
                "ok"));
    assertThat(new TestRun(folder).rows("results.csv")).isEmpty();

    JsonNode json =
        new ObjectMapper().readTree(folder.resolve("links.json").toFile()).at("/profiles/0");
    assertThat(json.at("/mesh/ranks")).hasToString("[[0,1],[2,3]]");
    assertThat(json.at("/mesh/axes/0/beta_s_per_byte").asDouble()).isBetween(6.92e-11, 7.14e-11);
    assertThat(json.at("/mesh/axes/1/beta_s_per_byte").asDouble()).isBetween(4.73e-12, 4.76e-12);
    assertThat(json.at("/alpha_s/3/0").asDouble()).isCloseTo(2.294e-5, withinPercentage(0.01));
    assertThat(json.at("/beta_s_per_byte/1/1").isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"3, 1", "4, 1", "1, 4", "1, 8", "2, 2", "3, 2", "4, 8", "16, 4"})
  void oneLinkAtHalfItsRateIsNamedAndNothingElse(int hosts, int perHost) {
    int last = hosts * perHost - 1;
    LinkProfile profile =
        profile(
            hosts,
            perHost,
            (a, b) -> (a / perHost == b / perHost ? 200 : 23) * (is(a, b, 0, last) ? 0.5 : 1));
    assertThat(blames(profile))
        .containsExactly(
            "LINK rank 0 on node-a to rank " + last + " on node-" + (char) ('a' + hosts - 1));
    assertThat(profile.links()).filteredOn(link -> link.verdict() != Link.Verdict.OK).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 8, 2, 15",
    "1, 8, 4, 1.5",
    "2, 8, 4, 2",
    "16, 1, 4, 2",
    "16, 4, 32, 3",
    "1, 6, 3, 1.3"
  })
  void healthyTiersThatTheTopologyHidesHaveNoFinding(
      int hosts, int perHost, int island, double gain) {
    assertThat(blames(profile(hosts, perHost, (a, b) -> a / island == b / island ? 20 * gain : 20)))
        .isEmpty();
  }

  @Test
  void aLinkOfTheFastTierIsSlowThoughItBeatsTheOtherTier() {
    LinkProfile profile = profile(1, 8, (a, b) -> is(a, b, 2, 3) ? 100 : a / 2 == b / 2 ? 200 : 14);
    assertThat(blames(profile)).containsExactly("LINK rank 2 on node-a to rank 3 on node-a");
  }

  @Test
  void aLuckyLinkDoesNotMakeTheOthersSlow() {
    assertThat(blames(profile(1, 4, (a, b) -> is(a, b, 0, 1) ? 60 : 20))).isEmpty();
  }

  @Test
  void badLinksAllOverTheClusterAreNoTier() {
    LinkProfile profile = profile(24, 1, (a, b) -> a / 2 == b / 2 ? 10 : 20);
    assertThat(blames(profile)).hasSize(12).allMatch(blame -> blame.startsWith("LINK"));
  }

  @Test
  void aRankWithABadNicIsBlamedOnce() {
    SimulatedLinks machine = new SimulatedLinks(folder, 4, 4);
    machine.noise = 0;
    StoredRun run = machine.run((a, b) -> a / 4 == b / 4 ? 200 : a == 5 || b == 5 ? 4.1 : 23);
    assertThat(Reports.write(run))
        .startsWith("Exclude node-b. 3 hosts are good.")
        .filteredOn(sentence -> sentence.startsWith("Slow"))
        .containsExactly(
            "Slow rank: rank 5 on node-b reaches 4.10 GB/s on 12 links over the network, where its peers reach 23.0 GB/s.");
  }

  @ParameterizedTest
  @CsvSource({"3, 1", "4, 1", "3, 8", "4, 8"})
  void aHostIsBlamedOnceEvenIfItHasMostOfTheLinks(int hosts, int perHost) {
    Figure rate =
        (a, b) -> a / perHost == b / perHost ? 200 : a / perHost == 1 || b / perHost == 1 ? 11 : 23;
    assertThat(blames(profile(hosts, perHost, rate))).containsExactly("HOST node-b");
  }

  @Test
  void twoSlowRanksOfSixAreBothBlamed() {
    assertThat(blames(profile(1, 6, (a, b) -> Math.max(a, b) >= 4 ? 10 : 20)))
        .containsExactlyInAnyOrder("RANK rank 4 on node-a", "RANK rank 5 on node-a");
  }

  @ParameterizedTest
  @CsvSource({"3", "4"})
  void theCableBetweenTwoHostsIsOneLink(int hosts) {
    Figure rate = (a, b) -> a / 4 == b / 4 ? 200 : is(a / 4, b / 4, 0, 2) ? 11 : 23;
    assertThat(blames(profile(hosts, 4, rate))).containsExactly("LINK node-a to node-c");
  }

  @Test
  void aSlowRailIsBlamedOnceAndCrossingRailsIsNoFault() {
    SimulatedLinks machine = new SimulatedLinks(folder, 4, 4);
    Map<String, String> paths = Map.of("0", "NVLink", "1", "NVLink", "2", "NVLink", "3", "NVLink");
    machine.wiring = rank -> new Wiring("" + rank % 4, "mlx5_" + rank % 4, paths);
    Figure rate =
        (a, b) -> a / 4 == b / 4 ? 200 : a % 4 == 2 || b % 4 == 2 ? 8 : a % 4 == b % 4 ? 23 : 17;
    LinkProfile profile = LinkProfile.allOf(machine.run(rate)).getFirst();
    assertThat(blames(profile)).containsExactly("RAIL mlx5_2");
    assertThat(profile.classes())
        .extracting(tier -> tier.linkClass().name() + ": " + tier.links())
        .containsExactly("NVLink: 24", "network, same rail: 24", "network, across rails: 72");
  }

  @Test
  void theSlowDirectionIsNamed() {
    SimulatedLinks machine = new SimulatedLinks(folder, 4, 1);
    machine.noise = 0;
    assertThat(Reports.write(machine.run((a, b) -> a == 3 && b == 1 ? 12 : 24)).getFirst())
        .isEqualTo(
            "Slow link: rank 1 on node-b to rank 3 on node-d reaches 16.0 GB/s, where its peers reach 24.0 GB/s; it is slow only from rank 3 on node-d, at 12.0 GB/s.");
  }

  @Test
  void aSuspectIsClearedInALaunchWhereEverythingIsSlow() {
    StoredRun run =
        new SimulatedLinks(folder, 4, 1).run((a, b) -> is(a, b, 0, 1) ? 10 : 20, (_, _) -> 8);
    LinkProfile profile = LinkProfile.allOf(run).getFirst();
    assertThat(profile.blames()).isEmpty();
    assertThat(profile.links().getFirst().rechecked()).isTrue();
  }

  @Test
  void aSuspectIsConfirmedThoughAloneItBeatsTheCrowdedProfile() {
    Figure alone = (a, b) -> is(a, b, 0, 1) ? 12 : 24;
    StoredRun run = new SimulatedLinks(folder, 4, 1).run((a, b) -> alone.of(a, b) / 8, alone);
    assertThat(blames(LinkProfile.allOf(run).getFirst()))
        .containsExactly("LINK rank 0 on node-a to rank 1 on node-b");
  }

  @Test
  void clearedSuspectsSetTheirClassesFigure() {
    Figure luckyThree = (a, b) -> a == 3 || b == 3 ? 10 : 20;
    StoredRun run = new SimulatedLinks(folder, 4, 1).run(luckyThree, (_, _) -> 10);
    LinkProfile profile = LinkProfile.allOf(run).getFirst();
    assertThat(profile.blames()).isEmpty();
    assertThat(profile.classes().getFirst().linkClass().cost().bandwidthGBps()).isLessThan(15);
  }

  @Test
  void ranksThatWaitedForACpuPutTheFiguresInDoubt() {
    SimulatedLinks machine = new SimulatedLinks(folder, 4, 1);
    machine.cpuWaitShare = 0.6;
    assertThat(Reports.write(machine.run((_, _) -> 20)).getLast())
        .contains("waited for a CPU for up to 60%");
  }

  @Test
  void withoutARecheckNobodyIsBlamed() {
    StoredRun run = new SimulatedLinks(folder, 4, 1).run((a, b) -> is(a, b, 0, 1) ? 10 : 20, null);
    assertThat(Reports.write(run).getFirst())
        .startsWith("Suspect link: rank 0 on node-a to rank 1");
    assertThat(new TestRun(folder).rows("links.csv").getFirst())
        .containsEntry("verdict", "suspect");
  }

  @Test
  void theMeshHasTheFastIslandsAsRows() {
    Mesh mesh = Mesh.best(profile(1, 8, (a, b) -> a % 4 == b % 4 ? 200 : 14)).orElseThrow();
    assertThat(mesh.rows()).hasToString("[[0, 4], [1, 5], [2, 6], [3, 7]]");
  }

  @Test
  void theMeshKeepsASlowLinkOffItsAxes() {
    Mesh mesh = Mesh.best(profile(4, 1, (a, b) -> is(a, b, 0, 1) ? 10 : 20)).orElseThrow();
    assertThat(mesh.withinRows().bandwidthGBps()).isGreaterThan(18);
    assertThat(mesh.withinColumns().orElseThrow().bandwidthGBps()).isGreaterThan(18);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "to":[3,2]     | "to":[3]
          "to":[3,2]     | "to":[3,9]
          "launch":1     | "launch":7
          "op":"pt2pt"   | "op":"reduce"
          "sizes":[8,    | "sizes":[134217728,
          """)
  void damagedRoundsAreRefused(String sound, String damaged) throws IOException {
    StoredRun run = new SimulatedLinks(folder, 4, 1).run((_, _) -> 20);
    Path file = folder.resolve("samples/links-00001.jsonl");
    Files.writeString(file, Files.readString(file).replace(sound, damaged));
    assertThatThrownBy(() -> Reports.write(run))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("is damaged");
  }
}
