package ringside.coordinator.tuning;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.plan.TuningColumns;
import ringside.plan.Words;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Deployment;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.render.export.OpenMpiRules;
import ringside.runner.launch.McaVariables;
import ringside.runner.launch.OpenMpi;

/** Open MPI's {@code tuned} component, whose algorithms {@code ompi_info} lists. */
final class OpenMpiTunable implements Tunable {
  private static final String RULES_FILE =
      McaVariables.PREFIX + "coll_tuned_dynamic_rules_filename";
  private static final String DYNAMIC = McaVariables.PREFIX + McaVariables.DYNAMIC_RULES;
  private static final String PRIORITY = McaVariables.PREFIX + "coll_tuned_priority";
  private static final Pattern COLL_ARGUMENT = Pattern.compile("mca +coll|OMPI_MCA_coll\\w*=");

  /** Open MPI ignores a bad file without a word, but a rule with no such algorithm fails a call. */
  private static final Candidate NO_SUCH = Candidate.ofOpenMpi("none", 99, 0);

  /** That rule's size, before rounding. None of the ranks' own exchanges is as large. */
  private static final long MARKED_BYTES = 1_000_003;

  private final McaVariables mca;
  private final int majorVersion;
  private final boolean assumeCommutative;
  private final Drafts drafts;

  /** The script's variables that choose among components. The rules need them, so a job does. */
  private final Map<String, String> ofScript;

  OpenMpiTunable(OpenMpi mpi, List<Subject> subjects, boolean assumeCommutative, Drafts drafts) {
    majorVersion = Integer.parseInt(mpi.version().replaceFirst("\\D.*", ""));
    if (majorVersion > OpenMpiSafety.MAX_MAJOR_VERSION) {
      throw new BadInput(
          "cannot tune Open MPI %s: algorithms are verified only up to major version %s. Use such a version, or a newer Ringside."
              .formatted(mpi.version(), OpenMpiSafety.MAX_MAJOR_VERSION));
    }
    mca = McaVariables.of(mpi);
    this.assumeCommutative = assumeCommutative;
    this.drafts = drafts;
    subjects.forEach(this::refuseForced);
    if (!mca.values().containsKey(McaVariables.DYNAMIC_RULES)) {
      throw new BadInput(
          "this Open MPI has nothing to tune: its ompi_info lists no tuned component. Use a build that has both.");
    }
    ofScript = collVariables(subjects.getFirst());
    if (!subjects.stream().map(OpenMpiTunable::collVariables).allMatch(ofScript::equals)) {
      throw new BadInput(
          "the experiments differ in their OMPI_MCA_coll variables, and tuning.env can hold only one set. Give all the same, or tune each by itself.");
    }
  }

  private static Map<String, String> collVariables(Subject subject) {
    Map<String, String> variables = new TreeMap<>(subject.launch().job().settings().variables());
    variables.keySet().removeIf(name -> !name.startsWith(McaVariables.PREFIX + "coll"));
    variables.values().removeIf(Words.UNSET::equals);
    return variables;
  }

  static boolean hasRulesFor(Settings series) {
    return OpenMpiRules.COLLECTIVES.containsKey(series.get(Words.OP))
        && !series.get(Words.NON_BLOCKING);
  }

  private void refuseForced(Subject subject) {
    Settings settings = subject.launch().job().settings();
    Map<String, String> values = new TreeMap<>(mca.values());
    settings
        .variables()
        .forEach((name, value) -> values.put(name.replace(McaVariables.PREFIX, ""), value));
    Matcher argument =
        McaVariables.FORCING.matcher(String.join(" ", settings.get(Words.LAUNCHER_ARGS)));
    if (argument.find()) {
      throw Tuner.alreadyForced(argument.group());
    }
    if (COLL_ARGUMENT.matcher(String.join(" ", settings.get(Words.LAUNCHER_ARGS))).find()) {
      throw new BadInput(
          "launcherArgs sets a coll parameter, which tuning.env could not pass on to a job. Set it with env OMPI_MCA_coll… instead.");
    }
    values.forEach((name, value) -> {
      if (McaVariables.FORCING.matcher(name).matches() && McaVariables.forces(value)) {
        throw Tuner.alreadyForced(McaVariables.PREFIX + name);
      }
    });
  }

  @Override
  public List<Subject> admit(List<Subject> subjects, Attempts attempts) {
    List<Subject> ruled = ruledBy(List.of(), subjects, attempts);
    for (Subject other : subjects.stream().filter(one -> !ruled.contains(one)).toList()) {
      Warning why =
          new Warning(
              "Open MPI's rules do not reach %s: a host cannot read the --out folder, or another component, such as han, hcoll or ucc, runs it."
                  .formatted(other.target().text()),
              "Use a folder that every host sees. If it is one, add: env " + PRIORITY + ": 100");
      if (ruled.isEmpty()) {
        throw new BadInput("there is nothing to tune. " + why.text());
      }
      attempts.warn(why);
    }
    ruled.stream()
        .map(subject -> subject.target().op())
        .filter(op -> !assumeCommutative && needsSendArguments(op))
        .forEach(op ->
            attempts.warn(
                new Warning(
                    "%s is not tuned: any Open MPI rule for it requires %s."
                        .formatted(
                            Names.of(op), OpenMpiSafety.NEEDS_SEND_ARGUMENTS.getRequirement()),
                    "If your job satisfies that, add --assume-commutative.")));
    return ruled;
  }

  private boolean needsSendArguments(Op op) {
    return OpenMpiAlgorithms.listCandidates(mca, op).stream()
        .anyMatch(one -> OpenMpiSafety.classify(op, one) == OpenMpiSafety.NEEDS_SEND_ARGUMENTS);
  }

