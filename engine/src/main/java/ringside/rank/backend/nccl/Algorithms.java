package ringside.rank.backend.nccl;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.plan.Op;
import ringside.run.Measurement;

/** Which algorithm and protocol NCCL runs an op with. */
final class Algorithms {
  /** From 2.24 on, a forced algorithm that an op lacks is an error. Before, it is a silent Ring. */
  static final int FIRST_STRICT_VERSION = 2_24_00;

  /** The others are sends and receives, which NCCL_ALGO does not touch. */
  private static final Set<Op> TUNED =
      Set.of(Op.ALL_REDUCE, Op.ALL_GATHER, Op.REDUCE_SCATTER, Op.BROADCAST, Op.REDUCE, Op.BARRIER);

  private static final Pattern LOGGED =
      Pattern.compile("Bytes -> Algo ([A-Z]\\w+) proto ([A-Z]\\w+)");

  /** With symmetric windows, NCCL has kernels of their own, and can use the copy engines. */
  private static final Pattern SYMMETRIC =
      Pattern.compile("\\[(?:Symmetric|Copy Engine)]: \\d+ Bytes -> (?:Kernel )?(\\w+)");

  /** As NCCL_ALGO and NCCL_PROTO spell them; the log has upper case and underscores. */
  private static final List<String> SPELLINGS =
      List.of("Ring", "Tree", "CollNetDirect", "CollNetChain", "NVLSTree", "Simple");

  private Algorithms() {}

  static boolean applyTo(Op op) {
    return TUNED.contains(op);
  }

  /**
   * Whether an old NCCL is sure to obey this NCCL_ALGO. Only Ring, and Tree for an all-reduce, are
   * on every machine; with any other it may run Ring, and nothing would tell.
   */
  static boolean oldVersionObeys(String forced, Op op) {
    boolean excludes = forced.startsWith("^");
    List<String> named =
        List.of(forced.substring(excludes ? 1 : 0).toLowerCase(Locale.ROOT).split(",", -1));
    boolean hasTree = op == Op.ALL_REDUCE || op == Op.BARRIER;
    return (hasTree ? Stream.of("ring", "tree") : Stream.of("ring"))
        .anyMatch(algorithm -> named.contains(algorithm) != excludes);
  }

  /** The note for a point, from what NCCL logged of one call. */
  static String note(String log) {
    Matcher symmetric = SYMMETRIC.matcher(log);
    if (symmetric.find()) {
      return Measurement.SYMMETRIC_KERNEL + " " + symmetric.group(1);
    }
    Matcher line = LOGGED.matcher(log);
    return line.find()
        ? "algorithm " + spelled(line.group(1)) + ", protocol " + spelled(line.group(2))
        : "algorithm unknown";
  }

  private static String spelled(String logged) {
    Optional<String> known =
        SPELLINGS.stream().filter(logged.replace("_", "")::equalsIgnoreCase).findAny();
    return known.orElse(logged);
  }
}
