package ringside.machine.survey;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.Warning;
import ringside.plan.Bytes;

/**
 * InfiniBand and RoCE lock every buffer that they use, and a low limit is their commonest fault.
 */
public final class LockedMemory {
  /** What the libraries' own buffers and queues may take. */
  private static final long LIBRARY_BYTES = Bytes.GIB;

  private static final int CAP_IPC_LOCK = 14;
  private static final Pattern LIMIT = Pattern.compile("(?m)^Max locked memory +(\\d{1,18}) ");
  private static final Pattern CAPABILITIES = Pattern.compile("(?m)^CapEff:\\s*(\\p{XDigit}+)");

  public static final String FIX =
      "Lift the limit on locked memory (RLIMIT_MEMLOCK): ulimit -l unlimited, LimitMEMLOCK=infinity for slurmd or sshd, or --ulimit memlock=-1 for a container.";

  private LockedMemory() {}

  /** For this process, on a host with such a NIC. {@code root} is {@code /}, or a copy of it. */
  public static Optional<Warning> warning(Path root, long bufferBytes) {
    String[] nics = root.resolve("sys/class/infiniband").toFile().list();
    Matcher limit = LIMIT.matcher(ThisHost.read(root.resolve("proc/self/limits")));
    Matcher held = CAPABILITIES.matcher(ThisHost.read(root.resolve("proc/self/status")));
    boolean exempt =
        held.find() && (Long.parseUnsignedLong(held.group(1), 16) >> CAP_IPC_LOCK & 1) == 1;
    if (nics == null || nics.length == 0 || exempt || !limit.find()) {
      return Optional.empty();
    }
    long bytes = Long.parseLong(limit.group(1));
    return bytes >= bufferBytes + LIBRARY_BYTES
        ? Optional.empty()
        : Optional.of(
            new Warning(
                "A process may lock only %s of memory, so InfiniBand or RoCE may fail, or give way to TCP."
                    .formatted(Bytes.text(bytes)),
                FIX));
  }
}
