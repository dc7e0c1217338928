package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.plan.Expectation;
import ringside.plan.Metric;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.plan.Wiring;
import ringside.reports.analysis.links.LinkProfile;
import ringside.run.GpuInfo;
import ringside.run.Port;
import ringside.run.RunInfo;
import ringside.run.RunWriter;
import ringside.run.Slice;
import ringside.run.StoredRun;

/** What a measured host needs in order to be good: a complete test, a comparison, and no fault. */
class MeasuredHostVerdictsTest {
  private static final Expectation NO_BAD_HOSTS =
      new Expectation(Metric.NO_BAD_HOSTS, null, null, List.of(), "t:1");

  @TempDir Path directory;

  private SimulatedLinks createNetwork(int hostCount, int ranksPerHost) {
    SimulatedLinks network = new SimulatedLinks(directory, hostCount, ranksPerHost);
    network.expectations.add(NO_BAD_HOSTS);
    return network;
  }

  /** Also asserts that {@code no_bad_hosts} is met only if every host is good. */
  private static void assertVerdicts(StoredRun run, String expected) {
    Conclusion conclusion = Reports.read(run);
    assertThat(conclusion.hosts())
        .extracting(host -> Names.of(host.health()))
        .containsExactly(expected.strip().split(" "));
    assertThat(conclusion.exitCode() == 0).isEqualTo(expected.replace("good", "").isBlank());
  }

  private static GpuInfo createGpu(String model, String... throttleReasons) {
    return new GpuInfo(0, model, "", "", 0, "", 0, 0, 0, List.of(throttleReasons), null);
  }

  @Test
  void collectivesWithoutComparisonClearNoHost() {
    TestRun run = new TestRun(directory);
    run.expectations.add(NO_BAD_HOSTS);
    run.curve(1, TestRun.settings(), size -> 1000 + size);

    assertVerdicts(StoredRun.open(run.complete()), "untested untested");
  }

  @ParameterizedTest
  @CsvSource({"0, untested untested", "25, good good", "50, untested untested"})
  void twoHostsNeedNominalRate(double nicGBps, String expected) {
    SimulatedLinks network = createNetwork(2, 1);
    network.noise = 0;
    network.portsOfHost = _ -> List.of(new Port("mlx5_0", Port.Medium.RDMA, "", nicGBps, ""));

    assertVerdicts(network.run((_, _) -> 23), expected);
  }

  @ParameterizedTest
  @CsvSource({"47, good", "25, untested"})
  void peersThatAllMissRequestedLinkRateAreNotGood(double rateGBps, String expected) {
    SimulatedLinks network = createNetwork(4, 1);
    network.shared = Settings.NONE.with("link_rate", "400 Gbps");

    assertVerdicts(network.run((_, _) -> rateGBps), (expected + " ").repeat(4));
  }

