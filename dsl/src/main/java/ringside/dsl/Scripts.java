package ringside.dsl;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import ringside.plan.Plan;

/**
 * Turns a script into a plan. Every fault is a {@link ringside.fault.BadInput} whose message holds
 * the file, line, caret and suggestion.
 */
public final class Scripts {
  private Scripts() {}

  public static Plan load(Path script, Map<String, String> params) {
    return load(script, params, _ -> {}).plan();
  }

  /**
   * Loads a script and checks it further.
   *
   * @param check is given a plan of each experiment alone, so that what it refuses can be shown at
   *     that experiment's line
   */
  public static LoadedScript load(Path script, Map<String, String> params, Consumer<Plan> check) {
    return new Evaluation(ScriptFile.read(script), params).load(check);
  }

  public static Plan load(String name, String text, Map<String, String> params) {
    return loadText(name, text, params).plan();
  }

  /** For a script that is in no file. It includes from the working folder. */
  public static LoadedScript loadText(String name, String text, Map<String, String> params) {
    return new Evaluation(ScriptFile.of(Path.of(name), text), params).load(_ -> {});
  }
}
