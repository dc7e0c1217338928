package ringside.reports.importers.trace;

import static ringside.reports.importers.trace.CallShape.UNKNOWN;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Op;

/** Finds the group of each of one rank's calls. */
final class GroupTable {
  /** Lets all the ranks of a job share one copy of each list. */
  static final class MemberLists {
    private final Map<List<Integer>, List<Integer>> distinct = new HashMap<>();

    private long memberCount;

    private List<Integer> shared(List<Integer> members, String file) {
      List<Integer> known = distinct.putIfAbsent(members, members);
      if (known != null) {
        return known;
      }
      memberCount += members.size();
      TraceLimit.GROUP_MEMBERS.checkCount(memberCount, file);
      return members;
    }
  }

  private final TraceHeader header;
  private final JsonNode configs;
  private final MemberLists lists;
  private final List<Integer> world;
  private final Map<CallFields, ProcessGroup> known = new HashMap<>();
  private boolean assumedWorld;

  /** {@code configs} is the file's {@code pg_config}. */
  GroupTable(TraceHeader header, JsonNode configs, MemberLists lists) {
    this.header = header;
    this.configs = configs;
    this.lists = lists;
    this.world =
        lists.shared(IntStream.range(0, header.worldSize()).boxed().toList(), header.file());
  }

  boolean assumedWorld() {
    return assumedWorld;
  }

  ProcessGroup of(CallFields fields) {
    return known.computeIfAbsent(fields, this::find);
  }

  private ProcessGroup find(CallFields fields) {
    Op op = TorchNames.op(fields.name()).orElse(null);
    int size = size(fields, op);
    List<Integer> members = members(fields, size);
    if (op != Op.PT2PT) {
      return new ProcessGroup(fields.groupName(), size, lists.shared(members, header.file()));
    }
    if (fields.peer() == UNKNOWN || fields.peer() >= members.size()) {
      return new ProcessGroup(fields.groupName(), 2, List.of());
    }
    List<Integer> pair = List.of(header.rank(), members.get(fields.peer()));
    return new ProcessGroup(
        fields.groupName(), 2, List.copyOf(fields.name().equals("send") ? pair : pair.reversed()));
  }

  private int size(CallFields fields, @Nullable Op op) {
    if (fields.groupSize() > 0) {
      return fields.groupSize() <= world.size() ? fields.groupSize() : UNKNOWN;
    }
    long share = Math.min(fields.in(), fields.out());
    long all = Math.max(fields.in(), fields.out());
    if ((op == Op.ALL_GATHER || op == Op.REDUCE_SCATTER) && share > 0 && all % share == 0) {
      return all / share <= world.size() ? (int) (all / share) : UNKNOWN;
    }
    List<Integer> named = configured(fields.groupName());
    if (!named.isEmpty()) {
      return named.size();
    }
    assumedWorld |= configs.isEmpty() && op != Op.PT2PT;
    return configs
            .valueStream()
            .allMatch(it -> it.path("pg_size").asInt(world.size()) == world.size())
        ? world.size()
        : UNKNOWN;
  }

  private List<Integer> members(CallFields fields, int size) {
    List<Integer> strided =
        fields.firstRank() == UNKNOWN || fields.rankStride() <= 0
            ? List.of()
            : IntStream.range(0, size)
                .mapToObj(at -> fields.firstRank() + at * fields.rankStride())
                .toList();
    return Stream.of(ranksIn(fields.groupRanks()), configured(fields.groupName()), strided, world)
        .filter(ranks -> ranks.size() == size && ranks.contains(header.rank()))
        .filter(ranks -> ranks.stream().allMatch(rank -> rank >= 0 && rank < world.size()))
        .findFirst()
        .orElse(List.of());
  }

  private List<Integer> configured(String name) {
    return configs
        .valueStream()
        .filter(config -> !name.isEmpty() && config.path("pg_name").asText().equals(name))
        .map(config -> config.path("ranks").valueStream().map(JsonNode::asInt).toList())
        .findFirst()
        .orElse(List.of());
  }

  /** None of a list that is cut. */
  private static List<Integer> ranksIn(String list) {
    return CallFields.entries(list).allMatch(entry -> entry.matches("\\d{1,9}"))
        ? CallFields.entries(list).map(Integer::valueOf).toList()
        : List.of();
  }
}
