package ringside.machine.placement;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ringside.machine.topology.Gpu;
import ringside.plan.Words;

/** The variables that decide which GPUs a process sees. */
public final class GpuVariables {
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";
  private static final String ROCR = "ROCR_VISIBLE_DEVICES";
  private static final String HIP = "HIP_VISIBLE_DEVICES";

  public static final List<String> NAMES = List.of(CUDA, ROCR, HIP);

  private final Map<String, String> environment;

  public GpuVariables(Map<String, String> environment) {
    this.environment = environment;
  }

  /** A value's entries. By custom -1 ends them; Slurm writes NoDevFiles for a job without GPUs. */
  public static List<String> parse(String value) {
    return Stream.of(value.split(",", -1))
        .map(String::strip)
        .takeWhile(entry -> !entry.matches("(?i)|-\\d+|none|NoDevFiles"))
        .toList();
  }

  /** Whether a variable names GPUs by their UUIDs, which mean nothing on another host. */
  public static boolean namesByUuid(String name, String value) {
    return name.endsWith("_VISIBLE_DEVICES")
        && parse(value).stream().anyMatch(entry -> entry.matches("(GPU|MIG)-.*"));
  }

  /** Those of a host's GPUs that the variables leave, for where no driver can be asked. */
  public List<Gpu> visible(List<Gpu> all) {
    if (all.isEmpty() || all.getFirst().vendor() == Gpu.Vendor.NVIDIA) {
      return filter(all, entries(CUDA));
    }
    return filter(filter(all, entries(ROCR)), hipEntries());
  }

  // The drivers stop at the first entry that names no GPU.
  private static List<Gpu> filter(List<Gpu> gpus, Optional<List<String>> entries) {
    if (entries.isEmpty()) {
      return gpus;
    }
    List<Gpu> left = new ArrayList<>();
    for (String entry : entries.get()) {
      Optional<Gpu> named =
          isNumber(entry)
              ? gpus.stream().skip(Integer.parseInt(entry)).findFirst()
              : gpus.stream()
                  .filter(gpu -> entry.startsWith("GPU-") && gpu.uuid().startsWith(entry))
                  .findFirst();
      if (named.isEmpty() || left.contains(named.get())) {
        break;
      }
      left.add(named.get());
    }
    return left;
  }

  /**
   * The changes that leave a process just these of the visible GPUs, in this order. {@link
   * Words#UNSET} marks a variable to remove.
   */
  public Map<String, String> selecting(List<Gpu> visible, List<Integer> ordinals) {
    Map<String, String> changes = new LinkedHashMap<>();
    boolean nvidia = visible.getFirst().vendor() == Gpu.Vendor.NVIDIA;
    if (nvidia && environment.containsKey(CUDA)) {
      // Its own entries keep their meaning, be they numbers, UUIDs or MIG instances.
      changes.put(CUDA, list(ordinals.stream().map(at -> entry(entries(CUDA), at))));
    } else if (nvidia) {
      // CUDA counts from the fastest GPU unless it is told to count as NVML does.
      changes.put(CUDA, list(ordinals.stream().map(at -> placeOnBus(visible, at))));
      changes.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    } else {
      changes.put(ROCR, list(ordinals.stream().map(this::rocrName)));
      // These would pick again, among the GPUs that were just chosen.
      Stream.of(HIP, CUDA)
          .filter(environment::containsKey)
          .forEach(name -> changes.put(name, Words.UNSET));
    }
    return changes;
  }

  // Not its index: GPUs that a cgroup hides are not counted.
  private static String placeOnBus(List<Gpu> visible, int ordinal) {
    int index = visible.get(ordinal).index();
    return String.valueOf(visible.stream().filter(gpu -> gpu.index() < index).count());
  }

  private String rocrName(int ordinal) {
    String entry = entry(hipEntries(), ordinal);
    return isNumber(entry) ? entry(entries(ROCR), Integer.parseInt(entry)) : entry;
  }

  // HIP obeys CUDA's variable where its own is not set.
  private Optional<List<String>> hipEntries() {
    return entries(HIP).or(() -> entries(CUDA));
  }

  private Optional<List<String>> entries(String name) {
    return Optional.ofNullable(environment.get(name)).map(GpuVariables::parse);
  }

  private static String entry(Optional<List<String>> entries, int ordinal) {
    return entries
        .flatMap(list -> list.stream().skip(ordinal).findFirst())
        .orElse(String.valueOf(ordinal));
  }

  private static boolean isNumber(String entry) {
    return entry.matches("\\d{1,9}");
  }

  private static String list(Stream<String> names) {
    return names.collect(Collectors.joining(","));
  }
}
