package ringside.reports.analysis.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.reports.analysis.compare.RollingBaseline.Standing;
import ringside.run.RunWriter;
import ringside.run.StoredRun;
import ringside.run.StoredRuns;

/** {@code comparison.json}: how a run stood against its baseline. */
public final class ComparisonFile {
  private static final String NAME = "comparison.json";

  private ComparisonFile() {}

  public static Optional<Comparison> read(StoredRun run) {
    Path file = run.folder().resolve(NAME);
    return Files.exists(file)
        ? Optional.of(StoredRun.read(file, Comparison.class))
        : Optional.empty();
  }

  public static void write(Path runFolder, Comparison comparison) {
    RunWriter.write(runFolder.resolve(NAME), comparison);
  }

  /** For a run that goes on, and so outgrows its comparison. */
  public static void remove(Path runFolder) {
    try {
      Files.deleteIfExists(runFolder.resolve(NAME));
    } catch (IOException e) {
      throw new CannotRun(
          "cannot remove " + runFolder.resolve(NAME) + ". Check its permissions.", e);
    }
  }

  public static boolean exists(Path runFolder) {
    return Files.exists(runFolder.resolve(NAME));
  }

  /** Of a complete run. It reads no further than the verdict and {@code incomplete}. */
  static Standing standingOf(StoredRun run) {
    Path file = run.folder().resolve(NAME);
    if (!Files.exists(file)) {
      return Standing.UNJUDGED;
    }
    try {
      String verdict = StoredRuns.field(file, "verdict");
      if (verdict.equals(Outcome.CANNOT_TELL.word())) {
        return isIncomplete(file) ? Standing.UNFINISHED : Standing.INCONCLUSIVE;
      }
      return verdict.equals(Outcome.SLOWER.word()) ? Standing.FAILED : Standing.PASSED;
    } catch (IOException e) {
      throw new BadInput(
          file + " is damaged: " + e.getMessage() + ". Remove it, or compare again with --save.");
    }
  }

  private static boolean isIncomplete(Path file) {
    try {
      return Boolean.parseBoolean(StoredRuns.field(file, "incomplete"));
    } catch (IOException _) {
      // Earlier releases do not write the field.
      return false;
    }
  }
}
