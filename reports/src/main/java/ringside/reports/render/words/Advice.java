package ringside.reports.render.words;

import static java.util.stream.Collectors.toSet;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import ringside.plan.Bytes;
import ringside.plan.Metric;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.MachineChanges;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.FindingKind;
import ringside.reports.analysis.findings.RankedRange;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.analysis.history.TrendStep;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.steps.Breakdown;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.Check;
import ringside.run.RunInfo;

/** What to do about a run's or a history's findings: the lines that its page opens with. */
public final class Advice {
  public static final int MOST_LINES = 5;

  private record Action(Finding finding, String text) {}

  private Advice() {}

  /** A line for each kind of finding that calls for one, the gravest first. */
  public static List<String> of(List<Statement> statements) {
    List<Action> actions = new ArrayList<>();
    for (Statement one : statements) {
      Optional.ofNullable(action(one.finding()))
          .ifPresent(text -> actions.add(new Action(one.finding(), text)));
    }
    Set<FindingKind> kinds = actions.stream().map(one -> one.finding.kind()).collect(toSet());
    boolean isSpoilt =
        kinds.contains(FindingKind.BUSY_MACHINE)
            || actions.stream().anyMatch(one -> one.finding.severity() == Severity.FAULT);
    // What changed matters only beside a slowdown, and good news only where all is sound.
    actions.removeIf(one ->
        one.finding instanceof Finding.MachineChanged
            ? !kinds.contains(FindingKind.SLOWER)
            : isSpoilt && one.finding.severity() == Severity.RESULT);
    if (actions.stream().anyMatch(one -> placesWrongData(one.finding))) {
      actions.removeIf(one -> one.finding instanceof Finding.Unfinished it && it.metWrongData());
    }
    actions.sort(
        Comparator.comparing((Action one) -> one.finding.kind() != FindingKind.BAD_HOSTS)
            .thenComparing(one -> urgency(one.finding)));
    Map<FindingKind, List<Action>> byKind =
        actions.stream().collect(inOrder(one -> one.finding.kind()));
    List<String> lines = new ArrayList<>();
    int spare = MOST_LINES - byKind.size();
    for (List<Action> alike : byKind.values()) {
      boolean isFault = alike.getFirst().finding.severity() == Severity.FAULT;
      int told = isFault ? Math.min(alike.size(), 1 + Math.max(0, spare)) : 1;
      spare -= told - 1;
      alike.subList(0, told).forEach(one -> lines.add(one.text));
      if (told < alike.size()) {
        lines.add(lines.removeLast() + more(alike.size() - told));
      }
    }
    if (lines.isEmpty()) {
      lines.add("Nothing to mend: no check failed. Findings has the figures.");
    }
    return lines.stream().limit(MOST_LINES).toList();
  }

  /** Ends the last line of its kind. */
  static String more(int untold) {
    return " Findings has " + untold + " more.";
  }

  private static boolean placesWrongData(Finding finding) {
    return finding instanceof Finding.WrongData
        || (finding instanceof Finding.HostsJudged hosts
            && hosts.bad().stream().anyMatch(it -> it.health() == HostVerdict.Health.WRONG_DATA));
  }

  private static Severity urgency(Finding finding) {
    return finding instanceof Finding.MachineChanged ? Severity.FAULT : finding.severity();
  }

  /** Null for a mere doubt or detail. */
  private static @Nullable String action(Finding finding) {
    return switch (finding) {
      case Finding.Diagnostic it -> it.message() + " " + it.fix();
      case Finding.OfHosts it -> ofHosts(it);
      case Finding.OfLinks it -> ofLinks(it);
      case Finding.OfGate it -> ofGate(it);
      case Finding.OfHistory it -> ofHistory(it);
      case Finding.Unfinished it -> ofUnfinished(it.run());
      case Finding.WrongData it ->
          "Train nothing on this set-up until you know why %s gave wrong data at %s."
              .formatted(it.curve().name(), Bytes.text(it.points().getFirst().sizeBytes()));
      case Finding.Lagging it ->
          "Check %s: it is slower than its peers."
              .formatted(RunWords.site(it.series().getFirst().site()));
      case Finding.Straggling it ->
          "Look for other work beside rank %s%s: the others wait for it."
              .formatted(
                  it.series().getFirst().rank(), it.host().map(host -> " on " + host).orElse(""));
      case Finding.Troubled it ->
          "Check %s for heat and other load: the burn-in saw %s."
              .formatted(
                  Phrases.list(it.incidents().getFirst().hosts()),
                  it.kind() == FindingKind.STALL ? "a stall" : "throttling");
      case Finding.Declined it ->
          "Check the temperatures and clocks of %s: the time grew %s-fold during the burn-in."
              .formatted(Phrases.list(it.hosts()), Figures.number(it.decline().ratio()));
      case Finding.BusyMachine _ ->
          "Stop other work and measure again before you quote these times: ranks waited for a CPU.";
      case Finding.RunWarned _ -> "Read the warning in Findings before you quote these figures.";
      case Finding.LaunchNoise it ->
          "Add 'launches 6' before you choose a value of %s: single launches cannot tell."
              .formatted(Phrases.list(it.axes(), Axes::name));
      case Finding.NothingHidden it ->
          "Do not count on overlap in %s: its ops hide next to nothing behind the computation."
              .formatted(it.breakdown().curve().name());
      case Finding.StepTimed it -> ofStep(it.breakdown());
      case Finding.Winners it when !it.singleLaunches() -> ofWinners(it);
      case Finding.Modelled it -> ofCurve(it);
      default -> null;
    };
  }

