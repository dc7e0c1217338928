package ringside.cli.commands;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import ringside.api.Ringside;
import ringside.cli.console.Columns;
import ringside.cli.console.RunConsole;
import ringside.fault.ExitCode;

/** The options of every command that runs a script. */
final class RunOptions {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "A new folder for the run (default: <UTC time> in --baseline, or in runs/<script name>).")
  private @Nullable Path out;

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description = "Names the run in history and overlays.")
  private @Nullable String label;

  @Option(names = "--device", paramLabel = "NAME", description = "Overrides the script's device.")
  private @Nullable String device;

  @Option(
      names = "--dry-run",
      description = "Shows points, launches, memory and launcher lines only.")
  private boolean dryRun;

  @Option(
      names = "--resume",
      paramLabel = "DIR",
      description = "Finishes a partial run of the same script, without repeating points.")
  private @Nullable Path resume;

  @Option(names = "--quiet", description = "Prints only warnings and errors.")
  private boolean quiet;

  @Option(
      names = "--baseline",
      paramLabel = "DIR",
      description =
          "A run, or a folder of earlier runs. Exit 1 if anything is slower, or cannot be compared.")
  private @Nullable Path baseline;

  @Mixin private Tolerance tolerance = new Tolerance();

  @Option(names = "--strict", description = "Exit 1 also if anything could not be judged.")
  private boolean strict;

  @Option(
      names = "--metrics",
      paramLabel = "FILE",
      description = "Also replaces FILE with the run's metrics.prom, in one step.")
  private @Nullable Path metrics;

  /** Returns the exit code. */
  int run(Ringside script, Columns columns) {
    Optional.ofNullable(out).ifPresent(script::out);
    Optional.ofNullable(label).ifPresent(script::label);
    Optional.ofNullable(device).ifPresent(script::device);
    Optional.ofNullable(resume).ifPresent(script::resume);
    Optional.ofNullable(baseline).ifPresent(script::baseline);
    Optional.ofNullable(metrics).ifPresent(script::metrics);
    if (tolerance.isGiven()) {
      script.tolerance(tolerance.share());
    }
    if (strict) {
      script.strict();
    }
    try (RunConsole console = new RunConsole(columns, quiet)) {
      script.listener(console);
      if (dryRun) {
        System.out.print(script.dryRun());
        return ExitCode.OK;
      }
      return script.run().exitCode();
    }
  }
}
