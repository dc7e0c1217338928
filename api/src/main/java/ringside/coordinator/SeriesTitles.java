package ringside.coordinator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ringside.plan.DeviceKind;
import ringside.plan.Links;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.plan.Task;
import ringside.plan.Words;
import ringside.reports.analysis.results.Axes;
import ringside.reports.text.Figures;
import ringside.run.Secrets;
import ringside.runner.schedule.Schedule;

/** Names a series while it runs: what it runs on, and the values that set it apart. */
public final class SeriesTitles {
  private static final Set<String> ALWAYS_NAMED =
      Set.of(
          Words.OP.column(),
          Words.STEP.column(),
          Words.DTYPE.column(),
          Words.RANKS.column(),
          Words.DEVICE.column(),
          Words.BACKEND.column(),
          Words.TIMING.column());

  private final Map<String, List<String>> varyingByExperiment = new HashMap<>();

  public SeriesTitles(Schedule schedule) {
    for (var experiment : schedule.experiments()) {
      varyingByExperiment.put(
          experiment.name(), Axes.varying(experiment.tasks().map(Task::settings).toList()));
    }
  }

  public String of(String experiment, Settings settings) {
    DeviceKind device = settings.get(Words.DEVICE);
    List<String> parts = new ArrayList<>();
    parts.add(
        Names.of(settings.get(Words.OP))
            + settings.find(Words.STEP).map(step -> " " + step).orElse("")
            + settings.find(Words.DTYPE).map(dtype -> " " + Names.of(dtype)).orElse(""));
    parts.add(
        Figures.count(settings.get(Words.RANKS), "rank")
            + (device == DeviceKind.HOST ? " on host memory" : " on " + Names.of(device)));
    settings.find(Words.BACKEND).ifPresent(backend -> parts.add(Names.of(backend)));
    parts.add(Names.of(settings.get(Words.TIMING)));
    List<String> varying = varyingByExperiment.getOrDefault(experiment, List.of());
    settings
        .columns()
        .forEach((column, value) -> {
          if (!ALWAYS_NAMED.contains(column) && varying.contains(column)) {
            String shown = settings.shown(column).orElse(value);
            parts.add(column + "=" + Secrets.shown(column.replace(Words.ENV_PREFIX, ""), shown));
          }
        });
    return experiment
        + ": "
        + settings.find(Links.PASS).map(pass -> name(pass, settings)).orElse("")
        + String.join(", ", parts);
  }

  private static String name(Links.Pass pass, Settings settings) {
    if (pass != Links.Pass.PROFILE) {
      return "suspect pairs again, alone, by ";
    }
    return settings.find(Links.PEERS).isEmpty() ? "every pair by " : "pairs by ";
  }
}
