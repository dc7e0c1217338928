package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Expectation;
import ringside.plan.Links;
import ringside.plan.Metric;
import ringside.plan.Settings;
import ringside.reports.SimulatedLinks.Figure;
import ringside.run.Port;
import ringside.run.StoredRun;

/** The verdicts on hosts, on networks whose faults are known. */
class HostsTest {
  @TempDir Path folder;

  /** The hosts that are not good, each with its verdict and direction. */
  private List<String> accused(StoredRun run) {
    Reports.write(run);
    return new TestRun(run.folder())
        .rows("hosts.csv").stream()
            .filter(row -> !row.get("verdict").equals("good"))
            .map(row ->
                (row.get("host") + " " + row.get("verdict") + " " + row.get("direction")).strip())
            .toList();
  }

  private static Expectation expect(Metric metric, Double atLeast) {
    return new Expectation(metric, atLeast, null, List.of(), "t:1");
  }

  private static int exitCode(StoredRun run) {
    return Reports.read(run).exitCode();
  }

  @ParameterizedTest
  @CsvSource({"14, 20, send", "20, 14, receive", "14, 14, both"})
  void aHostThatIsThirtyPercentSlowerIsNamedWithItsDirection(
      double sends, double receives, String direction) {
    SimulatedLinks network = new SimulatedLinks(folder, 4, 1);
    network.noise = 0.01;
    network.expectations.add(expect(Metric.NO_SLOW_LINKS, null));
    StoredRun run = network.run((from, to) -> from == 2 ? sends : to == 2 ? receives : 20);

    assertThat(accused(run)).containsExactly("node-c slow " + direction);
    assertThat(exitCode(run)).isEqualTo(1);
    Map<String, String> link = new TestRun(folder).rows("links.csv").get(1);
    assertThat(link).containsEntry("host_a", "node-a").containsEntry("host_b", "node-c");
    assertThat(Double.parseDouble(link.get("a_to_b_GBps")))
        .isCloseTo(receives, withinPercentage(5));
    assertThat(Double.parseDouble(link.get("b_to_a_GBps"))).isCloseTo(sends, withinPercentage(5));
  }

