package ringside.coordinator.tuning;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.plan.Bytes;
import ringside.plan.Experiment;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.plan.Sizes;
import ringside.plan.Words;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Deployment;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.render.export.NcclTunerFile;
import ringside.run.LaunchInfo;
import ringside.runner.schedule.Scheduler;
import ringside.runner.schedule.Site;
import ringside.wire.Job;

/** NCCL or RCCL. It reads its variables once, so each candidate has launches of its own. */
final class NcclTunable implements Tunable {
  private static final String PLUGIN = "NCCL_TUNER_PLUGIN";
  private static final String CONFIG = "NCCL_TUNER_CONFIG_FILE";
  private static final String ALGO = "NCCL_ALGO";
  private static final String PROTO = "NCCL_PROTO";

  /** As the plug-in spells them. NCCL has no list to ask for, but refuses those that it lacks. */
  private static final List<String> ALGORITHMS =
      List.of("ring", "tree", "collnet_direct", "collnet_chain", "nvls", "nvls_tree", "pat");

  private static final List<String> PROTOCOLS = List.of("ll", "ll128", "simple");
  private static final List<Integer> CHANNELS = List.of(2, 4, 8, 16, 32);
  private static final Pattern NOTE = Pattern.compile("algorithm (\\w+), protocol (\\w+)");

  /** NCCL's own choice is read up to here, where it has long settled. */
  private static final long SURVEYED_BYTES = Bytes.GIB;

  /** From here on, forcing an algorithm that cannot run is an error, and not a silent Ring. */
  private static final int MIN_VERSION = 2_24;

  private static final Pattern MAJOR_MINOR = Pattern.compile("(\\d+)\\.(\\d+)");

  private final Optional<String> plugin;
  private final boolean tunesChannels;
  private final Site site;
  private final Drafts drafts;

  /** What NCCL runs by itself, at each power of two. */
  private final Map<Target, NcclTuningLog> defaultLogs = new HashMap<>();

  /** Whether the plug-in was seen to follow the file, and to leave other calls alone. */
  private boolean usesPlugin;

  NcclTunable(List<Subject> subjects, boolean tunesChannels, Site site, Drafts drafts) {
    for (Subject subject : subjects) {
      String arguments =
          String.join(" ", subject.launch().job().settings().get(Words.LAUNCHER_ARGS));
      for (String name : List.of(ALGO, PROTO, CONFIG)) {
        if (subject.variable(name).isPresent()
            || arguments.contains(name + "=")
            || isInConfFile(subject, name)) {
          throw Tuner.alreadyForced(name);
        }
      }
    }
    this.plugin =
        subjects
            .getFirst()
            .variable(PLUGIN)
            .filter(name -> !name.equals("none"))
            .map(name ->
                name.contains("/") ? Path.of(name).toAbsolutePath().normalize().toString() : name);
    this.tunesChannels = tunesChannels;
    this.site = site;
    this.drafts = drafts;
  }

