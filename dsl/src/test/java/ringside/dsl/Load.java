package ringside.dsl;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import ringside.fault.BadInput;
import ringside.plan.Experiment;
import ringside.plan.Plan;

/** Loads scripts as {@code t.groovy}. A body starts on line 2, in column 1. */
final class Load {
  static final Path ROOT = Path.of(System.getProperty("ringside.root"));

  private Load() {}

  static String wrap(String body) {
    return "experiment('t') {\n" + body.replace("\\n", "\n") + "\n}\n";
  }

  static Plan script(String text) {
    return Scripts.load("t.groovy", text, Map.of());
  }

  static Experiment body(String body) {
    return body(body, Map.of());
  }

  static Experiment body(String body, Map<String, String> params) {
    return Scripts.load("t.groovy", wrap(body), params).experiments().getFirst();
  }

  /** The sizes, with 100 bytes for {@code max}. */
  static List<Long> sizes(Experiment experiment) {
    return experiment.sizes().expand(100);
  }

  static String refusal(Runnable loading) {
    BadInput fault = catchThrowableOfType(BadInput.class, loading::run);
    if (fault == null) {
      throw new AssertionError("the script was accepted");
    }
    return fault.getMessage();
  }
}
