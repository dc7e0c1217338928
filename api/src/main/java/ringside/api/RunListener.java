package ringside.api;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;

/**
 * Follows a run. Its methods are called on the thread that called {@link Ringside#run}, and the
 * ranks wait between two points until they return.
 *
 * <p>If one throws, the run stops as at an interrupt, and {@link Ringside#run} throws the same.
 */
public interface RunListener {
  /** The run has its folder, and its first launch is next. */
  default void started(Path folder) {}

  /** Counts points and rounds of links. The total grows when something is measured again. */
  default void progress(int done, int total) {}

  /**
   * A point, or a round of links, is measured and stored.
   *
   * @param series a title for people, which all points of one series and launch share
   * @param groups a result for each group of ranks; none for links, which have too many pairs
   */
  default void measured(String series, List<PointResult> groups) {}

  /**
   * Text for people.
   *
   * @param level {@code INFO} for a remark on progress, {@code WARNING} for a reason to trust the
   *     run less, {@code ERROR} for a fault or a line that a rank or the launcher printed
   */
  default void message(Level level, String text) {}

  /**
   * A launch has ended, well or not, and the next starts when this returns.
   *
   * @param launch its number in {@code run.json}, from 1
   */
  default void launchEnded(int launch) {}

  /** The reports are written, and the script's {@code afterRun} is next. */
  default void finished(Run run) {}
}
