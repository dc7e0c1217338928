package ringside.reports.analysis.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.reports.analysis.compare.LinkMatches.PastProfiles;
import ringside.reports.analysis.compare.Nights.PastRun;
import ringside.reports.analysis.compare.RollingBaseline.Standing;
import ringside.reports.analysis.links.LinkSamples;
import ringside.reports.analysis.results.LoggedFailure;
import ringside.reports.analysis.results.Result;
import ringside.run.RunInfo;
import ringside.run.StoredRun;
import ringside.run.StoredRuns;
import ringside.run.StoredRuns.Dated;

/** What a run is held against: one run, or the sound runs before it in a folder. */
public final class Baseline {
  /**
   * Links have no summary, so they are read back to so many nights that passed, or so many in all.
   */
  private static final int PASSED_NIGHTS_OF_LINKS = 14;

  private static final int MOST_NIGHTS_OF_LINKS = 100;

  private final Path folder;
  private final Nights nights = new Nights();
  private final List<Integer> withLinks = new ArrayList<>();
  private final List<Warning> warnings = new ArrayList<>();
  private @Nullable List<PastProfiles> profiles;

  /** The latest sound run that measures nothing of the same. It must not pass for a first night. */
  private @Nullable Path stranger;

  /** The runs in the directory besides the compared one, and how many of them started later. */
  private int otherRunCount;

  private int laterRunCount;

  private final RunInfo compared;
  private boolean isUnfinishedRun;

  private Baseline(Path folder, RunInfo compared) {
    this.folder = folder;
    this.compared = compared;
  }

  /** Refuses what is neither a run nor a folder of runs, before any time is spent on measuring. */
  public static void check(Path folder) {
    if (StoredRuns.isRun(folder)) {
      StoredRun.open(folder);
      return;
    }
    if (!Files.isDirectory(folder)) {
      throw new BadInput(
          "the baseline %s is no folder. Name a run or a folder of runs; import a log first."
              .formatted(folder));
    }
    List<Dated> deeper = runsUnder(folder, 1).isEmpty() ? runsUnder(folder, 2) : List.of();
    if (!deeper.isEmpty()) {
      throw new BadInput(
          "the baseline %s holds folders of runs, but no run. Name one of those, such as %s."
              .formatted(
                  folder,
                  Collections.min(deeper, Comparator.comparing(Dated::folder))
                      .folder()
                      .getParent()));
    }
  }

  public static Baseline of(Path folder, StoredRun run) {
    check(folder);
    Baseline baseline = new Baseline(folder, run.info());
    if (StoredRuns.isRun(folder)) {
      baseline.otherRunCount = 1;
      baseline.addOnly(StoredRun.open(folder));
    } else {
      baseline.addEarlier(run);
    }
    return baseline;
  }

  /** Whether {@code run} lies in {@code folder}, and so will be part of later baselines. */
  public static boolean holds(Path folder, Path run) {
    return runsUnder(folder, 1).stream().anyMatch(one -> isSame(one.folder(), run));
  }

  Nights nights() {
    return nights;
  }

  /** The oldest first. */
  List<PastProfiles> profiles() {
    if (profiles == null) {
      List<PastProfiles> read = new ArrayList<>();
      int passed = 0;
      int failed = 0;
      for (int night : withLinks.reversed().stream().limit(MOST_NIGHTS_OF_LINKS).toList()) {
        Standing standing = nights.runs().get(night).standing();
        boolean isRead =
            isSound(standing) || (standing == Standing.FAILED && failed++ < PASSED_NIGHTS_OF_LINKS);
        if (passed < PASSED_NIGHTS_OF_LINKS && isRead) {
          unlessDamaged(() -> LinkSamples.readAll(open(night)))
              .ifPresent(links -> read.addFirst(new PastProfiles(night, standing, links)));
          passed += standing == Standing.PASSED || standing == Standing.INCONCLUSIVE ? 1 : 0;
        }
      }
      profiles = read;
    }
    return profiles;
  }

  /** The last of these nights; without any, the last run that could have been one. */
  Optional<ComparedRun> latest(NavigableSet<Integer> used) {
    Optional<Path> run =
        used.isEmpty()
            ? lastSound().or(() -> Optional.ofNullable(stranger))
            : Optional.of(nights.runs().get(used.last()).found().folder());
    return run.map(StoredRun::open).map(ComparedRun::of);
  }

  /** One of each group of {@code used} runs that have other points than the latest of them. */
  Stream<ComparedRun> streamDistinctRuns(NavigableSet<Integer> used, SeriesMatcher matcher) {
    Set<List<?>> seen = new HashSet<>();
    return used.descendingSet().stream()
        .filter(number ->
            seen.add(
                nights.runs().get(number).series().stream()
                    .map(one ->
                        List.of(
                            matcher.identify(one.key()), Arrays.toString(one.readings().sizes())))
                    .toList()))
        .skip(1)
        .map(number -> ComparedRun.of(open(number)));
  }

