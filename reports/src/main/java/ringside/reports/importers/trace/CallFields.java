package ringside.reports.importers.trace;

import static ringside.reports.importers.trace.CallShape.UNKNOWN;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one event says of a call. Text that it lacks is empty, and such a number is {@link
 * CallShape#UNKNOWN}.
 *
 * @param in elements
 * @param out elements
 * @param isUneven whether the split sizes differ
 * @param groupRanks as written: cut with {@code ...} where long
 * @param peer of a send or a receive, counted within the group
 */
record CallFields(
    String name,
    String dtype,
    long in,
    long out,
    boolean isUneven,
    String groupName,
    int groupSize,
    String groupRanks,
    int firstRank,
    int rankStride,
    int peer) {

  /** Of {@code record_param_comms}, or of a kernel that holds a copy. */
  static CallFields ofRecord(JsonNode args) {
    String name = args.path("Collective name").asText("");
    return new CallFields(
        name,
        args.path("dtype").asText(""),
        count(args.path("In msg nelems")),
        count(args.path("Out msg nelems")),
        differ(args.path("In split size")) || differ(args.path("Out split size")),
        args.path("Process Group Name").asText(args.path("Process Group ID").asText("")),
        small(args.path("Group size")),
        text(args.path("Process Group Ranks")),
        small(args.path("Global rank start")),
        small(args.path("Global rank stride")),
        small(args.path(name.equals("send") ? "Dst Rank" : "Src Rank")));
  }

  /** Of an annotation, whose inputs are the tensors that the rank gives. */
  static CallFields ofAnnotation(String name, JsonNode args) {
    List<String> types =
        args.path("Input type").valueStream().map(JsonNode::asText).distinct().toList();
    long[] counts = args.path("Input Dims").valueStream().mapToLong(CallFields::elements).toArray();
    long in = counts.length == 0 ? UNKNOWN : 0;
    for (long count : counts) {
      in = in == UNKNOWN || count == UNKNOWN ? UNKNOWN : in + count;
    }
    return ofSizes(name, String.join(" ", types), in, UNKNOWN);
  }

  /** Of an op such as {@code c10d::alltoall_base_}, which takes the output and then the input. */
  static CallFields ofBaseOp(JsonNode args) {
    JsonNode dims = args.path("Input Dims");
    return ofSizes(
        "",
        args.path("Input type").path(1).asText(""),
        elements(dims.path(1)),
        elements(dims.path(0)));
  }

  static CallFields ofSizes(String name, String dtype, long in, long out) {
    return new CallFields(name, dtype, in, out, false, "", UNKNOWN, "", UNKNOWN, UNKNOWN, UNKNOWN);
  }

  /** The entries of a list that is written as text. */
  static Stream<String> entries(String list) {
    return Stream.of(list.split("[\\[\\], ]+")).filter(entry -> !entry.isEmpty());
  }

  private static long elements(JsonNode dims) {
    double product = dims.isArray() ? 1 : Double.NaN;
    for (JsonNode length : dims) {
      product *= count(length) == UNKNOWN ? Double.NaN : length.asLong();
    }
    return product < 0x1p53 ? (long) product : UNKNOWN;
  }

  private static boolean differ(JsonNode splits) {
    return entries(text(splits)).filter(entry -> !entry.equals("...")).distinct().count() > 1;
  }

  private static String text(JsonNode list) {
    return list.isArray() ? list.toString() : list.asText("");
  }

  static long count(JsonNode number) {
    return number.isBigInteger() ? UNKNOWN : Math.max(UNKNOWN, number.asLong(UNKNOWN));
  }

  private static int small(JsonNode number) {
    long count = count(number);
    return count > Integer.MAX_VALUE ? UNKNOWN : (int) count;
  }
}
