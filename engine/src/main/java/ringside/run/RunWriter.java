package ringside.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.plan.Plan;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.RunInfo.Status;

/** Writes a run as it happens. After every call the folder is a run that opens. */
public final class RunWriter {
  private final Path folder;
  private final String name;
  private String started;
  private final Secrets secrets;
  private final List<PlannedExperiment> plan;
  private final List<String> scripts = new ArrayList<>();
  private final Map<Integer, LaunchInfo> launches = new TreeMap<>();
  private final Map<String, Integer> records = new TreeMap<>();
  private final Set<Warning> warnings = new LinkedHashSet<>();
  private List<HostRecord> hosts = List.of();
  private boolean strict;
  private @Nullable String label;

  /** Starts a partial run in a folder from {@link RunFolders}. */
  public RunWriter(
      Path folder, String name, List<Plan.Source> sources, List<PlannedExperiment> plan) {
    this.folder = folder;
    this.name = name;
    this.secrets = Secrets.of(plan, sources);
    this.started = now();
    this.plan = new ArrayList<>(plan.stream().map(this::hidden).toList());
    sources.forEach(this::keep);
    save(Status.PARTIAL, null, null);
  }

  /** Takes up a stored run again. {@code plan} is its own, with the secrets that it hides. */
  public RunWriter(StoredRun run, List<PlannedExperiment> plan) {
    RunInfo info = run.info();
    this.folder = run.folder();
    this.name = info.name();
    this.started = info.started();
    this.secrets = Secrets.of(plan, info);
    this.plan = new ArrayList<>(info.plan());
    this.hosts = info.hosts();
    this.label = info.label();
    scripts.addAll(info.scripts());
    info.launches().forEach(launch -> launches.put(launch.number(), launch));
    warnings.addAll(info.warnings());
    records.putAll(SampleFiles.count(run));
    save(Status.PARTIAL, null, null);
  }

