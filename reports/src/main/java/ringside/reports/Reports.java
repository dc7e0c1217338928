package ringside.reports;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.reports.analysis.compare.Summary;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.render.export.HostsCsv;
import ringside.reports.render.export.LinksCsv;
import ringside.reports.render.export.LinksJson;
import ringside.reports.render.export.SeriesCsv;
import ringside.reports.render.export.StepsCsv;
import ringside.reports.render.export.Tables;
import ringside.reports.render.export.VerdictJson;
import ringside.reports.render.page.JunitReport;
import ringside.reports.render.page.Report;
import ringside.run.RunFiles;
import ringside.run.SamplesStamp;
import ringside.run.StoredRun;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.Table;
import tech.tablesaw.io.csv.CsvReadOptions;

/** Derives a run's tables and reports from its samples. */
public final class Reports {
  private Reports() {}

  /** As {@link #conclude}, for the leading findings as sentences. It never shortens a table. */
  public static List<String> write(StoredRun run) {
    if (Files.exists(run.folder().resolve("results.csv"))) {
      Tables.prepareInBackground();
    }
    SamplesStamp stamp = SamplesStamp.of(run);
    Analysis analysis = Analysis.of(run);
    requireNoLoss(analysis);
    return conclude(analysis, stamp).sentences();
  }

  /** Refuses what {@link #write} would, for a caller that changes the run first. */
  public static void requireNoLoss(StoredRun run) {
    requireNoLoss(Analysis.of(run));
  }

  // The run.json of an older or a killed run does not count all its records, but its tables may.
  private static void requireNoLoss(Analysis analysis) {
    Path folder = analysis.run().folder();
    Path results = folder.resolve("results.csv");
    Path links = folder.resolve("links.csv");
    long launches = analysis.results().stream().mapToLong(row -> row.launches().size()).sum();
    boolean lostLinks = analysis.links().isEmpty() && Files.exists(links);
    if (lostLinks || launches < launchesIn(results)) {
      Path table = lostLinks ? links : results;
      throw new BadInput(
          "%s has lost samples: they give less than %s holds. Restore them from a copy, or delete that file to report what is left."
              .formatted(folder, table.getFileName()));
    }
  }

  private static long launchesIn(Path results) {
    try (Reader text = Files.newBufferedReader(results)) {
      CsvReadOptions.Builder launches =
          CsvReadOptions.builder(text)
              .maxCharsPerColumn(-1)
              .columnTypes(name -> name.equals("launches") ? ColumnType.LONG : ColumnType.SKIP);
      return (long) Table.read().csv(launches).longColumn("launches").sum();
    } catch (IOException | RuntimeException noTable) {
      return 0;
    }
  }

  /** Reads the run, and writes nothing. */
  public static Conclusion read(StoredRun run) {
    return new Conclusion(Analysis.of(run));
  }

  /** Also writes the tables and reports into the run's folder. */
  public static Conclusion conclude(StoredRun run) {
    SamplesStamp stamp = SamplesStamp.of(run);
    return conclude(Analysis.of(run), stamp);
  }

  /** Renews only the cache that baselines and histories read. */
  static void summarize(StoredRun run) {
    SamplesStamp stamp = SamplesStamp.of(run);
    summarize(Analysis.of(run), stamp);
  }

  private static void summarize(Analysis analysis, SamplesStamp stamp) {
    save(
        analysis.run().folder().resolve(Summary.FILE),
        out -> out.write(Summary.text(stamp, analysis.results(), analysis.run().info())));
  }

  private static Conclusion conclude(Analysis analysis, SamplesStamp stamp) {
    StoredRun run = analysis.run();
    Conclusion conclusion = new Conclusion(analysis);
    Report report = Report.of(analysis, conclusion.findings());
    Map<String, String> documents = report.files();
    documents.put("junit.xml", JunitReport.text(analysis, conclusion.findings()));
    save(run.folder().resolve("results.csv"), out -> SeriesCsv.results(analysis, out));
    save(run.folder().resolve("fits.csv"), out -> SeriesCsv.fits(analysis, out));
    if (!analysis.links().isEmpty()) {
      save(run.folder().resolve("links.csv"), out -> LinksCsv.write(analysis, out));
      save(run.folder().resolve("links.json"), out -> LinksJson.write(analysis.links(), out));
    }
    if (!analysis.steps().isEmpty()) {
      save(run.folder().resolve("steps.csv"), out -> StepsCsv.write(analysis, out));
    }
    if (analysis.hosts().size() > 1 || analysis.asksOfHosts()) {
      save(run.folder().resolve("hosts.csv"), out -> HostsCsv.write(analysis.hosts(), out));
    }
    writeVerdict(run.folder(), conclusion, conclusion.exitCode());
    saveAll(run.folder(), documents);
    summarize(analysis, stamp);
    return conclusion;
  }

  /** Writes the files that hold the exit code. A script's own code can still raise it. */
  public static void writeVerdict(Path folder, Conclusion conclusion, int exitCode) {
    save(
        folder.resolve("verdict.json"),
        out -> VerdictJson.write(exitCode, conclusion.findings(), out));
    save(folder.resolve("metrics.prom"), conclusion.metrics(exitCode));
  }

  /** {@code files} holds each text by its path relative to {@code directory}. */
  static void saveAll(Path directory, Map<String, String> files) {
    files.forEach((path, text) -> {
      for (Path parent = Path.of(path).getParent(); parent != null; parent = parent.getParent()) {
        RunFiles.requireNoSymbolicLink(directory.resolve(parent));
      }
      save(directory.resolve(path), out -> out.write(text));
    });
  }

  static void save(Path file, RunFiles.Content text) {
    try {
      Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
      RunFiles.replace(file, text);
    } catch (IOException e) {
      throw new CannotRun(
          "cannot write %s (%s). Free some space, or copy the run to a folder of your own."
              .formatted(file, e),
          e);
    }
  }
}
