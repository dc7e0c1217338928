package ringside.reports.render.export;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import ringside.plan.Op;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Rule;

/** The rules file of Open MPI's {@code tuned} component: classic up to 5.0, and JSON from 6 on. */
public final class OpenMpiRules {
  public static final String FILE = "openmpi.rules";

  /** A rule states its fan-out, where a forced algorithm has this one by default. */
  public static final int FAN_OUT = 4;

  /** This version applies each block of the classic format to the rank counts below it. */
  private static final int FIRST_JSON_VERSION = 6;

  /** A collective's number in the file, and its name in variables. */
  public record Collective(int id, String name) {}

  public static final Map<Op, Collective> COLLECTIVES =
      Map.of(
          Op.ALL_GATHER, new Collective(0, "allgather"),
          Op.ALL_REDUCE, new Collective(2, "allreduce"),
          Op.ALL_TO_ALL, new Collective(3, "alltoall"),
          Op.BARRIER, new Collective(6, "barrier"),
          Op.BROADCAST, new Collective(7, "bcast"),
          Op.GATHER, new Collective(9, "gather"),
          Op.REDUCE, new Collective(11, "reduce"),
          Op.REDUCE_SCATTER, new Collective(13, "reduce_scatter_block"),
          Op.SCATTER, new Collective(15, "scatter"));

  private OpenMpiRules() {}

  public static Collective of(Op op) {
    return Objects.requireNonNull(COLLECTIVES.get(op));
  }

  public static String format(List<Rule> rules, int majorVersion) {
    return majorVersion >= FIRST_JSON_VERSION
        ? formatJson(rules)
        : formatClassic(rules, OpenMpiRules::fenced);
  }

  /**
   * A file that can name an invalid algorithm, which the JSON reader would drop. For that, version
   * 6 gets the classic format with one block, which it applies to every rank count.
   */
  public static String formatProbe(List<Rule> rules, int majorVersion) {
    return majorVersion >= FIRST_JSON_VERSION
        ? formatClassic(rules, opRules -> Map.of(1, opRules))
        : format(rules, majorVersion);
  }

  private static Map<Op, List<Rule>> groupByOp(List<Rule> rules) {
    Map<Op, List<Rule>> byOp = new TreeMap<>(Comparator.comparingInt(op -> of(op).id));
    byOp.putAll(rules.stream().collect(groupingBy(rule -> rule.target().op())));
    return byOp;
  }

  private static Map<Integer, List<Rule>> groupByRankCount(List<Rule> rules) {
    return new TreeMap<>(rules.stream().collect(groupingBy(rule -> rule.target().ranks())));
  }

  private static String formatJson(List<Rule> rules) {
    ObjectNode root =
        JsonNodeFactory.instance.objectNode().put("rule_file_version", 3).put("module", "tuned");
    ObjectNode collectives = root.putObject("collectives");
    groupByOp(rules)
        .forEach((op, opRules) -> {
          ArrayNode blocks = collectives.putArray(of(op).name);
          groupByRankCount(opRules)
              .forEach((rankCount, blockRules) -> addJsonBlock(blocks, rankCount, blockRules));
        });
    return root.toPrettyString() + "\n";
  }

  private static void addJsonBlock(ArrayNode blocks, int rankCount, List<Rule> rules) {
    ArrayNode entries =
        blocks
            .addObject()
            .put("comm_size_min", rankCount)
            .put("comm_size_max", rankCount)
            .putArray("rules");
    for (Rule rule : rules) {
      entries
          .addObject()
          .put("msg_size_min", rule.fromBytes())
          .put("msg_size_max", rule.toBytes())
          .put("alg", rule.candidate().algorithm())
          .put("faninout", FAN_OUT)
          .put("seg_size", rule.candidate().segmentBytes());
    }
  }

  private static String formatClassic(
      List<Rule> rules, Function<List<Rule>, Map<Integer, List<Rule>>> toBlocks) {
    Map<Op, List<Rule>> byOp = groupByOp(rules);
    StringBuilder text = new StringBuilder(line(byOp.size(), "collectives"));
    byOp.forEach((op, own) -> {
      Map<Integer, List<Rule>> blocks = toBlocks.apply(own);
      text.append(line(of(op).id, of(op).name)).append(line(blocks.size(), "communicator sizes"));
      blocks.forEach((ranks, block) -> text.append(block(ranks, block)));
    });
    return text.toString();
  }

  // A block holds from its size up, and the first also below it.
  private static Map<Integer, List<Rule>> fenced(List<Rule> rules) {
    Map<Integer, List<Rule>> blocks = groupByRankCount(rules);
    List.copyOf(blocks.keySet()).forEach(ranks -> blocks.putIfAbsent(ranks + 1, List.of()));
    blocks.putIfAbsent(1, List.of());
    return blocks;
  }

  private static String block(int ranks, List<Rule> rules) {
    Map<Long, Candidate> starts = Rule.starts(rules);
    StringBuilder text = new StringBuilder(line(ranks, "from this many ranks"));
    text.append(line(starts.size(), "rules: from bytes, algorithm, fan-out, segment bytes"));
    starts.forEach((from, one) ->
        text.append(
            line(
                from
                    + " "
                    + one.number()
                    + " "
                    + (one.isDefault() ? 0 : FAN_OUT)
                    + " "
                    + one.segmentBytes(),
                one.name())));
    return text.toString();
  }

  private static String line(Object figures, String comment) {
    return "%-24s # %s\n".formatted(figures, comment);
  }
}
