package ringside.machine.placement;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CFunction;
import ringside.plan.CpuSet;

/** Pins this process, and reads back what the kernel holds. */
public final class ThisProcess {
  private static final String THREADS = "/proc/self/task";
  private static final String ONLINE = "/sys/devices/system/cpu/online";
  private static final String ALLOWED = "Cpus_allowed_list:";

  private static final int PR_SET_PDEATHSIG = 1;
  private static final int SIGKILL = 9;

  private ThisProcess() {}

  /** Has the kernel kill this process, and any program that it becomes, when its parent ends. */
  public static void endWithParent() {
    CFunction.ofLibc("prctl").call(PR_SET_PDEATHSIG, SIGKILL);
  }

  /** The CPUs that its cgroup, Slurm and {@code taskset} leave it. Ask before pinning. */
  public static CpuSet allowedCpus() {
    // In a program that has not enabled native access, Java would warn of the call.
    Optional<CpuSet> read =
        ThisProcess.class.getModule().isNativeAccessEnabled() ? Optional.empty() : listedCpus();
    return read.or(() -> KernelAffinity.cpusOf(0))
        .orElseThrow(() -> new CannotRun("The kernel does not tell which CPUs may be used."));
  }

  // Unlike the call, the list holds CPUs that are offline.
  private static Optional<CpuSet> listedCpus() {
    try {
      CpuSet online = CpuSet.parse(Files.readString(Path.of(ONLINE)).strip());
      return Files.readAllLines(Path.of("/proc/thread-self/status"), StandardCharsets.ISO_8859_1)
          .stream()
          .filter(line -> line.startsWith(ALLOWED))
          .findFirst()
          .map(line -> CpuSet.parse(line.substring(ALLOWED.length()).strip()).and(online));
    } catch (IOException hidden) {
      return Optional.empty();
    }
  }

  /**
   * Pins every thread. Call it from the thread that will touch the buffers: the kernel keeps a
   * memory policy for each thread.
   */
  public static void pin(Assignment assignment) {
    CpuSet cpus = assignment.cpus();
    if (!KernelAffinity.setCpus(0, cpus)) {
      throw new CannotRun(
          "The kernel refused to pin a rank to CPUs %s; it may use %s. Use affinity none."
              .formatted(cpus, allowedCpus()));
    }
    // A thread that is not yet pinned may start another meanwhile.
    Set<Integer> pinned = new HashSet<>();
    for (Set<Integer> now = threads(); !pinned.containsAll(now); now = threads()) {
      for (int thread : now) {
        if (pinned.add(thread)) {
          KernelAffinity.setCpus(thread, cpus);
        }
      }
    }
    // Where this is refused, the default still takes pages from the node of the CPU that touches
    // them.
    if (assignment.numa() != Assignment.NONE) {
      KernelAffinity.preferNode(assignment.numa());
    }
  }

  /** Every thread's mask. */
  public static List<ThreadMask> threadMasks() {
    Map<CpuSet, List<String>> names = new LinkedHashMap<>();
    for (int thread : threads()) {
      Optional<CpuSet> cpus = KernelAffinity.cpusOf(thread);
      if (cpus.isPresent()) {
        names.computeIfAbsent(cpus.get(), _ -> new ArrayList<>()).add(nameOf(thread));
      }
    }
    List<ThreadMask> masks = new ArrayList<>();
    names.forEach((cpus, threads) -> masks.add(new ThreadMask(cpus, List.copyOf(threads))));
    return List.copyOf(masks);
  }

  private static Set<Integer> threads() {
    String[] ids = new File(THREADS).list();
    if (ids == null) {
      throw new CannotRun("Threads cannot be listed, as /proc is not mounted. Mount it.");
    }
    Set<Integer> threads = new TreeSet<>();
    for (String id : ids) {
      threads.add(Integer.valueOf(id));
    }
    return threads;
  }

  private static String nameOf(int thread) {
    Path file = Path.of(THREADS, String.valueOf(thread), "comm");
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip();
    } catch (IOException gone) {
      return "";
    }
  }
}
