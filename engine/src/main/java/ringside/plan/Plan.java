package ringside.plan;

import java.util.List;

/**
 * What a script asks for, before anything is known of the machine.
 *
 * @param name the script's name without its folder and ending
 * @param sources the script first, then what it included
 */
public record Plan(String name, List<Experiment> experiments, List<Source> sources) {
  public Plan {
    experiments = List.copyOf(experiments);
    sources = List.copyOf(sources);
  }

  /**
   * A file of the script.
   *
   * @param path as errors and reports show it: relative to the script's folder
   * @param secretParameterValues the -P values that a run must not store
   */
  public record Source(String path, String text, List<String> secretParameterValues) {
    public Source(String path, String text) {
      this(path, text, List.of());
    }
  }
}
