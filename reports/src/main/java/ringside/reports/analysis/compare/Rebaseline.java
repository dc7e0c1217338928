package ringside.reports.analysis.compare;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import ringside.fault.BadInput;
import ringside.run.RunInfo;
import ringside.run.RunWriter;
import ringside.run.StoredRun;

/**
 * {@code rebaseline.json}: someone took this run's times as the new normal.
 *
 * @param at in UTC, as ISO 8601
 */
public record Rebaseline(String reason, String at) {
  private static final int LONGEST_REASON = 1_000;

  public static void write(StoredRun run, String reason) {
    if (reason.isBlank() || reason.length() > LONGEST_REASON) {
      throw new BadInput(
          "--reason takes a text of 1 to 1,000 characters, which the history will show.");
    }
    if (run.info().status() != RunInfo.Status.COMPLETE) {
      throw new BadInput(
          run.folder()
              + " is unfinished or has wrong data, so it cannot be a baseline. Name a complete run.");
    }
    RunWriter.write(file(run), new Rebaseline(reason.strip(), Instant.now().toString()));
  }

  public static Path file(StoredRun run) {
    return run.folder().resolve("rebaseline.json");
  }

  static Optional<Rebaseline> read(StoredRun run) {
    Path file = file(run);
    return Files.exists(file)
        ? Optional.of(StoredRun.read(file, Rebaseline.class))
        : Optional.empty();
  }

  /** Whether a run that started then was judged against the baseline before this one. */
  boolean cameAfter(Instant started) {
    try {
      return Instant.parse(at).isAfter(started);
    } catch (DateTimeParseException _) {
      return true;
    }
  }
}
