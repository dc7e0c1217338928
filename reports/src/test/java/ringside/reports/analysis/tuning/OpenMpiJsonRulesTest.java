package ringside.reports.analysis.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import ringside.plan.Op;
import ringside.reports.render.export.OpenMpiRules;

/** The keys and their meaning are those of {@code coll_tuned_dynamic_file.c} in Open MPI 6.0. */
class OpenMpiJsonRulesTest {
  private static Rule createRule(Op op, int rankCount, long from, long to, Candidate candidate) {
    return new Rule(new Target(op, rankCount, 1), from, to, candidate);
  }

  @Test
  void version6GetsJsonWithInclusiveBoundsOnRankCountAndSize() throws IOException {
    Candidate butterfly = Candidate.ofOpenMpi("butterfly", 4, 0);
    List<Rule> rules =
        List.of(
            createRule(Op.REDUCE_SCATTER, 8, 1L << 32, 1L << 33, butterfly),
            createRule(Op.BROADCAST, 4, 8, 1023, Candidate.ofOpenMpi("basic_linear", 1, 0)),
            createRule(Op.BROADCAST, 4, 1024, 65536, Candidate.ofOpenMpi("chain", 2, 16384)),
            createRule(Op.REDUCE_SCATTER, 3, 12, 12, butterfly));
    ObjectMapper mapper = new ObjectMapper();
    JsonNode expected =
        mapper.readTree(
            """
            {"rule_file_version": 3, "module": "tuned", "collectives": {
              "bcast": [{"comm_size_min": 4, "comm_size_max": 4, "rules": [
                {"msg_size_min": 8, "msg_size_max": 1023, "alg": "basic_linear", "faninout": 4, "seg_size": 0},
                {"msg_size_min": 1024, "msg_size_max": 65536, "alg": "chain", "faninout": 4, "seg_size": 16384}]}],
              "reduce_scatter_block": [
                {"comm_size_min": 3, "comm_size_max": 3, "rules": [
                  {"msg_size_min": 12, "msg_size_max": 12, "alg": "butterfly", "faninout": 4, "seg_size": 0}]},
                {"comm_size_min": 8, "comm_size_max": 8, "rules": [
                  {"msg_size_min": 4294967296, "msg_size_max": 8589934592, "alg": "butterfly", "faninout": 4, "seg_size": 0}]}]}}
            """);

    assertThat(mapper.readTree(OpenMpiRules.format(rules, 6))).isEqualTo(expected);
    assertThat(OpenMpiRules.format(rules, 5)).startsWith("2 ");
  }

  // Version 6 applies a lone classic block to every rank count, and does not validate its
  // algorithm.
  @Test
  void version6ProbeIsOneClassicBlock() {
    Rule marker = createRule(Op.ALL_REDUCE, 4, 1000, 1000, Candidate.ofOpenMpi("none", 99, 0));

    assertThat(OpenMpiRules.formatProbe(List.of(marker), 6).replaceAll("#.*", ""))
        .isEqualToNormalizingWhitespace("1  2 1  1 3  0 0 0 0  1000 99 4 0  1001 0 0 0");
  }
}
