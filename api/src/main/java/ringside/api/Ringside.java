package ringside.api;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import ringside.coordinator.BundledScripts;
import ringside.coordinator.Coordinator;
import ringside.coordinator.MetricsFile;
import ringside.coordinator.RunObserver;
import ringside.coordinator.RunOutcome;
import ringside.coordinator.RunRequest;
import ringside.dsl.LoadedScript;
import ringside.dsl.Scripts;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.ExitCode;
import ringside.run.RunInfo;

/**
 * A script and the options of its run, which are named as the command line's flags are.
 *
 * {@snippet :
 * Run run = Ringside.script(Path.of("allreduce.groovy")).param("ranks", "4").run();
 * Table results = run.results();
 * }
 *
 * <p>Each option changes this object and returns it. It can be run many times, by one thread at a
 * time. Nothing here prints, or ends the JVM.
 */
public final class Ringside {
  private final String name;
  private final Function<Map<String, String>, LoadedScript> script;
  private final Map<String, String> params = new LinkedHashMap<>();
  private @Nullable Path out;
  private @Nullable Path resume;
  private @Nullable String device;
  private @Nullable Path baseline;
  private @Nullable Double tolerance;
  private @Nullable Path metrics;
  private boolean strict;
  private @Nullable String label;
  private RunListener listener = new RunListener() {};

  private Ringside(Path file, Function<Map<String, String>, LoadedScript> script) {
    this.name = String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
    this.script = script;
  }

  /** A script's file, or the bare name of a bundled script. It is read at each run. */
  public static Ringside script(Path file) {
    requireNonNull(file, "file");
    return new Ringside(file, params -> BundledScripts.load(file, params));
  }

  /**
   * A script that is in no file. It includes from the working folder.
   *
   * @param name stands for the file's name in messages, and names the run
   */
  public static Ringside text(String name, String source) {
    requireNonNull(name, "name");
    requireNonNull(source, "source");
    return new Ringside(Path.of(name), params -> Scripts.loadText(name, source, params));
  }

  /**
   * Reads a stored run, as its samples stand. It needs no MPI, and writes and executes nothing.
   *
   * @throws RingsideException if the folder is no run, or a damaged one
   */
  public static Run open(Path folder) {
    return RingsideException.translating(() -> new Run(RunOutcome.of(folder)));
  }

  /** Sets a {@code param} of the script, as {@code -P} does. */
  public Ringside param(String name, String value) {
    params.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
    return this;
  }

  /** A new or empty folder for the run, in place of {@code runs/<script name>/<UTC time>}. */
  public Ringside out(Path folder) {
    out = requireNonNull(folder, "folder");
    return this;
  }

  /** Finishes a partial run of the same script in its own folder, without repeating points. */
  public Ringside resume(Path folder) {
    resume = requireNonNull(folder, "folder");
    return this;
  }

  /** Overrides the script's device: {@code auto}, {@code host}, {@code cuda} or {@code hip}. */
  public Ringside device(String name) {
    device = requireNonNull(name, "name");
    return this;
  }

  /** A run, or a folder of earlier runs. The exit code is 1 if anything is slower than there. */
  public Ringside baseline(Path folder) {
    baseline = requireNonNull(folder, "folder");
    return this;
  }

  /**
   * The least slowdown against the baseline that counts.
   *
   * @param share such as 0.1 for 10%; 0.05 by default
   */
  public Ringside tolerance(double share) {
    if (share < 0 || !Double.isFinite(share)) {
      throw new RingsideException(
          new BadInput("tolerance takes a share such as 0.1 for 10%, not " + share));
    }
    tolerance = share;
    return this;
  }

  /** Makes the exit code 1 also where a point or a link could not be judged. */
  public Ringside strict() {
    strict = true;
    return this;
  }

  /**
   * Names the run in its report, in histories and in overlays.
   *
   * @throws RingsideException unless it is one line of 1 to 200 characters
   */
  public Ringside label(String text) {
    requireNonNull(text, "text");
    label = RingsideException.translating(() -> RunInfo.checkedLabel(text));
    return this;
  }

  /** Also replaces this file with the run's {@code metrics.prom}, or with a refusal's exit code. */
  public Ringside metrics(Path file) {
    metrics = requireNonNull(file, "file");
    return this;
  }

  /** Follows the run, in place of any listener given before. */
  public Ringside listener(RunListener follower) {
    listener = requireNonNull(follower, "listener");
    return this;
  }

  /**
   * Runs the script, writes its reports, calls its {@code afterRun} and {@code onFinish}, and
   * returns when no rank is left. A failed gate, a launch that dies and wrong data are no
   * exceptions: see {@link Run#exitCode}.
   *
   * <p>Interrupting the thread stops the ranks. The run is returned with exit code 3, keeps its
   * finished points and can be resumed; the thread stays interrupted.
   *
   * @throws RingsideException if the run is refused or interrupted before it starts, or if {@code
   *     afterRun} or {@code onFinish} fails
   */
  public Run run() {
    return ListenerAdapter.around(listener, this::run);
  }

  private Run run(RunObserver observer) {
    MetricsFile file = metrics == null ? null : new MetricsFile(metrics);
    try {
      return new Run(coordinator().run(observer, file));
    } catch (BadInput | CannotRun refusal) {
      if (file != null) {
        file.refused(name, refusal instanceof BadInput ? ExitCode.BAD_INPUT : ExitCode.CANNOT_RUN);
      }
      throw refusal;
    }
  }

  /**
   * Describes the points, launches, memory and launcher lines of a run, for people. It asks the
   * script's hosts what they have, but measures and writes nothing.
   *
   * @throws RingsideException if the run would be refused
   */
  public String dryRun() {
    if (resume != null) {
      throw new RingsideException(new BadInput(RunRequest.RESUME_STANDS_ALONE));
    }
    return ListenerAdapter.around(listener, observer -> coordinator().dryRun(observer));
  }

  private Coordinator coordinator() {
    try {
      Coordinator coordinator =
          new Coordinator(
              new RunRequest(
                  () -> script.apply(params),
                  out,
                  resume,
                  device,
                  baseline,
                  tolerance,
                  strict,
                  label));
      if (!Thread.currentThread().isInterrupted()) {
        return coordinator;
      }
    } catch (RuntimeException failure) {
      // An interrupt surfaces as the failure of whichever step it hit.
      throw Thread.currentThread().isInterrupted() ? CannotRun.ofInterrupt(failure) : failure;
    }
    throw CannotRun.ofInterrupt(new InterruptedException());
  }
}
