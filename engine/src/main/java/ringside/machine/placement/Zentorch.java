package ringside.machine.placement;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.Warning;
import ringside.plan.CpuSet;

/**
 * The variables that AMD advises for PyTorch on EPYC processors.
 *
 * @param preload the {@code LD_PRELOAD} that includes jemalloc; null where that is missing
 */
public record Zentorch(@Nullable String preload) implements Serializable {
  private static final String THREADS = "OMP_NUM_THREADS";
  private static final String THREAD_CPUS = "GOMP_CPU_AFFINITY";

  /** The names in {@link #cpuVariables}. */
  public static final List<String> CPU_VARIABLES = List.of(THREADS, THREAD_CPUS);

  private static final String PRELOAD = "LD_PRELOAD";
  private static final List<String> LIBRARY_FOLDERS =
      List.of(
          "/usr/local/lib",
          "/usr/lib/x86_64-linux-gnu",
          "/usr/lib/aarch64-linux-gnu",
          "/usr/lib/powerpc64le-linux-gnu",
          "/usr/lib64",
          "/usr/lib");

  /** For a process on this host that would otherwise start with {@code environment}. */
  public static Zentorch here(Map<String, String> environment) {
    return here(environment, LIBRARY_FOLDERS);
  }

  static Zentorch here(Map<String, String> environment, List<String> systemFolders) {
    String preloaded = environment.getOrDefault(PRELOAD, "");
    if (preloaded.contains("libjemalloc")) {
      return new Zentorch(preloaded);
    }
    return new Zentorch(
        jemalloc(environment, systemFolders)
            .map(path -> (preloaded.isBlank() ? "" : preloaded + ":") + path)
            .orElse(null));
  }

  /** That jemalloc is missing, unless the user's {@code overrides} say what to preload. */
  public Optional<Warning> warning(Map<String, String> overrides) {
    return preload != null || overrides.containsKey(PRELOAD)
        ? Optional.empty()
        : Optional.of(
            new Warning(
                "Profile zentorch found no jemalloc, so the usual allocator stays.",
                "Install libjemalloc2, or put its folder in LD_LIBRARY_PATH."));
  }

  /** Those that follow from the CPUs of one process. */
  public static Map<String, String> cpuVariables(CpuSet cpus) {
    Map<String, String> variables = new LinkedHashMap<>();
    variables.put(THREADS, String.valueOf(cpus.size()));
    variables.put(THREAD_CPUS, cpus.toString());
    return variables;
  }

  /** The rest. */
  public Map<String, String> commonVariables() {
    Map<String, String> variables = new LinkedHashMap<>();
    variables.put("OMP_DYNAMIC", "False");
    variables.put("OMP_WAIT_POLICY", "ACTIVE");
    variables.put("ZENDNN_GEMM_ALGO", "4");
    if (preload != null) {
      variables.put(PRELOAD, preload);
    }
    variables.put(
        "MALLOC_CONF",
        "oversize_threshold:1,background_thread:true,metadata_thp:auto,dirty_decay_ms:-1,muzzy_decay_ms:-1");
    return variables;
  }

  private static Optional<Path> jemalloc(Map<String, String> environment, List<String> system) {
    List<String> folders =
        new ArrayList<>(List.of(environment.getOrDefault("LD_LIBRARY_PATH", "").split(":", -1)));
    Optional.ofNullable(environment.get("CONDA_PREFIX")).ifPresent(at -> folders.add(at + "/lib"));
    folders.addAll(system);
    // LD_PRELOAD has no way to quote a blank.
    return folders.stream()
        .filter(folder -> folder.matches("/[!-~]*"))
        .flatMap(at -> Stream.of(Path.of(at, "libjemalloc.so.2"), Path.of(at, "libjemalloc.so")))
        .filter(Files::isRegularFile)
        .findFirst();
  }
}
