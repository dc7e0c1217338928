package ringside.coordinator.tuning;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.plan.BackendKind;
import ringside.plan.Experiment;
import ringside.plan.Names;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Task;
import ringside.plan.Words;
import ringside.reports.TuningReports;
import ringside.reports.analysis.tuning.Deployment;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Tuning;
import ringside.run.RunFolders;
import ringside.run.RunInfo;
import ringside.run.RunLock;
import ringside.run.RunWriter;
import ringside.run.StoredRun;
import ringside.runner.launch.Launcher;
import ringside.runner.launch.OpenMpi;
import ringside.runner.schedule.Resumption;
import ringside.runner.schedule.Schedule;
import ringside.runner.schedule.Scheduler;
import ringside.wire.Job;

/** Owns a tuning, from its script to the files that a job deploys. */
public final class Tuner {
  /** The folder, within a tuning's, of the run that holds all that it measured. */
  private static final String RUN = "run";

  /** Hears how a tuning goes. */
  public interface Reporter {
    void note(String line);

    void warn(Warning warning);
  }

  /**
   * Which candidates to try beyond the default set.
   *
   * @param tunesChannels NCCL's channel limits
   * @param assumeCommutative Open MPI's algorithms that are correct only for some legal calls
   */
  public record Options(boolean tunesChannels, boolean assumeCommutative) {}

  private final Plan plan;
  private final Path folder;
  private final Options options;
  private final Reporter reporter;
  private final Launcher launcher;
  private final Schedule schedule;
  private final Drafts drafts;
  private final List<Warning> leftOut = new ArrayList<>();

  public Tuner(Plan plan, Path folder, Options options, Reporter reporter) {
    this.plan = plan;
    this.folder = folder;
    this.options = options;
    this.reporter = reporter;
    launcher = Launcher.of(plan);
    schedule = Scheduler.schedule(plan, launcher);
    drafts = new Drafts(folder.resolve(RUN).resolve("drafts"));
  }

  static BadInput alreadyForced(String variable) {
    return new BadInput(
        variable
            + " already forces an algorithm, so there is no default to beat. Take it out of the script, the environment and the library's own files.");
  }

  /** With {@code resumes}, goes on with the tuning in the folder, if one has begun there. */
  public Tuning run(boolean resumes) {
    Path run = folder.resolve(RUN);
    boolean begun = resumes && Files.exists(run.resolve("run.json"));
    List<Job> jobs =
        begun ? new Resumption(StoredRun.open(run), plan, schedule).planned() : schedule.jobs();
    List<Subject> subjects = subjects(jobs);
    Tunable library = library(subjects);
    launcher.admit(schedule);
    if (!begun) {
      RunFolders.claimForFiles(folder);
    }
    try (var _ =
        begun ? RunLock.onStoredRun(run) : RunLock.onNewRun(RunFolders.claimExactly(run))) {
      RunWriter writer =
          begun
              ? new RunWriter(StoredRun.open(run).remains(), schedule.experiments())
              : new RunWriter(run, plan.name(), plan.sources(), schedule.experiments());
      Attempts attempts = new Attempts(launcher, writer, reporter);
      Stream.concat(schedule.warnings().stream(), leftOut.stream()).forEach(attempts::warn);
      Tuning tuning = tune(library, library.admit(subjects, attempts), attempts);
      writer.finish(RunInfo.Status.COMPLETE, null);
      TuningReports.write(tuning, folder);
      return tuning;
    }
  }