  private static boolean isInConfFile(Subject subject, String name) {
    String own =
        subject.variable("NCCL_CONF_FILE").orElse(System.getProperty("user.home") + "/.nccl.conf");
    for (Path file : List.of(Path.of(own), Path.of("/etc/nccl.conf"))) {
      try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
        if (lines.anyMatch(line -> line.startsWith(name + "="))) {
          return true;
        }
      } catch (IOException | UncheckedIOException _) {
        // NCCL passes over a file that it cannot read.
      }
    }
    return false;
  }

  static boolean hasRulesFor(Settings series) {
    return NcclTunerFile.COLLECTIVES.containsKey(series.get(Words.OP));
  }

  @Override
  public List<Subject> admit(List<Subject> subjects, Attempts attempts) {
    for (Subject subject : subjects) {
      Subject survey = createSurvey(subject);
      NcclTuningLog log = probe(survey, survey.sizes(), "default", untuned(), attempts);
      requireVersion(attempts);
      if (log.hasSymmetricKernel()) {
        throw new BadInput(
            "cannot tune %s: NCCL runs a symmetric kernel, which no rule selects. Remove registration symmetric."
                .formatted(subject.target().text()));
      }
      if (log.findLargestCall().isEmpty()) {
        throw new BadInput(
            "cannot tune %s: NCCL logged no algorithm under %s. Use an --out directory that every host can write to."
                .formatted(subject.target().text(), drafts.folder()));
      }
      defaultLogs.put(subject.target(), log);
    }
    if (plugin.isEmpty()) {
      attempts.printed(
          "NCCL_TUNER_PLUGIN is not set, so the gains will be those of plain variables.");
    } else {
      usesPlugin = checkPlugin(subjects.getFirst(), attempts);
    }
    if (tunesChannels && !usesPlugin) {
      attempts.warn(
          new Warning(
              "--channels has no effect: only the tuner plug-in can deploy a channel limit.",
              "Name the patched example tuner in " + PLUGIN + "."));
    }
    return subjects;
  }

  private Subject createSurvey(Subject subject) {
    long maxBytes = Math.max(largestFor(subject), subject.sizes().getLast());
    Sizes sizes = new Sizes(List.of(Sizes.Ladder.doubling(8, maxBytes)));
    return subject.with(subject.target().op(), sizes.expand(0));
  }

  /** Makes an untimed call at each of {@code sizes}, and returns NCCL's log of them. */
  private NcclTuningLog probe(
      Subject subject,
      List<Long> sizes,
      String name,
      Map<String, String> variables,
      Attempts attempts) {
    Path directory = drafts.resolve(Names.digest(subject.target().text() + name) + "-logs");
    Map<String, String> withLogging = new TreeMap<>(variables);
    withLogging.putAll(NcclTuningLog.prepareLogging(directory));
    attempts.measure(
        "probe",
        sizes.stream().map(size -> Attempt.of(subject, size, name, withLogging).once()).toList());
    return NcclTuningLog.read(directory);
  }

  private static void requireVersion(Attempts attempts) {
    for (LaunchInfo.Library library : attempts.run().info().launches().getLast().libraries()) {
      Matcher version = MAJOR_MINOR.matcher(library.version());
      if (library.name().matches("[NR]CCL")
          && version.lookingAt()
          && Integer.parseInt(version.group(1)) * 100 + Integer.parseInt(version.group(2))
              < MIN_VERSION) {
        throw new BadInput(
            "cannot tune %s %s, which silently replaces a forced algorithm that it cannot run. Use version 2.24 or later."
                .formatted(library.name(), library.version()));
      }
    }
  }

  /** Whether a large call that matches no row is seen to keep more than one channel. */
  private boolean checkPlugin(Subject subject, Attempts attempts) {
    proveLoading(List.of(), subject, attempts);
    int defaultChannelCount = getLargestDefaultCall(subject).channelCount();
    boolean keepsChannels =
        probeFile(List.of(), createSurvey(subject), attempts)
            .filter(call -> call.channelCount() > 1)
            .isPresent();
    if (!keepsChannels) {
      attempts.warn(
          new Warning(
              "%s is not used: with it, a call that has no rule ran on 1 channel (without it: %s)."
                  .formatted(plugin.orElseThrow(), defaultChannelCount),
              "In its source directory, run %s and make. Then add --resume."
                  .formatted(NcclTunerFile.PLUGIN_PATCH_COMMAND)));
    }
    return keepsChannels;
  }

  private NcclTuningLog getDefaultLog(Subject subject) {
    return Objects.requireNonNull(defaultLogs.get(subject.target()));
  }

  private NcclTuningLog.LoggedCall getLargestDefaultCall(Subject subject) {
    return getDefaultLog(subject).findLargestCall().orElseThrow();
  }

  /** What NCCL runs at the largest size of {@code survey}, with the plug-in and {@code rules}. */
  private Optional<NcclTuningLog.LoggedCall> probeFile(
      List<Rule> rules, Subject survey, Attempts attempts) {
    // A unique name, as the plug-in may have been rebuilt before a --resume.
    return probe(
            survey,
            List.of(survey.sizes().getLast()),
            UUID.randomUUID().toString(),
            getPluginVariables(drafts.save(file(rules))),
            attempts)
        .findLargestCall();
  }

  private Map<String, String> getPluginVariables(Path file) {
    return Map.of(PLUGIN, plugin.orElseThrow(), CONFIG, file.toString());
  }

  private long largestFor(Subject subject) {
    Map<String, List<String>> axes = new HashMap<>(subject.experiment().axes());
    axes.put(Words.OP.column(), List.of(Names.of(Op.ALL_REDUCE)));
    Experiment largest =
        subject.experiment().ofOps(axes, new Sizes(List.of(Sizes.Ladder.of(Sizes.MAX))));
    return Scheduler.schedulePart(new Plan("", List.of(largest), List.of()), site).jobs().stream()
        .mapToLong(Job::bufferBytes)
        .reduce(SURVEYED_BYTES, Math::min);
  }

  @Override
  public List<Candidate> candidates(Subject subject) {
    List<Candidate> all = new ArrayList<>();
    for (String algorithm : ALGORITHMS) {
      // Only the first two have the low-latency protocols.
      for (String protocol : ALGORITHMS.indexOf(algorithm) < 2 ? PROTOCOLS : List.of("simple")) {
        all.add(Candidate.ofNccl(algorithm, protocol, 0));
      }
    }
    return all;
  }

  @Override
  public List<Candidate> variants(Candidate contender) {
    return CHANNELS.stream()
        .filter(_ -> tunesChannels && usesPlugin)
        .map(count -> Candidate.ofNccl(contender.algorithm(), contender.protocol(), count))
        .toList();
  }

  @Override
  public boolean sharesLaunches() {
    return false;
  }

  @Override
  public Attempt attempt(Subject subject, Candidate candidate, long size) {
    Map<String, String> variables = new TreeMap<>(untuned());
    if (candidate.channels() > 0) {
      // A row only caps a call's channels; NCCL_MIN_NCHANNELS would also add some.
      Rule rule = new Rule(subject.target(), 0, Long.MAX_VALUE, candidate);
      variables.putAll(getPluginVariables(drafts.save(file(List.of(rule)))));
    } else if (!candidate.isDefault()) {
      variables.put(ALGO, Names.fold(candidate.algorithm()));
      variables.put(PROTO, candidate.protocol());
    }
    return Attempt.of(subject, size, candidate.name(), variables);
  }

  @Override
  public Map<String, String> untuned() {
    return plugin.isPresent() ? Map.of(PLUGIN, Words.UNSET) : Map.of();
  }

  // NCCL checks that the hardware is safe for LL128 only while NCCL_PROTO is unset.
  @Override
  public Optional<String> objection(Subject subject, Candidate candidate, long size) {
    if (candidate.protocol().equals("ll128") && !getDefaultLog(subject).containsChoice(candidate)) {
      return Optional.of(
          "NCCL never chooses it on these ranks, and on hardware that is not made for LL128 it can corrupt data");
    }
    Target target = subject.target();
    return NcclSafety.findRowRejectionReason(target.op(), target.ranks(), candidate);
  }

  // Without ncclResetDebugInit, the notes name no algorithm. A forced one then ran, or failed.
  @Override
  public Optional<String> fellBack(Candidate candidate, List<String> notes) {
    return notes.stream()
        .map(NOTE::matcher)
        .filter(Matcher::matches)
        .map(note -> Candidate.ofNccl(note.group(1), note.group(2), 0))
        .filter(actual -> !candidate.isDefault() && !NcclTuningLog.isSameChoice(actual, candidate))
        .map(actual -> "falls back to " + actual.name().toLowerCase(Locale.ROOT))
        .findAny();
  }

  @Override
  public boolean choosesBySize() {
    return usesPlugin;
  }

  @Override
  public boolean canForceEverywhere(Op op, Candidate candidate) {
    return NcclSafety.canForceByVariables(op, candidate);
  }

  @Override
  public Plan.Source file(List<Rule> rules) {
    Map<Target, Integer> nodeCounts = new HashMap<>();
    defaultLogs.forEach((target, log) ->
        log.findNodeCount(target.ranks()).ifPresent(count -> nodeCounts.put(target, count)));
    return new Plan.Source(NcclTunerFile.FILE, NcclTunerFile.format(rules, nodeCounts));
  }

  @Override
  public Deployment deploy(List<Rule> rules, Path file) {
    Map<String, String> variables = new TreeMap<>(untuned());
    List<String> remarks = new ArrayList<>();
    if (usesPlugin) {
      variables.putAll(getPluginVariables(file));
      remarks.add(
          "Every host must see the file under this path. The plug-in displaces a network's own tuner.");
    } else {
      variables.put(ALGO, byOp(rules, choice -> Names.fold(choice.algorithm())));
      variables.put(PROTO, byOp(rules, Candidate::protocol));
      remarks.add(
          "NCCL_ALGO and NCCL_PROTO apply to every size and rank count; only those in tuning.csv were timed.");
    }
    remarks.add("Pass the variables on to the ranks, as with mpirun -x.");
    return new Deployment(file(rules), variables, choosesBySize(), remarks);
  }

  private static String byOp(List<Rule> rules, Function<Candidate, String> word) {
    return rules.stream()
        .map(rule ->
            NcclTunerFile.COLLECTIVES.get(rule.target().op()) + ":" + word.apply(rule.candidate()))
        .distinct()
        .collect(joining(";"));
  }

  @Override
  public void proveLoading(List<Rule> rules, List<Subject> subjects, Attempts attempts) {
    if (usesPlugin) {
      proveLoading(rules, subjects.getFirst(), attempts);
    }
  }

  /** With a copy of the file whose first row differs from NCCL's own choice. */
  private void proveLoading(List<Rule> rules, Subject subject, Attempts attempts) {
    Candidate simple = Candidate.ofNccl("ring", "simple", 0);
    Candidate marker =
        getLargestDefaultCall(subject).matches(simple) ? Candidate.ofNccl("ring", "ll", 0) : simple;
    Rule markerRule = new Rule(subject.target(), 0, Long.MAX_VALUE, marker);
    List<Rule> marked = Stream.concat(Stream.of(markerRule), rules.stream()).toList();
    if (probeFile(marked, createSurvey(subject), attempts)
        .filter(call -> call.matches(marker))
        .isEmpty()) {
      throw new CannotRun(
          "NCCL did not follow the rules through %s. Name the example tuner of NCCL 2.27.5 or later in %s, or unset that, and add --resume."
              .formatted(plugin.orElseThrow(), PLUGIN));
    }
  }
}
