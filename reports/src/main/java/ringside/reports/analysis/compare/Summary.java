package ringside.reports.analysis.compare;

import static ringside.reports.analysis.results.Grouping.inOrder;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.SeriesKey;
import ringside.run.Check;
import ringside.run.RunFiles;
import ringside.run.RunInfo;
import ringside.run.SamplesStamp;
import ringside.run.StoredRun;

/**
 * All that the gate and a history need of a run's samples. A year of them is gigabytes, so each run
 * keeps this beside its reports. It is a cache: one that is missing, damaged or stale is made anew.
 */
public record Summary(
    int version, SamplesStamp samples, long wrongPoints, List<SeriesTimes> series) {
  public static final String FILE = ".summary.json";

  private static final int VERSION = 3;
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  /** A series' sound points. */
  public record SeriesTimes(SeriesKey key, Readings readings) {}

  /** The content of {@link #FILE}, for results read after {@code samples} was taken. */
  public static String text(SamplesStamp samples, List<Result> results, RunInfo run) {
    return of(samples, results, run).text();
  }

  /** Of a run in a folder of nights, where the next night will want it again. */
  static Summary of(StoredRun run) {
    return cached(run)
        .orElseGet(() -> {
          Summary made = of(SamplesStamp.of(run), Result.allOf(run), run.info());
          try {
            if (run.info().status() == RunInfo.Status.COMPLETE) {
              RunFiles.replace(run.folder().resolve(FILE), made.text());
            }
          } catch (IOException _) {
            // Someone else's folder is read whole each time.
          }
          return made;
        });
  }

  static List<SeriesTimes> seriesOf(List<Result> results, RunInfo run) {
    return results.stream()
        .filter(Result::isSound)
        .collect(inOrder(Result::series))
        .entrySet()
        .stream()
        .map(one ->
            new SeriesTimes(
                one.getKey(),
                Readings.of(
                    one.getValue().stream()
                        .sorted(Comparator.comparingLong(Result::sizeBytes))
                        .toList(),
                    run)))
        .toList();
  }

  private static Summary of(SamplesStamp samples, List<Result> results, RunInfo run) {
    long wrong = results.stream().filter(point -> point.check() == Check.WRONG).count();
    return new Summary(VERSION, samples, wrong, seriesOf(results, run));
  }

  private static Optional<Summary> cached(StoredRun run) {
    try {
      return Optional.ofNullable(JSON.readValue(run.folder().resolve(FILE).toFile(), Summary.class))
          .filter(summary -> summary.version == VERSION && summary.samples.holdsFor(run));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private String text() {
    try {
      return JSON.writeValueAsString(this) + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
