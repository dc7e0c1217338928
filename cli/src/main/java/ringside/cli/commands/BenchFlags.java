package ringside.cli.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.plan.Bytes;
import ringside.plan.Word;
import ringside.plan.Words;

/** DeepSpeed's flags, with its defaults, and the script that they stand for. */
final class BenchFlags {
  private static final int SMALLEST_POWER = 3;
  private static final int USUAL_POWER = 24;
  private static final int LARGEST_POWER = 39;

  @Option(names = "--all-reduce", description = "Runs all_reduce. Without any op, all five run.")
  private boolean allReduce;

  @Option(names = "--all-gather", description = "Runs all_gather.")
  private boolean allGather;

  @Option(names = "--all-to-all", description = "Runs all_to_all.")
  private boolean allToAll;

  @Option(names = "--pt2pt", description = "Runs pt2pt.")
  private boolean pt2pt;

  @Option(names = "--broadcast", description = "Runs broadcast.")
  private boolean broadcast;

  @Option(names = "--ranks", paramLabel = "N", description = "Ranks (default: one per GPU, or 2).")
  private @Nullable String ranks;

  @Option(names = "--scan", description = "Doubles from 8 B, instead of the largest size alone.")
  private boolean scan;

  @Option(names = "--maxsize", paramLabel = "N", description = "Scans to 2^N bytes (default: 24).")
  private @Nullable Integer maxPower;

  @Option(names = "--trials", paramLabel = "N", description = "Samples a size (default: 50).")
  private String trials = "50";

  @Option(names = "--warmups", paramLabel = "N", description = "Untimed calls (default: 5).")
  private String warmups = "5";

  @Option(names = "--dtype", paramLabel = "NAME", description = "Element type (default: float).")
  private String dtype = "float";

  @Option(names = "--async-op", description = "Issues the non-blocking form and waits.")
  private boolean async;

  @Option(names = "--bw-unit", paramLabel = "UNIT", description = "Gbps (the default) or GBps.")
  private String unit = "Gbps";

  @Option(
      names = "--mem-factor",
      paramLabel = "SHARE",
      description = "Of free memory, for the largest size (default: 0.3).")
  private String memoryFactor = "0.3";

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "auto (the default), mpi or nccl.")
  private String backend = "auto";

  // Accepted so that DeepSpeed's command lines work unchanged.
  @SuppressWarnings("UnusedVariable")
  @Option(
      names = {"--dist", "--local_rank"},
      paramLabel = "VALUE",
      description = "Ignored.")
  private List<String> ignored = new ArrayList<>();

  /** Every value is checked here, so that an error names the flag and not a line of the script. */
  String script() {
    List<String> lines = new ArrayList<>();
    if (ranks != null) {
      lines.add(line("--ranks", Words.RANKS, ranks));
    }
    lines.add(line("ops", String.join(", ", ops())));
    lines.add(line("--dtype", Words.DTYPE, dtype));
    lines.add(line("sizes", sizes()));
    lines.add(line("--mem-factor", Words.MEMORY_FACTOR, memoryFactor));
    lines.add(line("--backend", Words.BACKEND, backend));
    lines.add(line(Words.TIMING.name(), "pipelined"));
    lines.add(line(Words.NON_BLOCKING.name(), String.valueOf(async)));
    lines.add(line("--warmups", Words.WARMUPS, warmups));
    lines.add(line("--trials", Words.TRIALS, trials));
    lines.add(line("--bw-unit", Words.UNIT, unit));
    return "experiment('bench') {\n" + String.join("", lines) + "}\n";
  }

  Optional<Warning> warning() {
    return maxPower != null && !scan
        ? Optional.of(
            new Warning(
                "Without --scan, --maxsize does nothing, and the largest size that fits is run.",
                "Add --scan, or lower --mem-factor."))
        : Optional.empty();
  }

  private List<String> ops() {
    record Choice(String op, boolean chosen) {}
    List<Choice> all =
        List.of(
            new Choice("all_reduce", allReduce),
            new Choice("all_gather", allGather),
            new Choice("all_to_all", allToAll),
            new Choice("pt2pt", pt2pt),
            new Choice("broadcast", broadcast));
    boolean none = all.stream().noneMatch(Choice::chosen);
    return all.stream().filter(choice -> none || choice.chosen).map(Choice::op).toList();
  }

  private String sizes() {
    int power = maxPower == null ? USUAL_POWER : maxPower;
    if (power < SMALLEST_POWER || power > LARGEST_POWER) {
      throw new BadInput(
          "--maxsize is a power of 2 between %s and %s, not %s; 24 stands for 16 MiB"
              .formatted(SMALLEST_POWER, LARGEST_POWER, power));
    }
    return scan ? "8.B.." + Bytes.text(1L << power).replace(' ', '.') : "max";
  }

  private static String line(String flag, Word<?> word, String value) {
    try {
      return line(word.name(), word.canonical(value));
    } catch (BadInput fault) {
      throw new BadInput(flag + ": " + fault.getMessage(), fault.suggestion().orElse(null));
    }
  }

  private static String line(String word, String values) {
    return String.format(Locale.ROOT, "    %-12s %s\n", word, values);
  }
}
