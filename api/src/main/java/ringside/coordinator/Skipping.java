package ringside.coordinator;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ringside.plan.Experiment;
import ringside.plan.HostFailure;
import ringside.plan.Plan;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.render.words.HostWords;
import ringside.run.HostRecord;
import ringside.run.Sickness;
import ringside.runner.launch.Launcher;
import ringside.runner.launch.Mishap;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;

/** Runs a plan experiment by experiment, and begins one again without a host that proves sick. */
final class Skipping {
  private final Plan plan;
  private final Launcher launcher;
  private final Roster roster;
  private final RunSession session;
  private final RunObserver observer;
  private final LinkRecheck links;

  Skipping(Plan plan, Launcher launcher, Roster roster, RunSession session, RunObserver observer) {
    this.plan = new Plan(plan.name(), roster.getExperiments(), plan.sources());
    this.launcher = launcher;
    this.roster = roster;
    this.session = session;
    this.observer = observer;
    links = new LinkRecheck(roster::schedule);
  }

  /** {@code jobs} are those of the roster's schedule that are still to run. */
  void run(List<Job> jobs) {
    Schedule first = roster.schedule();
    for (int at = 0; at < plan.experiments().size() && !session.isStopped(); at++) {
      Experiment experiment = plan.experiments().get(at);
      if (at > 0 && experiment.onHostFailure() == HostFailure.SKIP_SLOW) {
        leaveOut(judged(HostVerdict.Health.SLOW).keySet(), at);
      }
      int place = at;
      boolean skips = experiment.onHostFailure() != HostFailure.STOP;
      RunSession.Rescue rescue = (launch, mishap) -> skips && rescue(launch, mishap, place);
      boolean done = false;
      while (!done && !session.isStopped()) {
        List<Job> own = of(experiment, roster.schedule().jobs());
        done =
            session.measure(
                own.equals(of(experiment, first.jobs())) ? of(experiment, jobs) : own, rescue);
      }
      // Now, while all of a profile's hosts are in, and before the slow ones are to be left out.
      session.follow(links, (launch, mishap) -> skips && rescue(launch, mishap, place + 1));
    }
  }

  private static List<Job> of(Experiment experiment, List<Job> jobs) {
    return jobs.stream().filter(job -> job.experiment().equals(experiment.name())).toList();
  }

  private boolean rescue(PlannedLaunch launch, Mishap mishap, int from) {
    Map<String, Sickness> sick = new LinkedHashMap<>();
    mishap.culprits().forEach(address -> sick.put(address, mishap.sickness()));
    // Data that is wrong only now and then would not be so again.
    if (sick.isEmpty()) {
      judged(HostVerdict.Health.WRONG_DATA)
          .forEach((address, verdict) ->
              sick.put(
                  address, new Sickness(Sickness.Symptom.WRONG_DATA, HostWords.reason(verdict))));
    }
    if (sick.isEmpty()) {
      observer.note("Something is wrong: " + mishap.sickness().reason() + ".");
      sick.putAll(new Triage(launcher, launch, mishap.point(), observer::note).sickHosts());
    }
    roster.markSick(sick);
    return leaveOut(sick.keySet(), from) || (!sick.isEmpty() && from == plan.experiments().size());
  }

  private boolean leaveOut(Set<String> addresses, int from) {
    boolean any = roster.leaveOut(addresses, from);
    session.recordHosts();
    return any;
  }

  /** By address, those with this verdict that are still in. */
  private Map<String, HostVerdict> judged(HostVerdict.Health health) {
    List<HostRecord> hosts = roster.hosts();
    List<HostVerdict> verdicts = Analysis.of(session.stored()).hosts();
    Map<String, HostVerdict> found = new LinkedHashMap<>();
    for (int at = 0; at < hosts.size(); at++) {
      if (verdicts.get(at).health() == health && hosts.get(at).leftOutFrom() == null) {
        found.put(hosts.get(at).host(), verdicts.get(at));
      }
    }
    return found;
  }
}