  @ParameterizedTest
  @CsvSource({"0.4, 14, 0", "0.2, 17, 0", "0.1, 17, 1"})
  void toleranceSetsTheLimit(double tolerance, double sends, int exitCode) {
    SimulatedLinks network = new SimulatedLinks(folder, 4, 1);
    network.noise = 0.005;
    network.words = Settings.NONE.with(Links.TOLERANCE, tolerance);
    network.expectations.add(expect(Metric.NO_BAD_HOSTS, null));

    assertThat(exitCode(network.run((from, _) -> from == 2 ? sends : 20))).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource({"4, 1, 2", "4, 4, 2", "8, 1, 4", "8, 1, 5"})
  void manySlowHostsAreNoClass(int hosts, int perHost, int slow) {
    Figure rate =
        (a, b) -> a / perHost == b / perHost ? 200 : Math.min(a, b) / perHost < slow ? 5 : 20;

    assertThat(accused(new SimulatedLinks(folder, hosts, perHost).run(rate)))
        .containsExactlyElementsOf(
            IntStream.range(0, slow)
                .mapToObj(at -> SimulatedLinks.host(at) + " slow both")
                .toList());
  }

  @ParameterizedTest
  @CsvSource({"4, 2, 3", "8, 4, 7", "64, 16, 8", "256, 32, 8", "256, 128, 8", "100, 25, 8"})
  void leavesAndTheirSpineAreHealthy(int hosts, int perLeaf, int peers) {
    SimulatedLinks network = new SimulatedLinks(folder, hosts, 1);
    network.words = Settings.NONE.with(Links.PEERS, peers);

    assertThat(accused(network.run((a, b) -> a / perLeaf == b / perLeaf ? 20 : 10))).isEmpty();
  }

  @Test
  void oneSlowCableCondemnsNeitherOfItsHosts() {
    assertThat(accused(new SimulatedLinks(folder, 5, 1).run((a, b) -> a + b == 1 ? 5 : 20)))
        .isEmpty();
  }

  @Test
  void aSuspectThatWasNotMeasuredAgainIsUntestedAndMissesTheGate() {
    SimulatedLinks network = new SimulatedLinks(folder, 4, 1);
    network.expectations.add(expect(Metric.NO_BAD_HOSTS, null));
    StoredRun run = network.run((a, b) -> a == 2 || b == 2 ? 5 : 20, null);

    assertThat(accused(run)).containsExactly("node-c untested");
    assertThat(exitCode(run)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 1", "3, 20", "4, 100"})
  void aThousandHostsAreJudgedInFortyRounds(long seed, int count) {
    Set<Integer> slow =
        new Random(seed).ints(0, 1024).distinct().limit(count).boxed().collect(Collectors.toSet());
    SimulatedLinks network = new SimulatedLinks(folder, 1024, 1);
    network.words = Settings.NONE.with(Links.PEERS, 8);

    assertThat(accused(network.run((from, _) -> slow.contains(from) ? 12 : 20)))
        .containsExactlyInAnyOrderElementsOf(
            slow.stream().map(at -> SimulatedLinks.host(at) + " slow send").toList());
    assertThat(network.rounds).isLessThanOrEqualTo(40);
  }

  @ParameterizedTest
  @CsvSource({
    "EFFICIENCY, 0.85, 47, 0",
    "EFFICIENCY, 0.85, 25, 1",
    "BANDWIDTH, 40, 47, 0",
    "BANDWIDTH, 40, 25, 1"
  })
  void anEvenlySlowRackHasNoBadHostButMissesItsNominalRate(
      Metric metric, double limit, double rate, int exitCode) {
    SimulatedLinks network = new SimulatedLinks(folder, 4, 1);
    network.noise = 0;
    network.portsOfHost = _ -> List.of(nic(50));
    network.expectations.add(expect(metric, limit));
    StoredRun run = network.run((_, _) -> rate);

    assertThat(accused(run)).isEmpty();
    assertThat(exitCode(run)).isEqualTo(exitCode);
    assertThat(new TestRun(folder).rows("links.csv").getFirst())
        .containsEntry("efficiency_percent", "" + (int) (2 * rate));
    assertThat(new TestRun(folder).read("verdict.json").contains("below_nominal"))
        .isEqualTo(exitCode == 1);
  }

  @Test
  void withoutANominalRateEfficiencyIsMissed() {
    SimulatedLinks network = new SimulatedLinks(folder, 2, 1);
    network.expectations.add(expect(Metric.EFFICIENCY, 0.01));

    assertThat(Reports.write(network.run((_, _) -> 20)))
        .anyMatch(line -> line.contains("give linkRate"));
  }

  @Test
  void aPortThatCameUpSlowerThanItsPeersIsNamed() {
    SimulatedLinks network = new SimulatedLinks(folder, 3, 1);
    network.portsOfHost = host -> List.of(nic(host == 1 ? 25 : 50));

    assertThat(Reports.write(network.run((_, _) -> 24)))
        .filteredOn(line -> line.startsWith("Slow port"))
        .singleElement()
        .asString()
        .contains("on node-b, mlx5_0 came up at 25.0 GB/s", "its peers have 50.0 GB/s");
  }

  // Between two hosts, an all_reduce of 1 MB must carry 1 MB each way: 20 µs at 400 Gbit/s.
  @Test
  void aCollectiveIsHeldAgainstWhatMustCrossTheNetwork() {
    TestRun run = new TestRun(folder);
    run.shared = Settings.NONE.with("link_rate", "400 Gbps");
    run.point(1, TestRun.settings(), 1_000_000, TestRun.around(40_000)).report();

    assertThat(run.rows("results.csv").getFirst()).containsEntry("efficiency_percent", "50");
  }

  private static Port nic(double rateGBps) {
    return new Port("mlx5_0", Port.Medium.RDMA, "", rateGBps, "");
  }
}
