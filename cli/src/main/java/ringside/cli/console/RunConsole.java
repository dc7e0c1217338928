package ringside.cli.console;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import ringside.api.PointResult;
import ringside.api.Run;
import ringside.api.RunListener;
import ringside.fault.ExitCode;

/** A run as it happens: results on standard output; warnings and progress on standard error. */
public class RunConsole implements RunListener, AutoCloseable {
  private final Columns columns;
  private final boolean quiet;
  private final ProgressBar bar;
  private final StopSignals signals = new StopSignals();
  private String heading = "";

  /** Stops the run, as SIGPIPE would if the JVM did not ignore it. */
  public static final class ClosedPipe extends RuntimeException {
    private static final long serialVersionUID = 1;

    private ClosedPipe() {
      super(
          "standard output is closed. Finish it with --resume, and add --quiet if nothing reads the table.");
    }
  }

  public RunConsole(Columns columns, boolean quiet) {
    this.columns = columns;
    this.quiet = quiet;
    bar = new ProgressBar(quiet);
  }

  public static void printWarning(String text) {
    System.err.println("Warning: " + text);
  }

  @Override
  public void started(Path folder) {
    signals.interruptThisThread();
  }

  @Override
  public void progress(int done, int total) {
    bar.set(done, total);
  }

  @Override
  public void message(Level level, String text) {
    bar.clear();
    if (level == Level.WARNING) {
      printWarning(text);
    } else if (level == Level.ERROR || !quiet) {
      System.err.println(text);
    }
    bar.draw();
  }

  @Override
  public void measured(String series, List<PointResult> groups) {
    if (!quiet) {
      boolean grouped = groups.size() > 1;
      bar.clear();
      if (!series.equals(heading)) {
        System.out.println(
            (heading.isEmpty() ? "" : "\n")
                + series
                + (groups.isEmpty() ? "" : "\n" + columns.header(groups.getFirst(), grouped)));
        heading = series;
      }
      groups.forEach(group -> System.out.println(columns.row(group, grouped)));
    }
    if (System.out.checkError()) {
      throw new ClosedPipe();
    }
  }

  @Override
  public void finished(Run run) {
    bar.set(0, 0);
    if (quiet) {
      run.failedGates().forEach(System.err::println);
    } else {
      System.out.println();
      run.summaryBesideDoubts().forEach(System.out::println);
      System.out.println("Report: " + run.folder().resolve("report.html"));
    }
    // After a signal the script's onFinish is still to come, and the JVM must wait for it.
    if (run.exitCode() < ExitCode.CANNOT_RUN) {
      signals.close();
    }
  }

  @Override
  public void close() {
    bar.set(0, 0);
    signals.close();
  }
}