  /** Those for which a marked copy of the file is seen to decide. */
  private List<Subject> ruledBy(List<Rule> rules, List<Subject> subjects, Attempts attempts) {
    Map<Subject, Subject> marked = new LinkedHashMap<>();
    for (Subject subject : subjects) {
      // A barrier has no size to mark, and is what the ranks line up with.
      Op op = subject.target().op() == Op.BARRIER ? Op.ALL_REDUCE : subject.target().op();
      marked.put(subject, subject.with(op, List.of(MARKED_BYTES)));
    }
    List<Rule> all = new ArrayList<>(rules);
    marked
        .values()
        .forEach(one ->
            all.add(
                new Rule(one.target(), one.sizes().getFirst(), one.sizes().getFirst(), NO_SUCH)));
    Plan.Source file =
        new Plan.Source(OpenMpiRules.FILE, OpenMpiRules.formatProbe(all, majorVersion));
    Map<String, String> variables = Map.of(DYNAMIC, "1", RULES_FILE, drafts.save(file).toString());
    List<Attempt> calls =
        marked.values().stream()
            .distinct()
            .map(one ->
                Attempt.of(one, one.sizes().getFirst(), Names.digest(file.text()), variables)
                    .with(TuningColumns.ofControls(Map.of()))
                    .once()
                    .thatMayFail())
            .toList();
    Set<Subject> refused = new HashSet<>();
    attempts
        .measure("loading", calls)
        .forEach((call, seen) -> {
          Optional<String> fault = seen.fault();
          if (fault.filter(why -> why.contains("MPI_ERR_ARG")).isPresent()) {
            refused.add(call.subject());
          } else if (fault.isPresent()) {
            throw new CannotRun(
                "%s does not run with a rules file: %s. Tune into a new folder that every host sees under the same path."
                    .formatted(call.subject().target().text(), fault.get()));
          }
        });
    return subjects.stream().filter(subject -> refused.contains(marked.get(subject))).toList();
  }

  @Override
  public void proveLoading(List<Rule> rules, List<Subject> subjects, Attempts attempts) {
    if (!ruledBy(rules, subjects, attempts).equals(subjects)) {
      throw new CannotRun(
          "Open MPI did not load the rules in %s. This is a bug in Ringside; please report it with that folder."
              .formatted(drafts.folder()));
    }
  }

  @Override
  public List<Candidate> candidates(Subject subject) {
    return OpenMpiAlgorithms.listCandidates(mca, subject.target().op());
  }

  @Override
  public boolean sharesLaunches() {
    return true;
  }

  @Override
  public Attempt attempt(Subject subject, Candidate candidate, long size) {
    String control = OpenMpiAlgorithms.getControlVariable(subject.target().op());
    Map<String, Number> controls =
        new HashMap<>(
            Map.of(
                control,
                candidate.number(),
                control + "_segmentsize",
                candidate.segmentBytes(),
                control + "_tree_fanout",
                OpenMpiRules.FAN_OUT,
                control + "_chain_fanout",
                OpenMpiRules.FAN_OUT));
    controls.keySet().removeIf(name -> candidate.isDefault() || !mca.values().containsKey(name));
    return Attempt.of(subject, size, candidate.name(), Map.of(DYNAMIC, "1"))
        .with(TuningColumns.ofControls(controls));
  }

  @Override
  public Optional<String> objection(Subject subject, Candidate candidate, long size) {
    int elementBytes = subject.series().settings().get(Words.DTYPE).bytes();
    return OpenMpiSafety.classify(subject.target().op(), candidate)
        .findRejectionReason(assumeCommutative)
        .or(() -> OpenMpiAlgorithms.fallback(subject.target(), candidate, size, elementBytes));
  }

  @Override
  public boolean isBuiltOn(Set<Op> others, Target target, Candidate candidate) {
    return !Collections.disjoint(others, OpenMpiAlgorithms.parts(target.op(), candidate));
  }

  @Override
  public Map<String, String> untuned() {
    Map<String, String> unset = new TreeMap<>(ofScript);
    unset.replaceAll((_, _) -> Words.UNSET);
    return unset;
  }

  @Override
  public Plan.Source file(List<Rule> rules) {
    return new Plan.Source(OpenMpiRules.FILE, OpenMpiRules.format(rules, majorVersion));
  }

  @Override
  public Deployment deploy(List<Rule> rules, Path file) {
    Map<String, String> variables = new LinkedHashMap<>(ofScript);
    variables.put(DYNAMIC, "1");
    variables.put(RULES_FILE, file.toString());
    List<String> remarks = new ArrayList<>();
    rules.stream()
        .flatMap(rule -> describeRequirement(rule).stream())
        .distinct()
        .forEach(remarks::add);
    remarks.add("Every rank opens the rules itself, so every host must see them under this path.");
    if (!ofScript.isEmpty()) {
      remarks.add(
          "tuning.env also sets %s, for every op, size and count of ranks, but only those in tuning.csv were measured."
              .formatted(String.join(" and ", ofScript.keySet())));
    }
    return new Deployment(file(rules), variables, true, remarks);
  }

  private static Optional<String> describeRequirement(Rule rule) {
    Op op = rule.target().op();
    return Optional.of(OpenMpiSafety.classify(op, rule.candidate()))
        .filter(safety -> safety != OpenMpiSafety.ALWAYS_CORRECT)
        .map(safety ->
            "Tuned with --assume-commutative: the rules for %s require %s."
                .formatted(Names.of(op), safety.getRequirement()));
  }
}
