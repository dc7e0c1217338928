package ringside.machine.survey;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import ringside.machine.topology.VisibleGpu;
import ringside.plan.DeviceKind;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;

/** A host's GPUs as each launch will see them, which a script's {@code env} can change. */
public record GpuViews(Map<Map<String, String>, GpuSurvey> byVariables) implements Serializable {
  /** A host without GPUs. */
  public static final GpuViews NONE = new GpuViews(Map.of());

  private static final Pattern CHANGES_THE_VIEW =
      Pattern.compile(
          "\\w+_VISIBLE_DEVICES|CUDA_DEVICE_ORDER|LD_LIBRARY_PATH|LD_PRELOAD|NCCL_HOME|ROCM_PATH");

  /** The views that a plan needs: none if every launch asks for host memory. */
  public record Wanted(List<Map<String, String>> variables) implements Serializable {
    public static final Wanted PLAIN = new Wanted(List.of(Map.of()));

    public static Wanted by(Plan plan) {
      return new Wanted(
          plan.experiments().stream()
              .flatMap(experiment -> experiment.sweep(Word.Scope.LAUNCH, Settings.NONE).stream())
              .filter(launch -> launch.get(Words.DEVICE) != DeviceKind.HOST)
              .map(GpuViews::variables)
              .distinct()
              .toList());
    }
  }

  /** Surveys this host. */
  public static GpuViews take(Wanted wanted) {
    Map<Map<String, String>, GpuSurvey> views = new HashMap<>();
    for (Map<String, String> changed : wanted.variables) {
      views.put(changed, GpuSurvey.under(changed));
    }
    return new GpuViews(views);
  }

  /** Those that any launch sees, each once. */
  List<VisibleGpu> all() {
    Map<String, VisibleGpu> byAddress = new TreeMap<>();
    byVariables.values().forEach(view -> view.gpus().forEach(gpu -> byAddress.put(gpu.pci(), gpu)));
    return List.copyOf(byAddress.values());
  }

  public GpuSurvey seenBy(Settings launch) {
    return byVariables.getOrDefault(variables(launch), new GpuSurvey(List.of()));
  }

  private static Map<String, String> variables(Settings launch) {
    Map<String, String> variables = new HashMap<>(launch.variables());
    variables.keySet().removeIf(CHANGES_THE_VIEW.asMatchPredicate().negate());
    return variables;
  }
}