  @ParameterizedTest
  @CsvSource({"6, 2", "16, 2", "16, 3", "32, 5"})
  void fewFastHostsAreReferenceOfSlowMajority(int hostCount, int fastCount) {
    assertVerdicts(
        createNetwork(hostCount, 1).run((a, b) -> Math.max(a, b) < fastCount ? 20 : 10),
        "good ".repeat(fastCount) + "slow ".repeat(hostCount - fastCount));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 6, 16})
  void loneFastLinkThatRecheckRefutesIsNoReference(int hostCount) {
    StoredRun run = createNetwork(hostCount, 1).run((a, b) -> a + b == 1 ? 19 : 12, (_, _) -> 12);

    assertVerdicts(run, "good ".repeat(hostCount));
  }

  @ParameterizedTest
  @CsvSource({"450, good good good good", "425, good degraded good good"})
  void gpuWithFewerLinksThanItsPeersDegradesItsHost(double rateGBps, String expected) {
    SimulatedLinks network = createNetwork(4, 1);
    network.gpuOfRank = _ -> createGpu("H100");
    network.portsOfHost =
        host ->
            List.of(
                new Port("0000:3b:00.0", Port.Medium.GPU_LINK, "", host == 1 ? rateGBps : 450, ""));

    assertVerdicts(network.run((_, _) -> 23), expected);
  }

  @Test
  void storedRunWithStrayReadingHasSixGoodHosts() throws Exception {
    Path archive = Path.of(System.getProperty("ringside.shared"), "cases", "stray-reading.tar.xz");
    assumeTrue(Files.exists(archive) || System.getenv("CI") != null, "no shared directory");
    Process tar =
        new ProcessBuilder("tar", "-xf", archive.toString(), "-C", directory.toString()).start();
    assertThat(tar.waitFor()).isZero();
    StoredRun run = StoredRun.open(directory.resolve("stray-reading"));

    assertVerdicts(run, "good ".repeat(6));
    assertThat(LinkProfile.allOf(run).getFirst().classes())
        .singleElement()
        .satisfies(
            tier -> assertThat(tier.linkClass().cost().bandwidthGBps()).isBetween(0.011, 0.013));
  }

  @ParameterizedTest
  @CsvSource({"20, good", "10, slow"})
  void hostIsComparedWithItsOwnGpuModel(double firstHostGBps, String expected) {
    SimulatedLinks network = createNetwork(8, 1);
    network.gpuOfRank = rank -> createGpu(rank < 5 ? "H100" : "A100");

    assertVerdicts(
        network.run((a, b) -> Math.max(a, b) >= 5 ? 10 : Math.min(a, b) == 0 ? firstHostGBps : 20),
        expected + " good".repeat(7));
  }

  @Test
  void equallyFastGpuModelsOnTwoLeavesAreHealthy() {
    SimulatedLinks network = createNetwork(8, 1);
    network.gpuOfRank = rank -> createGpu(rank < 5 ? "H100" : "H200");

    assertVerdicts(network.run((a, b) -> a / 4 == b / 4 ? 20 : 10), "good ".repeat(8));
  }

  @Test
  void nvLinkDomainIsSeparatePath() {
    SimulatedLinks network = createNetwork(6, 1);
    network.gpuOfRank = _ -> createGpu("GB200");
    network.portsOfHost =
        host ->
            List.of(
                new Port("gpu", Port.Medium.GPU_LINK, "", 900, "", host < 3 ? "x" : null, null));

    assertVerdicts(network.run((a, b) -> Math.max(a, b) < 3 ? 700 : 45), "good ".repeat(6));
  }

  @Test
  void hostWithFewerGpusIsDegraded() {
    SimulatedLinks network = createNetwork(3, 1);
    network.wiring =
        rank ->
            new Wiring(
                "0", "", rank == 1 ? Map.of("1", "NVLink") : Map.of("1", "NVLink", "2", "NVLink"));

    assertVerdicts(network.run((_, _) -> 20), "good degraded good");
  }

  @ParameterizedTest
  @CsvSource({"power cap, good", "overheating, degraded"})
  void onlyHardwareThrottlingDegradesHost(String reason, String expected) {
    SimulatedLinks network = createNetwork(3, 1);
    network.gpuOfRank = rank -> rank == 0 ? createGpu("H100", reason) : createGpu("H100");

    assertVerdicts(network.run((_, _) -> 20), expected + " good good");
  }

  @Test
  void slowRailClearsNoHost() {
    SimulatedLinks network = createNetwork(3, 4);
    network.wiring = rank -> new Wiring("" + rank % 4, "mlx5_" + rank % 4, Map.of());

    assertVerdicts(
        network.run((a, b) -> a / 4 == b / 4 ? 200 : a % 4 == 2 || b % 4 == 2 ? 8 : 23),
        "untested ".repeat(3));
  }

  /** Two equally fast hosts in a burn-in of 25 s, of which {@code seconds} are stored. */
  private StoredRun storeBurnIn(int seconds, Slice.Incident... incidents) {
    TestRun run = new TestRun(directory);
    run.shared = Settings.NONE.with("duration", "25 s");
    run.expectations.add(NO_BAD_HOSTS);
    Settings series = TestRun.settings("groups", "per_host");
    RunWriter writer =
        run.group(series, 1024, 0, List.of(0, 1), 5000)
            .group(series, 1024, 1, List.of(2, 3), 5000)
            .store();
    if (seconds > 0) {
      double[][] nanos = {{5000}, {5000}};
      writer.append(
          new Slice(
              1,
              run.name,
              series,
              List.of(1024L),
              0,
              seconds * 1000L,
              9,
              nanos,
              List.of(incidents)));
    }
    writer.finish(RunInfo.Status.COMPLETE, null);
    return StoredRun.open(directory);
  }

  @ParameterizedTest
  @CsvSource({
    "PAUSE, node-b, rank 3, good degraded",
    "STALL, node-a node-b, all_reduce, untested untested",
    "THROTTLING, node-a, GPU 1: heat, degraded good",
    "THROTTLING, node-a, GPU 1: power cap, good good"
  })
  void burnInIncidentDecidesVerdict(
      Slice.Happening kind, String hosts, String detail, String expected) {
    assertVerdicts(
        storeBurnIn(25, new Slice.Incident(kind, 9000, List.of(hosts.split(" ")), 2, detail)),
        expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4})
  void shortBurnInFailsRun(int seconds) {
    StoredRun run = storeBurnIn(seconds);

    assertVerdicts(run, "untested untested");
    assertThat(Reports.read(run).exitCode()).isEqualTo(3);
    assertThat(Reports.write(run))
        .anyMatch(line -> line.contains("ran for " + seconds + " s of the 25 s requested"));
  }
}
