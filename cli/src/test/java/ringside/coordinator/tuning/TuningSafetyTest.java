package ringside.coordinator.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Op;
import ringside.reports.analysis.tuning.Candidate;

class TuningSafetyTest {
  @ParameterizedTest
  @CsvSource({
    "ALL_REDUCE, rabenseifner, 0, true, true",
    "ALL_REDUCE, ring, 0, false, true",
    "ALL_REDUCE, allgather_reduce, 0, false, true",
    "REDUCE, knomial, 0, false, true",
    "BROADCAST, knomial, 0, true, true",
    "BROADCAST, knomial, 16384, false, true",
    "BROADCAST, split_binary_tree, 0, false, true",
    "ALL_GATHER, direct-messaging, 0, false, true",
    "ALL_REDUCE, vendor_special, 0, false, false",
    "GATHER, vendor_special, 0, false, false"
  })
  void openMpiAlgorithmIsDeployableOnlyWhereVerified(
      Op op, String algorithm, long segmentBytes, boolean byDefault, boolean withAssumption) {
    OpenMpiSafety safety =
        OpenMpiSafety.classify(op, Candidate.ofOpenMpi(algorithm, 1, segmentBytes));

    assertThat(safety.findRejectionReason(false).isEmpty()).isEqualTo(byDefault);
    assertThat(safety.findRejectionReason(true).isEmpty()).isEqualTo(withAssumption);
  }

  @ParameterizedTest
  @CsvSource({
    "ALL_REDUCE, ring, 8, true",
    "ALL_REDUCE, ring, 9, false",
    "REDUCE_SCATTER, ring, 16, false",
    "ALL_REDUCE, tree, 72, true",
    "ALL_REDUCE, nvls, 72, true",
    "ALL_GATHER, ring, 72, true",
    "REDUCE, ring, 72, true"
  })
  void ncclRowKeepsTheFloat8PrecisionGuard(
      Op op, String algorithm, int rankCount, boolean expected) {
    Candidate candidate = Candidate.ofNccl(algorithm, "simple", 0);

    assertThat(NcclSafety.findRowRejectionReason(op, rankCount, candidate).isEmpty())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "ALL_REDUCE, tree, simple, true",
    "ALL_REDUCE, tree, ll, true",
    "ALL_REDUCE, tree, ll128, false",
    "ALL_REDUCE, ring, simple, false",
    "ALL_REDUCE, nvls, simple, false",
    "ALL_REDUCE, nvls_tree, simple, false",
    "ALL_REDUCE, collnet_direct, simple, false",
    "REDUCE_SCATTER, ring, ll, false",
    "ALL_GATHER, pat, simple, false",
    "ALL_GATHER, tree, simple, false",
    "ALL_GATHER, ring, ll, true"
  })
  void ncclVariablesForceOnlyWhatEveryCommunicatorCanRun(
      Op op, String algorithm, String protocol, boolean expected) {
    assertThat(NcclSafety.canForceByVariables(op, Candidate.ofNccl(algorithm, protocol, 0)))
        .isEqualTo(expected);
  }

  // The formats are those of NCCL's init.cc and enqueue.cc.
  @Test
  void ncclLogGivesNodeCountAndLargestCall(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("a-1.log"),
        """
        a:1:1 [0] NCCL INFO comm 0x5 rank 0 nRanks 72 nNodes 1 localRanks 72 localRank 0 MNNVL 1
        a:1:1 [0] NCCL INFO comm 0x6 rank 0 nRanks 8 nNodes 1 localRanks 8 localRank 0 MNNVL 0
        a:1:1 [0] NCCL INFO AllReduce: 4096 Bytes -> Algo NVLS_TREE proto SIMPLE channel{Lo..Hi}={2..17}
        a:1:1 [0] NCCL INFO AllReduce: 8 Bytes -> Algo RING proto LL channel{Lo..Hi}={0..0}
        """);
    Files.writeString(
        directory.resolve("b-1.log"),
        "b:1:1 [0] NCCL INFO comm 0x7 rank 0 nRanks 8 nNodes 2 localRanks 4 localRank 0 MNNVL 0\n");

    NcclTuningLog log = NcclTuningLog.read(directory);

    assertThat(log.findNodeCount(72)).hasValue(1);
    assertThat(log.findNodeCount(8)).as("groups of different shapes").isEmpty();
    assertThat(log.findLargestCall().orElseThrow().channelCount()).isEqualTo(16);
    assertThat(log.containsChoice(Candidate.ofNccl("nvls_tree", "simple", 0))).isTrue();
    assertThat(log.containsChoice(Candidate.ofNccl("ring", "ll128", 0))).isFalse();
  }
}
