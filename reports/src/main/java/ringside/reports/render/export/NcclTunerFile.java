package ringside.reports.render.export;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ringside.plan.Op;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;

/**
 * The file of NVIDIA's example tuner plug-in, whose first matching row wins. It holds only measured
 * rules: a row forces its choice on every dtype, so none can stand for NCCL's default.
 */
public final class NcclTunerFile {
  public static final String FILE = "nccl_tuner.conf";

  /** Without this edit, the plug-in limits every call that matches no row to one channel. */
  public static final String PLUGIN_PATCH_COMMAND = "sed -i '/nChannels = 1;/d' plugin.c";

  /** The ops that NCCL has algorithms for, as the plug-in and NCCL_ALGO name them. */
  public static final Map<Op, String> COLLECTIVES =
      Collections.unmodifiableMap(
          new EnumMap<>(
              Map.of(
                  Op.ALL_REDUCE, "allreduce",
                  Op.ALL_GATHER, "allgather",
                  Op.REDUCE_SCATTER, "reducescatter",
                  Op.BROADCAST, "broadcast",
                  Op.REDUCE, "reduce")));

  private static final int ANY_NODE_COUNT = -1;

  private NcclTunerFile() {}

  /** {@code nodeCounts} are NCCL's own; the rules of a target without one match any. */
  public static String format(List<Rule> rules, Map<Target, Integer> nodeCounts) {
    String header =
        """
        # For NCCL's example tuner plug-in, built after: %s
        # collective,min_bytes,max_bytes,algorithm,protocol,channels,nodes,ranks
        """
            .formatted(PLUGIN_PATCH_COMMAND);
    return rules.stream()
        .map(rule -> formatRow(rule, nodeCounts.getOrDefault(rule.target(), ANY_NODE_COUNT)))
        .collect(joining("", header, ""));
  }

  private static String formatRow(Rule rule, int nodeCount) {
    Candidate choice = rule.candidate();
    return Stream.of(
            COLLECTIVES.get(rule.target().op()),
            rule.fromBytes(),
            rule.toBytes(),
            choice.algorithm(),
            choice.protocol(),
            choice.channels(),
            nodeCount,
            rule.target().ranks())
        .map(String::valueOf)
        .collect(joining(",", "", "\n"));
  }
}
