package ringside.reports.importers;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;

/** Other tools' names for our ops and dtypes. */
final class ToolNames {
  /** The note of a point-to-point time that is not half a round trip. */
  static final String STREAM = "time per message of a one-way stream";

  private static final Map<String, String> TYPES =
      Map.of(
          "char", "int8",
          "byte", "uint8",
          "f8e4m3", "float8_e4m3",
          "f8e5m2", "float8_e5m2",
          "fp8_e4m3", "float8_e4m3",
          "fp8_e5m2", "float8_e5m2");

  private ToolNames() {}

  static Optional<Op> op(String name) {
    String folded = Names.fold(name).replace("bcast", "broadcast");
    return Stream.of(Op.values())
        .filter(op -> op != Op.STEP)
        .filter(op -> Names.fold(op.name()).equals(folded))
        .findAny();
  }

  static Settings withType(Settings settings, String name, int line) {
    String lower = name.toLowerCase(Locale.ROOT);
    try {
      return settings.with(Words.DTYPE, Words.DTYPE.parse(TYPES.getOrDefault(lower, lower)));
    } catch (BadInput _) {
      throw new BadLine(line, "Ringside has no dtype like '" + name + "'");
    }
  }
}