  /** For a run that was measured before it is written. */
  public void backdate(Instant measured) {
    started = measured.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** Has what could not be judged fail the run, also when it is opened later. */
  public void beStrict() {
    strict = true;
  }

  /** Names the run in histories and overlays. Null keeps the label that it has. */
  public void label(@Nullable String text) {
    label = text == null ? label : secrets.scrub(text);
  }

  /** Records the run's hosts, and the experiments that were fitted again to fewer of them. */
  public void record(List<HostRecord> all, List<PlannedExperiment> refitted) {
    hosts = all.stream().map(this::scrubbed).toList();
    for (PlannedExperiment fresh : refitted) {
      plan.replaceAll(old -> old.name().equals(fresh.name()) ? hidden(fresh) : old);
    }
    save(Status.PARTIAL, null, null);
  }

  private HostRecord scrubbed(HostRecord host) {
    Sickness sickness = host.sickness();
    return sickness == null
        ? host
        : host.sickWith(new Sickness(sickness.symptom(), secrets.scrub(sickness.reason())));
  }

  /** Takes in what was measured elsewhere, and writes run.json only once for all of it. */
  public void adopt(List<LaunchInfo> all, List<Warning> noted) {
    all.forEach(this::put);
    noted.forEach(this::put);
    save(Status.PARTIAL, null, null);
  }

  public Path folder() {
    return folder;
  }

  /** Records a launch, in place of an earlier record of the same number. */
  public void record(LaunchInfo launch) {
    put(launch);
    save(Status.PARTIAL, null, null);
  }

  private void put(LaunchInfo launch) {
    LaunchFailure failure = launch.failure();
    launches.put(
        launch.number(),
        new LaunchInfo(
            launch.number(),
            launch.experiment(),
            secrets.hide(launch.settings()),
            launch.command().stream().map(secrets::scrub).toList(),
            launch.libraries(),
            launch.hosts(),
            launch.ranks(),
            secrets.hide(launch.variables()),
            failure == null
                ? null
                : new LaunchFailure(secrets.scrub(failure.message()), failure.host())));
  }

  /** Returns false for a warning that the run already has. */
  public boolean warn(Warning warning) {
    boolean isNew = put(warning);
    if (isNew) {
      save(Status.PARTIAL, null, null);
    }
    return isNew;
  }

  private boolean put(Warning warning) {
    return warnings.add(
        new Warning(secrets.scrub(warning.message()), secrets.scrub(warning.fix())));
  }

  /** Returns the measurement as stored, without secrets. */
  public Measurement append(Measurement measurement) {
    Measurement stored = measurement.withSettings(secrets.hide(measurement.settings()));
    appendLine(RunFiles.POINTS_PREFIX, stored.launch(), stored);
    return stored;
  }

  /** All the points of one launch, in one write. */
  public void append(int launch, List<Measurement> points) {
    appendLines(
        RunFiles.POINTS_PREFIX,
        launch,
        points.stream().map(one -> one.withSettings(secrets.hide(one.settings()))).toList());
  }

  public void append(LinkRound round) {
    appendLine(
        RunFiles.LINKS_PREFIX, round.launch(), round.withSettings(secrets.hide(round.settings())));
  }

  public void append(Slice slice) {
    appendLine(
        RunFiles.SLICES_PREFIX, slice.launch(), slice.withSettings(secrets.hide(slice.settings())));
  }

  private void appendLine(String prefix, int launch, Record stored) {
    appendLines(prefix, launch, List.of(stored));
  }

  private void appendLines(String prefix, int launch, List<? extends Record> stored) {
    String file = RunFiles.samplesName(prefix, launch);
    try {
      StringBuilder lines = new StringBuilder();
      for (Record one : stored) {
        lines.append(RunFiles.JSON.writeValueAsString(one)).append('\n');
      }
      Files.writeString(
          folder.resolve(RunFiles.SAMPLES).resolve(file), lines, CREATE, APPEND, NOFOLLOW_LINKS);
      records.merge(file, stored.size(), Integer::sum);
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  public void finish(Status status, @Nullable String failure) {
    save(status, now(), failure == null ? null : secrets.scrub(failure));
  }

  private PlannedExperiment hidden(PlannedExperiment experiment) {
    PlannedExperiment tasks = experiment.withSettings(secrets::hide);
    return new PlannedExperiment(
        experiment.name(),
        secrets.hide(experiment.settings()),
        tasks.series(),
        tasks.links(),
        experiment.expectations().stream().map(one -> one.withValues(secrets::hide)).toList());
  }

  private void keep(Plan.Source source) {
    String path = scripts.isEmpty() ? "script.groovy" : placeBesideScript(source.path());
    try {
      Path file = folder.resolve(path);
      Files.createDirectories(Objects.requireNonNull(file.getParent()));
      Files.writeString(file, secrets.scrubScript(source.text()));
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
    scripts.add(path);
  }

  // An include keeps its relative path where that is safe, so that the copy runs again as it is.
  private String placeBesideScript(String included) {
    Path path = Path.of(included).normalize();
    boolean fits =
        !path.isAbsolute()
            && !path.startsWith("..")
            && !path.startsWith(RunFiles.SAMPLES)
            && included.endsWith(".groovy")
            && !scripts.contains(path.toString());
    return fits ? path.toString() : "included/" + scripts.size() + "-" + path.getFileName();
  }

  private void save(Status status, @Nullable String finished, @Nullable String failure) {
    RunInfo info =
        new RunInfo(
            RunInfo.FORMAT,
            status,
            Objects.requireNonNullElse(
                getClass().getPackage().getImplementationVersion(), "unknown"),
            name,
            started,
            finished,
            failure,
            scripts,
            plan,
            List.copyOf(launches.values()),
            List.copyOf(warnings),
            records,
            null,
            hosts,
            strict,
            label);
    write(folder.resolve(RunFiles.INFO), info);
  }

  /** Stores a record as a JSON file of a run, in one step. */
  public static void write(Path file, Record content) {
    try {
      RunFiles.replace(
          file, RunFiles.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(content) + "\n");
    } catch (IOException e) {
      throw cannotWrite(file.resolveSibling(""), e);
    }
  }

  static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static CannotRun cannotWrite(Path folder, IOException cause) {
    String reason =
        switch (cause) {
          case AccessDeniedException _ -> "permission denied";
          case NoSuchFileException _ -> "no folder can be made there";
          case FileAlreadyExistsException file -> file.getFile() + " is a file";
          default -> cause.getMessage();
        };
    String fix =
        Files.exists(folder.resolve(OutputDirectory.MARKER))
            ? "Free some space, and run the command again."
            : Files.exists(folder.resolve(RunFiles.INFO))
                ? "Free some space, and go on with --resume."
                : "Choose another folder with --out.";
    return new CannotRun(
        "cannot write the run to %s (%s). %s".formatted(folder, reason, fix), cause);
  }
}
