package ringside.reports.render.export;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import ringside.plan.Bytes;
import ringside.plan.DType;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.reports.analysis.trace.Burst;
import ringside.reports.analysis.trace.Burst.GroupCall;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.text.Figures;

/** Writes bursts as the body of a {@code step}. No text of a trace gets into these lines. */
record ReplayLines(int ranks) {
  static final String INDENT = "    ";

  /** Bursts that repeat get their mean compute. */
  List<String> of(List<Burst> bursts) {
    List<String> lines = new ArrayList<>();
    for (Recurrence run : Recurrence.allOf(bursts.stream().map(Burst::lanes).toList())) {
      lines.addAll(repeated(run, at -> burst(mean(bursts, at, run))));
    }
    return lines;
  }

  private static Burst mean(List<Burst> bursts, int first, Recurrence run) {
    List<Burst> copies =
        IntStream.range(0, run.times())
            .mapToObj(n -> bursts.get(first + n * run.period()))
            .toList();
    return new Burst(
        copies.stream().mapToDouble(Burst::beforeMicros).sum() / run.times(),
        copies.stream().mapToDouble(Burst::besideMicros).sum() / run.times(),
        copies.getFirst().lanes());
  }

  private List<String> burst(Burst burst) {
    List<String> lines = new ArrayList<>(compute(burst.beforeMicros()));
    List<String> lanes = new ArrayList<>(compute(burst.besideMicros()));
    if (lanes.isEmpty() && burst.lanes().size() == 1) {
      lines.addAll(calls(burst.lanes().getFirst()));
    } else if (!burst.lanes().isEmpty()) {
      for (List<GroupCall> lane : burst.lanes()) {
        lanes.addAll(
            Recurrence.allOf(lane).size() == 1 ? calls(lane) : block("sequence", calls(lane)));
      }
      lines.addAll(block("overlap", lanes));
    }
    return lines;
  }

  private List<String> calls(List<GroupCall> calls) {
    return Recurrence.allOf(calls).stream()
        .flatMap(run -> repeated(run, at -> List.of(call(calls.get(at)))).stream())
        .toList();
  }

  private static List<String> repeated(Recurrence run, IntFunction<List<String>> item) {
    List<String> body =
        IntStream.range(run.from(), run.from() + run.period())
            .mapToObj(item)
            .flatMap(List::stream)
            .toList();
    return run.times() == 1 ? body : block("repeat(" + run.times() + ")", body);
  }

  private static List<String> block(String word, List<String> body) {
    if (body.size() == 1) {
      return List.of(word + " { " + body.getFirst() + " }");
    }
    List<String> lines = new ArrayList<>(List.of(word + " {"));
    body.forEach(line -> lines.add(INDENT + line));
    lines.add("}");
    return lines;
  }

  private static List<String> compute(double micros) {
    if (micros < 1) {
      return List.of();
    }
    String amount = Figures.number(micros < 1000 ? micros : micros / 1000);
    return List.of(
        "compute "
            + new BigDecimal(amount).stripTrailingZeros().toPlainString()
            + (micros < 1000 ? ".us" : ".ms"));
  }

  private String call(GroupCall call) {
    CallShape shape = call.shape();
    List<String> arguments = new ArrayList<>();
    if (shape.bytes() > 0) {
      // A share is at least one element.
      long least =
          (long) shape.dtype().orElseThrow().bytes()
              * shape.op().orElseThrow().blocks(shape.groupSize());
      arguments.add(size(Math.max(shape.bytes(), least)));
    }
    shape
        .dtype()
        .filter(dtype -> dtype != DType.FLOAT32)
        .ifPresent(dtype -> arguments.add("dtype: " + Names.of(dtype)));
    if (call.members().size() < ranks) {
      arguments.add("groups: " + groups(call.members().stream().sorted().toList()));
    }
    // pt2pt would go there and back, where a send goes one way.
    String op = shape.is(Op.PT2PT) ? Names.of(Op.SENDRECV) : shape.name();
    return op + (arguments.isEmpty() ? "()" : " " + String.join(", ", arguments));
  }

  private static String size(long bytes) {
    if (bytes % Bytes.MIB == 0) {
      return bytes / Bytes.MIB + ".MiB";
    }
    return bytes % Bytes.KIB == 0 ? bytes / Bytes.KIB + ".KiB" : bytes + ".B";
  }

  /** A group that fits a regular division stands for all of that division's groups. */
  private String groups(List<Integer> members) {
    int size = members.size();
    int stride = members.get(1) - members.getFirst();
    boolean isRegular =
        ranks % size == 0
            && IntStream.range(0, size)
                .allMatch(at -> members.get(at) == members.getFirst() + at * stride);
    if (isRegular && stride == 1 && members.getFirst() % size == 0) {
      return "[blocks: " + size + "]";
    }
    if (isRegular && stride * size == ranks) {
      return "[stride: " + stride + "]";
    }
    return members.stream().map(String::valueOf).collect(joining(", ", "[[", "]]"));
  }
}