  private static String ofUnfinished(RunInfo run) {
    if (run.status() != RunInfo.Status.PARTIAL) {
      return "Mend the cause that Findings gives, and measure again: this run is not whole.";
    }
    return run.scripts().isEmpty()
        ? "Do not take this for the whole test: Findings says what is missing."
        : "Finish this run with --resume, once its cause is mended: it is partial.";
  }

  private static @Nullable String ofHosts(Finding.OfHosts finding) {
    return switch (finding) {
      case Finding.HostsJudged it when !it.bad().isEmpty() ->
          "Exclude %s. 'hosts RUN --bad' prints the list for Slurm."
              .formatted(Phrases.list(it.bad(), host -> host.host()));
      case Finding.HostsJudged it when !it.open().isEmpty() ->
          "Test %s again, for lack of a verdict."
              .formatted(Phrases.list(it.open(), host -> host.host()));
      case Finding.HostsJudged it ->
          "Accept the " + Figures.count(it.good(), "host") + " tested: none is bad.";
      case Finding.CameUpSlow it ->
          "Reseat %s on %s, or check its cable: it came up slower than %s."
              .formatted(
                  HostWords.name(it.slow().port()),
                  it.slow().hostname(),
                  it.slow().isBelowOwnMaximum() ? "it supports" : "its peers");
      case Finding.BadHost _ -> null;
    };
  }

  private static @Nullable String ofLinks(Finding.OfLinks finding) {
    return switch (finding) {
      case Finding.Blamed(var profile, Blame blame) when blame.isConfirmed() ->
          "Check %s%s: it reaches %s, where its peers reach %s."
              .formatted(
                  blame.kind() == Blame.Culprit.LINK ? "the link from " : "the links of ",
                  blame.subject(),
                  Figures.bandwidth(blame.typical().cost().bandwidthGBps(), profile.unit()),
                  Figures.bandwidth(blame.typical().peersGBps(), profile.unit()));
      case Finding.Blamed it ->
          "Measure %s again with no other traffic: it looked slow.".formatted(it.blame().subject());
      case Finding.BelowNominal it ->
          "Look for a setting that all hosts share: '%s' links reach %s of their nominal rate."
              .formatted(it.linkClass().name(), Figures.percent(it.efficiency()));
      case Finding.FaultyLinks it when it.check() == Check.WRONG ->
          "Train nothing on this set-up until you know why links gave wrong data.";
      default -> null;
    };
  }

  private static @Nullable String ofGate(Finding.OfGate finding) {
    return switch (finding) {
      // The verdict on the hosts has said what to do about those.
      case Finding.ExpectationMissed it
          when it.result().expectation().metric() != Metric.NO_BAD_HOSTS ->
          "Find why the run misses %s, or change that limit at %s."
              .formatted(it.result().expectation().text(), it.result().expectation().place());
      case Finding.Moved(Comparison.Stretch it) when finding.kind() == FindingKind.SLOWER ->
          "Find why %s %s takes %s times as long as in the baseline, or accept it with rebaseline."
              .formatted(it.subject(), it.where(), Figures.number(it.ratio().value()));
      case Finding.Drifted(Comparison.Stretch it) ->
          "Find why %s %s has drifted to %s times its old time, or accept it with rebaseline."
              .formatted(it.subject(), it.where(), Figures.number(it.ratio().value()));
      case Finding.MachineChanged(List<String> changes) ->
          "Look first at what changed: " + Phrases.clauses(changes, 1) + ".";
      case Finding.NothingMatched _ ->
          "Name a baseline of the same ops, sizes and ranks: no point matches this one.";
      case Finding.Compared it when it.kind() == FindingKind.INCONCLUSIVE ->
          "Add launches, or compare with more runs: some points could not be judged.";
      case Finding.OnlyInBaseline _ ->
          "Find why this run lacks points of the baseline: they were not judged.";
      case Finding.OnlyInRun _ ->
          "Take the points that the baseline lacks as not judged: Findings lists them.";
      case Finding.BaselineWarned _ ->
          "Read the warning on the baseline in Findings before you trust this verdict.";
      case Finding.Compared it
          when it.comparison().verdict() != Outcome.SLOWER && !it.comparison().leavesOpen() ->
          "Nothing to mend against the baseline: no point is slower.";
      default -> null;
    };
  }

