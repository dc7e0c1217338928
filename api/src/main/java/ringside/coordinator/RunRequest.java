package ringside.coordinator;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import ringside.dsl.LoadedScript;
import ringside.fault.BadInput;
import ringside.plan.Experiment;
import ringside.plan.Plan;
import ringside.plan.Words;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.SlowdownTest;
import ringside.run.RunFolders;
import ringside.run.StoredRuns;

/**
 * A script and the options of its run.
 *
 * @param tolerance the least slowdown that counts, as a share
 * @param strict whether what could not be judged fails the run
 */
public record RunRequest(
    Supplier<LoadedScript> script,
    @Nullable Path out,
    @Nullable Path resume,
    @Nullable String device,
    @Nullable Path baseline,
    @Nullable Double tolerance,
    boolean strict,
    @Nullable String label) {

  public static final String RESUME_STANDS_ALONE =
      "--resume goes on in its own folder, so leave out --out and --dry-run.";

  /** Without options. */
  public RunRequest(Supplier<LoadedScript> script) {
    this(script, null, null, null, null, null, false, null);
  }

  double toleranceOrDefault() {
    return Objects.requireNonNullElse(tolerance, SlowdownTest.DEFAULT_TOLERANCE);
  }

  /** The script's plan under these options, which are refused here if they make no sense. */
  Plan applyTo(Plan plan) {
    if (resume != null && out != null) {
      throw new BadInput(RESUME_STANDS_ALONE);
    }
    checkBaseline(
        out == null ? RunFolders.home(RunFolders.RUNS, plan.name()) : out.resolveSibling(""));
    if (device == null) {
      return plan;
    }
    List<String> chosen = List.of(Words.DEVICE.canonical(device));
    List<Experiment> experiments =
        plan.experiments().stream()
            .map(experiment -> {
              Map<String, List<String>> axes = new LinkedHashMap<>(experiment.axes());
              axes.put(Words.DEVICE.column(), chosen);
              return experiment.withAxes(axes);
            })
            .toList();
    return new Plan(plan.name(), experiments, plan.sources());
  }

  /** Without {@code out}, the run joins its baseline if that is a writable directory of runs. */
  Path claimRunDirectory(String scriptName) {
    if (out != null
        || baseline == null
        || !Files.isDirectory(baseline)
        || !Files.isWritable(baseline)
        || StoredRuns.isClaimed(baseline)) {
      return RunFolders.claim(out, scriptName);
    }
    // The last element must be a name, which "." and ".." are not.
    Path directory =
        baseline.endsWith(".") || baseline.endsWith("..")
            ? baseline.toAbsolutePath().normalize()
            : baseline;
    return RunFolders.claimUnder(
        directory.resolveSibling(""), String.valueOf(directory.getFileName()), Instant.now());
  }

  /** {@code home} is where the run goes: on the first night it may be a baseline not yet made. */
  private void checkBaseline(Path home) {
    if (baseline == null) {
      if (tolerance != null) {
        throw new BadInput("--tolerance needs --baseline.");
      }
    } else if (Files.exists(baseline)
        || !baseline.toAbsolutePath().normalize().equals(home.toAbsolutePath().normalize())) {
      Baseline.check(baseline);
    }
  }
}
