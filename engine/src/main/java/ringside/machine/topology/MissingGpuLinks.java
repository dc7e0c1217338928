package ringside.machine.topology;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import ringside.fault.Warning;

/** Detects GPUs that have lost NVLinks or XGMI links, by comparison with the host's other GPUs. */
public final class MissingGpuLinks {
  private MissingGpuLinks() {}

  /**
   * The reference is the best-connected GPU of the host. Bridged pairs, a cube mesh and a switch
   * all give every GPU the same total. Bridges on only some cards are a valid build, so a warning
   * needs the reference on more than half of the GPUs.
   */
  public static List<Warning> findWarnings(List<Gpu> gpus) {
    List<Warning> warnings = new ArrayList<>();
    for (Interconnect.Kind kind : List.of(Interconnect.Kind.NVLINK, Interconnect.Kind.XGMI)) {
      Map<Integer, Double> rateByIndex =
          gpus.stream()
              .collect(Collectors.toMap(Gpu::index, gpu -> sumRates(gpu, kind), Math::max));
      double bestRate = rateByIndex.isEmpty() ? 0 : Collections.max(rateByIndex.values());
      long bestCount = rateByIndex.values().stream().filter(rate -> rate == bestRate).count();
      if (2 * bestCount <= gpus.size()) {
        continue;
      }
      boolean isNvLink = kind == Interconnect.Kind.NVLINK;
      String linkName = isNvLink ? "NVLink" : "XGMI link";
      for (Gpu gpu : gpus) {
        double rate = sumRates(gpu, kind);
        if (rate < bestRate) {
          warnings.add(
              new Warning(
                  rate == 0
                      ? "GPU %s has no %s, while %s of the %s GPUs have."
                          .formatted(gpu.index(), linkName, countLinked(rateByIndex), gpus.size())
                      : "GPU %s has fewer %ss than %s of the %s GPUs."
                          .formatted(gpu.index(), linkName, bestCount, gpus.size()),
                  "Check its links with: "
                      + (isNvLink ? "nvidia-smi nvlink --status -i " : "amd-smi xgmi -g ")
                      + gpu.index()));
        }
      }
    }
    return warnings;
  }

  private static long countLinked(Map<Integer, Double> rateByIndex) {
    return rateByIndex.values().stream().filter(rate -> rate > 0).count();
  }

  private static double sumRates(Gpu gpu, Interconnect.Kind kind) {
    return gpu.links().values().stream()
        .filter(link -> link.kind() == kind)
        .mapToDouble(Interconnect::gigabytesPerSecond)
        .sum();
  }
}
