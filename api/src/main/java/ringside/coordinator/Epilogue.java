package ringside.coordinator;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import ringside.dsl.LoadedScript;
import ringside.fault.BadInput;
import ringside.fault.ExitCode;
import ringside.reports.Reports;

/**
 * What follows the reports: the script's own code, and then the metrics with the final exit code.
 */
final class Epilogue {
  private RunOutcome outcome;
  private @Nullable BadInput firstFault;

  private Epilogue(RunOutcome outcome) {
    this.outcome = outcome;
  }

  /** Throws the first fault of the script's code, once all of it has had its turn. */
  static void run(
      LoadedScript script,
      RunOutcome outcome,
      RunObserver observer,
      @Nullable MetricsFile metrics) {
    // An interrupt would close any file that is written from here on.
    boolean interrupted = Thread.interrupted();
    try {
      new Epilogue(outcome).run(script, observer, metrics);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void run(LoadedScript script, RunObserver observer, @Nullable MetricsFile metrics) {
    if (outcome.exitCode() < ExitCode.BAD_INPUT) {
      attempt(() ->
          script
              .afterRun()
              .forEach(step ->
                  step.accept(outcome.conclusion().orElseThrow().results(), outcome.folder())));
    }
    script.onFinish().forEach(step -> attempt(() -> step.accept(observer.forScript(outcome))));
    if (metrics != null) {
      outcome
          .conclusion()
          .ifPresentOrElse(
              it -> metrics.replace(it.metrics(outcome.exitCode())),
              () -> metrics.refused(script.plan().name(), outcome.exitCode()));
    }
    if (firstFault != null && outcome.exitCode() == ExitCode.BAD_INPUT) {
      throw firstFault;
    } else if (firstFault != null) {
      // The run's own higher code must not be lost.
      observer.printed(firstFault.text());
    }
  }

  private void attempt(Runnable code) {
    try {
      code.run();
    } catch (BadInput fault) {
      firstFault = Objects.requireNonNullElse(firstFault, fault);
      outcome =
          new RunOutcome(
              outcome.folder(),
              Math.max(outcome.exitCode(), ExitCode.BAD_INPUT),
              outcome.conclusion());
      outcome
          .conclusion()
          .ifPresent(it -> Reports.writeVerdict(outcome.folder(), it, outcome.exitCode()));
    }
  }
}