  /** Why the compared run, or a test in its logs, failed; empty if none did. */
  public Optional<String> findFailureOfComparedRun() {
    return LoggedFailure.findAll(compared).stream()
        .map(LoggedFailure::message)
        .findFirst()
        .or(() -> Optional.ofNullable(compared.failure()));
  }

  /** Whether the baseline is a single run that did not finish. */
  public boolean isUnfinishedRun() {
    return isUnfinishedRun;
  }

  public int getOtherRunCount() {
    return otherRunCount;
  }

  public int getLaterRunCount() {
    return laterRunCount;
  }

  /** Whether an earlier run was found slower, so that starting anew could adopt its slowdown. */
  public boolean hasFailedRun() {
    return nights.runs().stream().anyMatch(run -> run.standing() == Standing.FAILED);
  }

  List<RunInfo> infos(Set<Integer> used) {
    return used.stream().map(night -> open(night).info()).toList();
  }

  /** How many runs were passed over, as slower or unfinished, since the first of these. */
  int leftOut(NavigableSet<Integer> used) {
    return nights.runs().size() - (used.isEmpty() ? 0 : used.first()) - used.size();
  }

  public List<Warning> warnings() {
    return warnings;
  }

  public Path folder() {
    return folder;
  }

  private StoredRun open(int night) {
    return StoredRun.open(nights.runs().get(night).found().folder());
  }

  private Optional<Path> lastSound() {
    return nights.runs().reversed().stream()
        .filter(run -> isSound(run.standing()))
        .map(run -> run.found().folder())
        .findFirst();
  }

  private void add(PastRun past, RunInfo info) {
    if (info.plan().stream().anyMatch(experiment -> !experiment.links().isEmpty())) {
      withLinks.add(nights.runs().size());
    }
    nights.add(past);
  }

  private void addOnly(StoredRun only) {
    List<Summary.SeriesTimes> series = Summary.seriesOf(Result.allOf(only), only.info());
    add(new PastRun(Dated.of(folder), Standing.PASSED, Optional.empty(), 0, series), only.info());
    Standing standing = PastRun.standingOf(only);
    isUnfinishedRun = standing == Standing.UNFINISHED;
    if (!isSound(standing)) {
      warnings.add(
          new Warning(
              "The baseline " + folder + " is unfinished, or was itself found slower.",
              "Name a sound run, unless this one is meant."));
    }
  }

  private void addEarlier(StoredRun run) {
    // A run from elsewhere may be older than the logs that were imported to be its baseline.
    List<Dated> all = findClaimedRuns(folder, 1);
    List<Dated> earlier =
        all.stream().takeWhile(one -> !isSame(one.folder(), run.folder())).toList();
    earlier.forEach(found -> unlessDamaged(() -> addIfAlike(found, run.info())));
    boolean holdsRun = earlier.size() < all.size();
    otherRunCount = all.size() - (holdsRun ? 1 : 0);
    laterRunCount = otherRunCount - earlier.size();
    if (otherRunCount == 0) {
      warnings.add(
          new Warning(
              folder + " holds no earlier sound run, so nothing was compared.",
              holdsRun
                  ? "This run starts the baseline."
                  : "This run is stored elsewhere: move it there to start the baseline."));
    }
  }

  private boolean addIfAlike(Dated found, RunInfo run) {
    StoredRun earlier = StoredRun.open(found.folder());
    boolean alike = SeriesMatcher.plansOverlap(earlier.info(), run);
    if (alike) {
      add(PastRun.read(found, earlier), earlier.info());
    } else if (isSound(PastRun.standingOf(earlier))) {
      stranger = found.folder();
    }
    return alike;
  }

  private <T> Optional<T> unlessDamaged(Supplier<T> reading) {
    try {
      return Optional.of(reading.get());
    } catch (BadInput damage) {
      warnings.add(
          new Warning("A run is left out of the baseline:", String.valueOf(damage.getMessage())));
      return Optional.empty();
    }
  }

  private static boolean isSound(Standing standing) {
    return standing != Standing.UNFINISHED && standing != Standing.FAILED;
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException gone) {
      return false;
    }
  }

  private static List<Dated> runsUnder(Path folder, int depth) {
    return findClaimedRuns(folder, depth).stream()
        .filter(one -> StoredRuns.isRun(one.folder()))
        .toList();
  }

  /** Includes those that have lost their run.json. */
  private static List<Dated> findClaimedRuns(Path folder, int depth) {
    BiConsumer<Path, IOException> refuse =
        (unreadable, e) -> {
          if (unreadable.equals(folder)) {
            throw new BadInput("cannot read " + folder + " (" + e + "). Check its permissions.");
          }
        };
    return StoredRuns.under(folder, depth, refuse);
  }
}
