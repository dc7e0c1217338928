package ringside.dsl;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.Bytes;
import ringside.plan.Sizes;
import ringside.plan.Sizes.Ladder;

/** Reads what follows {@code sizes}. */
final class SizeArguments {
  static final String MAX = "max";

  private SizeArguments() {}

  static Sizes read(Arguments arguments) {
    arguments.allowOnly(Vocabulary.SIZES, List.of("from", "to", "factor", "step"));
    Map<String, @Nullable Object> named = arguments.named();
    List<@Nullable Object> values = GroovyValues.flatten(arguments.plain());
    ends(named).ifPresent(values::add);
    boolean paced = named.containsKey("factor") || named.containsKey("step");
    if (paced && values.stream().allMatch(value -> Span.of(value).isEmpty())) {
      throw new BadInput("factor: and step: need a range, as in: sizes 8.B..1.MiB, factor: 4");
    }
    List<Ladder> ladders = new ArrayList<>();
    for (Object value : values) {
      ladders.add(
          Span.of(value).map(span -> ladder(span, named)).orElseGet(() -> Ladder.of(size(value))));
    }
    if (ladders.isEmpty()) {
      throw Vocabulary.needsValue(Vocabulary.SIZES);
    }
    return new Sizes(ladders);
  }

  private static Optional<Span> ends(Map<String, @Nullable Object> named) {
    Object from = named.get("from");
    Object to = named.get("to");
    if (from != null && to != null) {
      return Optional.of(new Span(from, to));
    }
    if (named.containsKey("from") || named.containsKey("to")) {
      throw new BadInput("from: and to: go together, as in: sizes from: 8.B, to: max");
    }
    return Optional.empty();
  }

  private static Ladder ladder(Span span, Map<String, @Nullable Object> named) {
    long from = size(span.from());
    long to = size(span.to());
    if (from > to) {
      throw new BadInput("a range of sizes must run upwards; swap its ends");
    }
    if (named.containsKey("step")) {
      if (named.containsKey("factor")) {
        throw new BadValue("step", "give factor: or step:, not both");
      }
      long step = bytes(named.get("step"));
      return BadValue.blaming("step", () -> new Ladder(from, to, 1, step));
    }
    String factor = GroovyValues.text(named.getOrDefault("factor", 2));
    if (!factor.matches("\\d{1,9}")) {
      throw new BadValue(factor, "factor takes a whole number from 2, not " + factor);
    }
    return BadValue.blaming(factor, () -> new Ladder(from, to, Long.parseLong(factor), 0));
  }

  static long size(@Nullable Object value) {
    return GroovyValues.text(value).strip().equalsIgnoreCase(MAX) ? Sizes.MAX : bytes(value);
  }

  static long bytes(@Nullable Object value) {
    String text = GroovyValues.text(value);
    if (value instanceof BigInteger number && number.bitLength() < Short.SIZE) {
      throw new BadValue(text, new BadInput("to Groovy, " + text + "G is " + text, text + ".GiB"));
    }
    return BadValue.blaming(value, () -> Bytes.parse(text));
  }
}
