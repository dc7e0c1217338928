package ringside.reports.render.export;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import ringside.plan.Names;
import ringside.plan.ShellWords;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.render.words.HostWords;

/** Hosts' verdicts as Slurm's commands take them. */
public final class SlurmLists {
  /** What Slurm's accounting keeps of a reason. */
  private static final int REASON_BYTES = 255;

  private SlurmLists() {}

  /**
   * Slurm would read any other name as a list or an option, and ALL as every node. A log can hold
   * any.
   */
  public static boolean isNodeName(String host) {
    return host.matches("\\w[\\w.-]*") && !host.equalsIgnoreCase("all");
  }

  public static String nodeList(List<HostVerdict> hosts) {
    return hosts.stream().map(HostVerdict::host).distinct().collect(joining(","));
  }

  /** The verdict leads the reason, as sinfo shows only its first 20 characters. */
  public static String drainLine(HostVerdict host) {
    String reason = "ringside: " + Names.of(host.health()) + "; " + HostWords.reason(host);
    ByteBuffer kept = ByteBuffer.allocate(REASON_BYTES);
    StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(reason), kept, true);
    return "scontrol update NodeName=%s State=DRAIN Reason=%s"
        .formatted(
            host.host(),
            ShellWords.join(List.of(StandardCharsets.UTF_8.decode(kept.flip()).toString())));
  }
}
