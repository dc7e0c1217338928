package ringside.machine.survey;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much host memory this process can still take, under a container's or Slurm's limit too. */
final class FreeMemory {
  private FreeMemory() {}

  /** {@code root} is {@code /}, or a copy of its {@code proc} and {@code sys}. */
  static long bytes(Path root) {
    long free =
        ThisHost.meminfoBytes(root.resolve("proc/meminfo"), "MemAvailable").orElse(Long.MAX_VALUE);
    for (String line : ThisHost.read(root.resolve("proc/self/cgroup")).lines().toList()) {
      String[] fields = line.split(":", 3);
      boolean unified = fields[1].isEmpty();
      if (unified || List.of(fields[1].split(",")).contains("memory")) {
        Path top = root.resolve(unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
        // A limit may sit on any ancestor, as Slurm's does on the job above its steps.
        for (Path group = top.resolve(fields[2].substring(1)).normalize();
            group != null && group.startsWith(top);
            group = group.getParent()) {
          free = Math.min(free, headroom(group, unified));
        }
      }
    }
    return free;
  }

  private static long headroom(Path group, boolean unified) {
    String limit = ThisHost.read(group.resolve(unified ? "memory.max" : "memory.limit_in_bytes"));
    String used =
        ThisHost.read(group.resolve(unified ? "memory.current" : "memory.usage_in_bytes"));
    if (!limit.matches("\\d{1,18}") || !used.matches("\\d{1,18}")) {
      return Long.MAX_VALUE;
    }
    // Usage counts cached files, which the kernel gives up on demand.
    Matcher cached =
        Pattern.compile("(?m)^" + (unified ? "" : "total_") + "(?:in)?active_file (\\d+)")
            .matcher(ThisHost.read(group.resolve("memory.stat")));
    long reclaimable = cached.results().mapToLong(found -> Long.parseLong(found.group(1))).sum();
    return Math.max(0, Long.parseLong(limit) - Long.parseLong(used) + reclaimable);
  }
}