  private static @Nullable String ofHistory(Finding.OfHistory finding) {
    return switch (finding) {
      case Finding.Steady(int runs) ->
          runs < HistoryWords.RUNS_TO_SHOW_A_STEP
              ? "Add runs: " + runs + " cannot tell a step from noise."
              : "Nothing to mend: no series is slower now than before.";
      case Finding.LatestUnsound it ->
          "Open run %s: it %s."
              .formatted(
                  it.night().number(),
                  it.night().wrongPoints() > 0 ? "gave wrong data" : "did not complete");
      case Finding.Regressed it when it.until().isEmpty() ->
          "Open run %s: it failed its comparison, and no later run has passed."
              .formatted(it.night().number());
      case Finding.Stepped it -> ofSteps(it);
      case Finding.RunSkipped it ->
          "Restore or remove %s: it cannot be read.".formatted(it.skipped().folder());
      default -> null;
    };
  }

  private static @Nullable String ofSteps(Finding.Stepped stepped) {
    TrendStep worst = stepped.steps().getFirst();
    int run = stepped.night().number();
    String what = worst.trend().label() + " takes " + HistoryWords.effect(worst);
    List<MachineChanges.Difference> changes = stepped.night().changes();
    return switch (worst.kind()) {
      case SLOWER ->
          "%s in run %s: since then, %s. If that is meant, use rebaseline."
              .formatted(
                  changes.isEmpty()
                      ? "Find what happened"
                      : "Check the change of "
                          + Phrases.list(changes, MachineChanges.Difference::subject),
                  run,
                  what);
      case PERHAPS_SLOWER -> "Measure again: in run %s, %s.".formatted(run, what);
      case DRIFTED ->
          "Find the cause of a drift since run %s, or accept it with rebaseline: %s."
              .formatted(run, what);
      case ACCEPTED, WAS_SLOWER, FASTER -> null;
    };
  }

  private static @Nullable String ofStep(Breakdown step) {
    return step.costliestOp()
        .map(part ->
            "To shorten %s, start with part %s (%s): it adds %s of %s."
                .formatted(
                    step.curve().name(),
                    part.number(),
                    part.part().text(),
                    Figures.time(part.exposedNanos()),
                    Figures.time(step.whole().medianNanos())))
        .orElse(null);
  }

  /** Of the widest range that one value leads. */
  private static @Nullable String ofWinners(Finding.Winners winners) {
    return winners.ranges().stream()
        .filter(range -> !range.isTie() && range.leaders().size() == 1)
        .max(Comparator.comparingInt(RankedRange::sizes))
        .map(range ->
            "%sPrefer %s%s%s: the next value takes %s longer."
                .formatted(
                    winners.sweep().tag(),
                    range.leaders().getFirst(),
                    winners.held().isEmpty() ? "" : " for " + Axes.label(winners.held()),
                    range.toBytes() == 0
                        ? ""
                        : " at " + Phrases.sizes(range.fromBytes(), range.toBytes()),
                    Phrases.span(
                        Figures.percent(range.leastMargin()), Figures.percent(range.mostMargin()))))
        .orElse(null);
  }

  private static String ofCurve(Finding.Modelled model) {
    Result smallest = model.curve().plotted().getFirst();
    return "For %s, plan with a latency of %s at %s%s."
        .formatted(
            model.curve().name(),
            Figures.time(smallest.medianNanos()),
            Bytes.text(smallest.sizeBytes()),
            model
                .peak()
                .busbwGBps()
                .filter(busbw -> busbw > 0)
                .map(busbw ->
                    ", and a busbw of up to %s at %s"
                        .formatted(
                            Figures.bandwidth(busbw, model.curve().unit()),
                            Bytes.text(model.peak().sizeBytes())))
                .orElse(""));
  }
}
