package ringside.machine.survey;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.machine.placement.GpuVariables;

/** A variable such as {@code CUDA_VISIBLE_DEVICES}. The runtime applies it; this only judges it. */
public record Visibility(String variable, String value) {
  public static Optional<Visibility> of(GpuStack vendor, Map<String, String> environment) {
    return vendor.visibilityVariables().stream()
        .filter(environment::containsKey)
        .findFirst()
        .map(name -> new Visibility(name, environment.getOrDefault(name, "")));
  }

  boolean belongsTo(GpuStack vendor) {
    return variable.startsWith("CUDA_") == (vendor == GpuStack.NVIDIA);
  }

  boolean hidesAllOnPurpose() {
    return GpuVariables.parse(value).isEmpty();
  }

  /** Runtimes drop a wrong entry and all after it without a word; this is that word. */
  public Optional<String> fault(int visibleGpus) {
    List<String> entries = GpuVariables.parse(value);
    // CUDA shows one MIG instance, however many are named.
    if (entries.size() <= visibleGpus || (visibleGpus > 0 && value.contains("MIG-"))) {
      return Optional.empty();
    }
    return Optional.of(
        variable
            + " is '"
            + value
            + "', but '"
            + entries.get(visibleGpus)
            + "' names no further GPU of this machine. Correct it or unset it.");
  }
}
