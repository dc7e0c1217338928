package ringside.coordinator.tuning;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Plan;
import ringside.plan.Words;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Gain;
import ringside.reports.analysis.tuning.GainJudge;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;

/** Measures what will be deployed against the default, as a job would run it, in fresh launches. */
final class Confirmation {
  private final Tunable library;
  private final Attempts attempts;
  private final CandidateRace race;
  private final Drafts drafts;
  private final List<Subject> subjects;
  private final WinnersBySize winners;
  private final Map<Subject, GainJudge> judges = new LinkedHashMap<>();

  /** The sizes that have no times yet for the rules as they stand. */
  private final Map<Subject, Set<Long>> open = new LinkedHashMap<>();

  Confirmation(
      Tunable library,
      Attempts attempts,
      CandidateRace race,
      Drafts drafts,
      List<Subject> subjects,
      WinnersBySize winners) {
    this.library = library;
    this.attempts = attempts;
    this.race = race;
    this.drafts = drafts;
    this.subjects = subjects;
    this.winners = winners;
    subjects.forEach(subject -> judges.put(subject, new GainJudge(false)));
  }

  /** Takes out of the winners what does not hold, and measures those sizes with what is left. */
  void run() {
    for (Subject subject : subjects) {
      open.put(subject, winners.sizesToConfirm(subject));
      winners.keep(subject, winners.sizesToConfirm(subject));
    }
    takeOutUnproven();
    while (!open.isEmpty()) {
      Map<Subject, Set<Long>> sizes = new LinkedHashMap<>(open);
      open.clear();
      List<Rule> before = winners.rules(subjects);
      if (measure(sizes)) {
        Map<Subject, List<Gain>> losers = new LinkedHashMap<>();
        subjects.forEach(one -> losers.put(one, gains(one).stream().filter(this::fails).toList()));
        losers.forEach(
            (subject, own) -> own.forEach(gain -> takeOut(subject, gain.sizeBytes(), why(gain))));
      } else {
        sizes.forEach((subject, own) -> own.forEach(size -> reopen(subject, size)));
      }
      takeOutUnproven();
      List<Rule> after = winners.rules(subjects);
      reopenWhatIsBuiltOn(before.stream().filter(rule -> !after.contains(rule)).toList());
    }
  }

  // Only the script's sizes go before the judge; those between them rest on a neighbour's proof.
  private void takeOutUnproven() {
    for (Subject subject : subjects) {
      for (Rule rule : Rule.of(subject.target(), winners.of(subject))) {
        if (subject.sizes().stream().noneMatch(rule::holds)) {
          winners.ruledSizes(subject).stream()
              .filter(rule::holds)
              .sorted()
              .forEach(
                  size -> takeOut(subject, size, "it wins at none of the script's sizes nearby"));
        }
      }
    }
  }

  private void reopenWhatIsBuiltOn(List<Rule> changed) {
    List<Gain> losses = losses();
    for (Subject subject : subjects) {
      Set<Op> others =
          changed.stream()
              .map(Rule::target)
              .filter(
                  one -> one.ranks() == subject.target().ranks() && !one.equals(subject.target()))
              .map(Target::op)
              .collect(toSet());
      gains(subject).stream()
          .filter(gain ->
              library.isBuiltOn(others, gain.target(), gain.best())
                  || (!others.isEmpty() && losses.contains(gain)))
          .forEach(gain -> reopen(subject, gain.sizeBytes()));
    }
  }

