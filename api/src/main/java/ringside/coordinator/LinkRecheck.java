package ringside.coordinator;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import ringside.plan.Settings;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.LinkProfile;
import ringside.run.Secrets;
import ringside.run.StoredRun;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;

/**
 * Has each profile's suspect links measured again, in a launch like its own. A second recheck takes
 * the suspects that appear when the first one refutes a class's reference.
 */
final class LinkRecheck implements FollowUp {
  private final Supplier<Schedule> schedule;
  private final Set<List<Object>> asked = new HashSet<>();

  /** By profile, the subjects of its first recheck. */
  private final Map<List<Object>, Set<String>> recheckedSubjects = new HashMap<>();

  LinkRecheck(Supplier<Schedule> schedule) {
    this.schedule = schedule;
  }

  @Override
  public List<Job> next(StoredRun run) {
    boolean allAsked =
        run.info().plan().stream()
            .allMatch(one ->
                one.links().stream()
                    .allMatch(links -> asked.contains(List.of(one.name(), links.settings()))));
    List<Job> jobs = new ArrayList<>();
    for (LinkProfile profile : allAsked ? List.<LinkProfile>of() : LinkProfile.allOf(run)) {
      if (needsRecheck(profile)) {
        jobOf(profile, run)
            .ifPresent(first ->
                profile
                    .recheck(withSecrets(profile.settings(), first))
                    .ifPresent(again -> jobs.add(first.withTasks(List.of(again)))));
      }
    }
    return jobs;
  }

  private boolean needsRecheck(LinkProfile profile) {
    List<Object> key = List.of(profile.experiment(), profile.settings());
    Set<String> subjects =
        profile.blames().stream()
            .filter(blame -> !blame.isConfirmed())
            .map(Blame::subject)
            .collect(toSet());
    if (asked.contains(key)) {
      return false;
    }
    Set<String> previousSubjects = recheckedSubjects.putIfAbsent(key, subjects);
    if (previousSubjects != null || subjects.isEmpty()) {
      asked.add(key);
    }
    return previousSubjects == null || !previousSubjects.containsAll(subjects);
  }

  private Optional<Job> jobOf(LinkProfile profile, StoredRun run) {
    Secrets secrets = Secrets.of(schedule.get().experiments(), run.info());
    return schedule.get().jobs().stream()
        .filter(job -> job.experiment().equals(profile.experiment()))
        .filter(job ->
            job.tasks().stream()
                .anyMatch(one -> secrets.hide(one.settings()).equals(profile.settings())))
        .findFirst();
  }

  // A stored run holds stand-ins for them, which would be hidden a second time.
  private static Settings withSecrets(Settings stored, Job job) {
    Settings settings = stored;
    for (Map.Entry<String, String> column : job.settings().columns().entrySet()) {
      settings = settings.with(column.getKey(), column.getValue());
    }
    return settings;
  }
}