  /** A rule knows only op, ranks and size, so the first series of each stands for the others. */
  private List<Subject> subjects(List<Job> jobs) {
    Map<List<Object>, Subject> subjects = new LinkedHashMap<>();
    Set<String> without = new TreeSet<>();
    Set<String> repeated = new TreeSet<>();
    for (int at = 0; at < jobs.size(); at++) {
      Job job = jobs.get(at);
      Experiment experiment =
          plan.experiments().stream()
              .filter(one -> one.name().equals(job.experiment()))
              .findAny()
              .orElseThrow();
      for (Task task : job.tasks()) {
        if (task instanceof Series series && canHaveRules(series)) {
          Subject next = Subject.of(experiment, schedule.launches().get(at).withJob(job), series);
          Subject first =
              subjects.computeIfAbsent(
                  List.of(next.target().op(), next.target().ranks()), _ -> next);
          if (!first.series().equals(series)) {
            repeated.add(first.target().text());
          }
        } else {
          without.add(task instanceof Series ? Names.of(task.settings().get(Words.OP)) : "links");
        }
      }
    }
    String why =
        "Rules are for blocking collectives that have algorithms, on like groups of two ranks or more.";
    if (subjects.isEmpty()) {
      throw new BadInput(
          "there is nothing to tune in %s. %s".formatted(String.join(", ", without), why));
    }
    if (!without.isEmpty()) {
      leftOut.add(new Warning("Not tuned: " + String.join(", ", without) + ".", why));
    }
    if (!repeated.isEmpty()) {
      leftOut.add(
          new Warning(
              "Only the first series of %s is tuned, as a rule cannot tell them apart."
                  .formatted(String.join(" and of ", repeated)),
              "Put the values that your job uses first."));
    }
    return List.copyOf(subjects.values());
  }

  private static boolean canHaveRules(Series series) {
    int ranks = series.groups().getFirst().size();
    return ranks > 1
        && series.groups().stream().allMatch(group -> group.size() == ranks)
        && (usesNccl(series)
            ? NcclTunable.hasRulesFor(series.settings())
            : OpenMpiTunable.hasRulesFor(series.settings()));
  }

  private static boolean usesNccl(Series series) {
    return series.settings().get(Words.BACKEND) == BackendKind.NCCL;
  }

  private Tunable library(List<Subject> subjects) {
    if (subjects.stream().allMatch(one -> usesNccl(one.series()))) {
      if (options.assumeCommutative) {
        leftOut.add(
            new Warning("--assume-commutative has no effect on NCCL.", "Remove the option."));
      }
      return new NcclTunable(subjects, options.tunesChannels, launcher, drafts);
    }
    if (subjects.stream().anyMatch(one -> usesNccl(one.series()))) {
      throw new BadInput(
          "a tuning is of one library, and this script uses MPI and NCCL. Give it one backend.");
    }
    if (options.tunesChannels) {
      throw new BadInput("--channels is for NCCL, and this script runs on MPI. Leave it out.");
    }
    return new OpenMpiTunable(
        OpenMpi.find(System.getenv()), subjects, options.assumeCommutative, drafts);
  }

  private Tuning tune(Tunable library, List<Subject> subjects, Attempts attempts) {
    CandidateRace race = new CandidateRace(library, attempts);
    Search search = new Search(library, race, subjects);
    WinnersBySize bySize = search.run();
    WinnersBySize deployed = library.choosesBySize() ? bySize : search.oneForEachOp();
    Confirmation confirmation =
        new Confirmation(library, attempts, race, drafts, subjects, deployed);
    confirmation.run();
    List<Rule> rules = deployed.rules(subjects);
    Plan.Source file = library.file(bySize.rules(subjects));
    Deployment how =
        library.deploy(rules, folder.resolve(file.path()).toAbsolutePath().normalize());
    StoredRun run = attempts.run();
    return new Tuning(
        plan.name(),
        libraryIn(run.info(), library instanceof NcclTunable ? "[NR]CCL" : "Open MPI"),
        run.sources(),
        rules,
        library.choosesBySize() ? List.of() : bySize.rules(subjects),
        new Deployment(file, how.variables(), how.choosesBySize(), how.remarks()),
        confirmation.gains(),
        confirmation.losses(),
        race.dropouts(),
        run.info().warnings());
  }

  private static String libraryIn(RunInfo run, String name) {
    return run.launches().getLast().libraries().stream()
        .filter(library -> library.name().matches(name))
        .map(library -> library.name() + " " + library.version())
        .findAny()
        .orElseThrow();
  }
}
