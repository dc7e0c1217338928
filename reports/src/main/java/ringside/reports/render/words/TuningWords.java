package ringside.reports.render.words;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.plan.Bytes;
import ringside.plan.Op;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.analysis.tuning.Gain;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.analysis.tuning.Tuning;
import ringside.reports.render.export.NcclTunerFile;
import ringside.reports.text.Figures;

/** What a tuning found, in sentences. */
public final class TuningWords {
  private TuningWords() {}

  /** What to do, and then each op's gain. */
  public static List<Remark> findings(Tuning tuning) {
    return Stream.of(List.of(advice(tuning)), gains(tuning), unusedRules(tuning))
        .flatMap(List::stream)
        .toList();
  }

  /** What a page opens with. Conditions that do not fit are counted, and left to its details. */
  public static List<String> whatToDo(Tuning tuning) {
    List<String> lines = actions(tuning).stream().map(Remark::sentence).toList();
    if (lines.size() <= Advice.MOST_LINES) {
      return lines;
    }
    List<String> first = new ArrayList<>(lines.subList(0, Advice.MOST_LINES));
    first.add(first.removeLast() + Advice.more(lines.size() - Advice.MOST_LINES));
    return first;
  }

  /** All that {@link #whatToDo} leaves unsaid. */
  public static List<Remark> details(Tuning tuning) {
    List<Remark> remarks = new ArrayList<>(gains(tuning));
    actions(tuning).stream().skip(Advice.MOST_LINES).forEach(remarks::add);
    tuning.warnings().forEach(one -> remarks.add(new Remark(Severity.CAUTION, one.text())));
    return remarks;
  }

  private static List<Remark> actions(Tuning tuning) {
    return Stream.of(List.of(advice(tuning)), unusedRules(tuning), conditions(tuning))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Remark> gains(Tuning tuning) {
    return tuning.gainsByTarget().entrySet().stream()
        .filter(_ -> !tuning.rules().isEmpty())
        .map(own -> new Remark(Severity.RESULT, of(own.getKey(), own.getValue())))
        .toList();
  }

  private static List<Remark> unusedRules(Tuning tuning) {
    List<Remark> remarks = new ArrayList<>();
    if (!tuning.unusedRules().isEmpty()) {
      remarks.add(
          new Remark(
              Severity.CAUTION,
              "%s holds %s by size, but NCCL reads it only through a plug-in, so it was not measured. In NCCL's example tuner, run %s and make; name the library in NCCL_TUNER_PLUGIN, and add --resume."
                  .formatted(
                      tuning.deployment().file().path(),
                      Figures.count(tuning.unusedRules().size(), "proven rule"),
                      NcclTunerFile.PLUGIN_PATCH_COMMAND)));
    }
    return remarks;
  }

  private static Remark advice(Tuning tuning) {
    if (tuning.rules().isEmpty()) {
      String other =
          tuning.unusedRules().isEmpty() ? "other safe choice" : "safe choice for all sizes";
      return new Remark(
          Severity.RESULT,
          "Nothing to gain%s: no %s is proven faster than %s's own."
              .formatted(
                  tuning.unusedRules().isEmpty() ? "" : " from variables",
                  other,
                  tuning.library()));
    }
    Optional<Gain> worst = tuning.losses().stream().min(Comparator.comparingDouble(Gain::ratio));
    return worst
        .map(loss ->
            new Remark(
                Severity.FAULT,
                "Use tuning.env only for jobs that can bear its cost: it also slows %s where no rule applies, at worst %s of %s by %s."
                    .formatted(
                        Figures.count(tuning.losses().size(), "point"),
                        loss.target().text(),
                        Bytes.text(loss.sizeBytes()),
                        times(1 / loss.ratio()))))
        .orElse(new Remark(Severity.RESULT, "Source tuning.env before your job."));
  }

  private static String of(Target target, List<Gain> gains) {
    List<Gain> ruled = gains.stream().filter(gain -> !gain.best().isDefault()).toList();
    return ruled.stream()
        .max(Comparator.comparingDouble(Gain::ratio))
        .map(most ->
            target.op().has(Op.Trait.NO_DATA)
                ? "%s is %s as fast with %s."
                    .formatted(target.text(), times(most.ratio()), most.best().name())
                : "%s is tuned at %s of %s, and up to %s as fast: at %s, with %s."
                    .formatted(
                        target.text(),
                        ruled.size(),
                        Figures.count(gains.size(), "size"),
                        times(most.ratio()),
                        Bytes.text(most.sizeBytes()),
                        most.best().name()))
        .orElse(target.text() + " has nothing to gain.");
  }

  /** What a job must heed to follow the rules safely. */
  public static List<Remark> conditions(Tuning tuning) {
    return tuning.deployment().remarks().stream()
        .filter(_ -> !tuning.rules().isEmpty())
        .map(text -> new Remark(Severity.CAUTION, text))
        .toList();
  }

  /** One size, or the least and the largest. */
  public static String sizes(long from, long to) {
    return from == to ? Bytes.text(from) : Bytes.text(from) + " to " + Bytes.text(to);
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2f times", ratio);
  }
}