  /** False if a rule failed outright, and was taken out. */
  private boolean measure(Map<Subject, Set<Long>> sizes) {
    List<Rule> rules = winners.rules(subjects);
    Plan.Source file = library.file(rules);
    Map<String, String> tuned =
        rules.isEmpty() ? Map.of() : library.deploy(rules, drafts.save(file)).variables();
    if (!rules.isEmpty()) {
      library.proveLoading(rules, subjects, attempts);
    }
    String version = Names.digest(file.text() + tuned.keySet());
    int launches =
        subjects.stream()
            .mapToInt(one -> one.experiment().shared().get(Words.LAUNCHES))
            .reduce(GainJudge.FEWEST_LAUNCHES, Math::max);
    for (int launch = 1; launch <= launches; launch++) {
      Map<Attempt, Attempt> pairs = new LinkedHashMap<>();
      sizes.forEach((subject, own) ->
          own.forEach(size -> {
            Attempt without = Attempt.of(subject, size, "default", library.untuned());
            // Without rules the tuning sets nothing, so the same launches stand for both.
            pairs.put(
                without,
                rules.isEmpty()
                    ? without
                    : Attempt.of(subject, size, "tuned", tuned).thatMayFail());
          }));
      List<Attempt> all =
          Stream.concat(pairs.keySet().stream(), pairs.values().stream()).distinct().toList();
      Map<Attempt, Attempts.AttemptResult> seen =
          attempts.measure("confirming %s, rules %s".formatted(launch, version), all);
      if (seen.values().stream().anyMatch(result -> result.fault().isPresent())) {
        seen.forEach((attempt, result) -> result.fault().ifPresent(why -> failed(attempt, why)));
        return false;
      }
      pairs.forEach((without, with) ->
          judge(with.subject())
              .add(
                  with.size(),
                  Objects.requireNonNull(seen.get(without)).nanos(),
                  Objects.requireNonNull(seen.get(with)).nanos()));
    }
    return true;
  }

  private void failed(Attempt attempt, String why) {
    Subject subject = attempt.subject();
    Candidate candidate = winners.at(subject, attempt.size());
    if (candidate.isDefault() && !open.containsKey(subject)) {
      throw new CannotRun(
          "%s of %s has no rule, and yet fails with the file: %s. Tune each op by itself, into a new folder."
              .formatted(subject.target().text(), Bytes.text(attempt.size()), why));
    }
    winners.ruledSizes(subject).stream()
        .filter(size -> winners.at(subject, size).equals(candidate))
        .sorted()
        .forEach(size -> takeOut(subject, size, "measured again: " + why));
  }

  private GainJudge judge(Subject subject) {
    return Objects.requireNonNull(judges.get(subject));
  }

  private static String why(Gain gain) {
    return gain.ratio() < 1 / Gain.LEAST
        ? "measured again, it loses"
        : gain.isClear()
            ? "measured again, it loses at another size"
            : "measured again, its gain is not clear";
  }

  private void takeOut(Subject subject, long size, String why) {
    race.leaveOut(subject, winners.at(subject, size), size, why);
    winners.of(subject).put(size, Candidate.DEFAULT);
    reopen(subject, size);
  }

  private void reopen(Subject subject, long size) {
    judge(subject).remove(size);
    open.computeIfAbsent(subject, _ -> new TreeSet<>()).add(size);
  }

  // Where one choice holds for all sizes of an op, it stays or goes whole.
  private boolean fails(Gain gain) {
    if (library.choosesBySize() || gain.best().isDefault()) {
      return !gain.best().isDefault() && !gain.isClear();
    }
    List<Gain> ofOp =
        subjects.stream()
            .filter(one -> one.target().op() == gain.target().op())
            .flatMap(one -> gains(one).stream())
            .toList();
    return ofOp.stream().anyMatch(one -> one.ratio() < 1 / Gain.LEAST)
        || ofOp.stream().noneMatch(Gain::isClear);
  }

  private List<Gain> gains(Subject subject) {
    return judge(subject).sizes().stream()
        .map(size -> judge(subject).gain(subject.target(), size, winners.at(subject, size)))
        .toList();
  }

  List<Gain> gains() {
    return subjects.stream().flatMap(subject -> gains(subject).stream()).toList();
  }

  /** One op's rules can reach into another's default, which may be built on it. */
  List<Gain> losses() {
    List<Gain> losses = new ArrayList<>();
    for (Subject subject : subjects) {
      Set<Long> proven = judge(subject).provenLosses(Search.tests(judges));
      gains(subject).stream()
          .filter(gain -> proven.contains(gain.sizeBytes()))
          .forEach(losses::add);
    }
    return losses;
  }
}
