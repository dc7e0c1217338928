package ringside.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a tuning adds to a series' settings. No script can set these. */
public final class TuningColumns {
  public static final String ROUND = "tuning.round";
  public static final String CANDIDATE = "tuning.candidate";

  /** Where it stands, MPI runs the op on a new communicator, made under these MCA variables. */
  private static final String CONTROLS = "tuning.controls";

  private TuningColumns() {}

  public static Settings ofControls(Map<String, ? extends Number> controls) {
    return Settings.NONE.with(
        CONTROLS,
        new TreeMap<>(controls).entrySet().stream().map(Object::toString).collect(joining(" ")));
  }

  public static Optional<Map<String, String>> controls(Settings series) {
    return Optional.ofNullable(series.columns().get(CONTROLS))
        .map(text ->
            Stream.of(text.split(" ", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1])));
  }
}
