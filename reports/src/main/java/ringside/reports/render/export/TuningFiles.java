package ringside.reports.render.export;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import ringside.plan.Names;
import ringside.plan.ShellWords;
import ringside.plan.Words;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.analysis.tuning.Tuning;
import ringside.reports.text.Figures;

/** {@code tuning.csv} and {@code tuning.env}. */
public final class TuningFiles {
  public static final String ENV = "tuning.env";

  private TuningFiles() {}

  public static String csv(Tuning tuning) {
    return "op,ranks,size_bytes,best,default_us,tuned_us,gain\n"
        + tuning.gains().stream()
            .map(gain ->
                String.join(
                    ",",
                    Names.of(gain.target().op()),
                    Integer.toString(gain.target().ranks()),
                    Long.toString(gain.sizeBytes()),
                    Sheet.quoted(gain.best().name()),
                    Sheet.sixDigits(gain.defaultNanos() / 1000),
                    Sheet.sixDigits(gain.tunedNanos() / 1000),
                    Sheet.sixDigits(gain.ratio())))
            .collect(joining("\n", "", "\n"));
  }

  /** Without rules it sets nothing, so a job can source it whatever the tuning found. */
  public static String env(Tuning tuning) {
    List<String> lines = new ArrayList<>();
    lines.add(comment("Source this before the job. Tuned with " + tuning.library() + " for:"));
    for (Target target : tuning.gainsByTarget().keySet()) {
      lines.add(comment("  " + target.text() + " on " + Figures.count(target.nodes(), "host")));
    }
    if (tuning.rules().isEmpty()) {
      lines.add(comment("Nothing to gain, so it sets nothing."));
    } else {
      tuning.deployment().remarks().forEach(remark -> lines.add(comment(remark)));
      tuning
          .deployment()
          .variables()
          .forEach((name, value) -> lines.add(formatAssignment(name, value)));
    }
    return String.join("\n", lines) + "\n";
  }

  private static String formatAssignment(String name, String value) {
    return value.equals(Words.UNSET)
        ? "unset " + name
        : "export " + name + "=" + ShellWords.join(List.of(value));
  }

  private static String comment(String text) {
    return "# " + text.replaceAll("\\R", " ");
  }
}
