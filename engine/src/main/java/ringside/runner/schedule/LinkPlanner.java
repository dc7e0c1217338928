package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.Bytes;
import ringside.plan.Experiment;
import ringside.plan.LinkPlan;
import ringside.plan.Links;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Sizes;
import ringside.plan.Task;
import ringside.plan.Wiring;
import ringside.plan.Word;
import ringside.plan.Words;

/** Turns an experiment's {@code links} into link plans. */
final class LinkPlanner {
  private static final long SMALL_BYTES = 8;
  private static final long LOWEST_RUNG = 256 * Bytes.KIB;
  private static final long HIGHEST_RUNG = Bytes.GIB;
  private static final int RUNG_FACTOR = 8;
  private static final Sizes MAX = new Sizes(List.of(Sizes.Ladder.of(Sizes.MAX)));

  private LinkPlanner() {}

  /** Finds what is wrong for any machine. */
  static void validate(Experiment experiment) {
    Links links = experiment.links();
    if (links != null) {
      if (!hasCollectives(experiment) && experiment.shared().find(Words.DURATION).isPresent()) {
        throw new BadInput("duration repeats collectives, and links run once; name some with ops");
      }
      for (int ranks : Spread.rankCounts(experiment)) {
        links.values(Links.AMONG).forEach(among -> chosen(among, ranks));
      }
    }
  }

  /**
   * A launch's link plans, and then its series.
   *
   * @param wiring by rank
   * @param planner fits an experiment of collectives to the launch
   */
  static List<Task> tasks(
      Experiment experiment, List<Wiring> wiring, Function<Experiment, List<Series>> planner) {
    Links links = experiment.links();
    if (links == null) {
      return List.copyOf(planner.apply(experiment));
    }
    Sizes sizes = sizes(experiment);
    List<Task> planned = new ArrayList<>();
    for (Series fitted : planner.apply(asCollectives(experiment, links, sizes))) {
      planned.addAll(profiles(fitted, links, sizes == null, wiring));
    }
    if (planned.isEmpty()) {
      throw noLargeSize();
    }
    if (hasCollectives(experiment)) {
      planned.addAll(planner.apply(experiment));
    }
    return planned;
  }

  /** Whether the sizes that the script gives its links depend on free memory. */
  static boolean reachesMax(Experiment experiment) {
    Sizes sizes = sizes(experiment);
    return sizes != null && sizes.reachesMax();
  }

  private static @Nullable Sizes sizes(Experiment experiment) {
    Sizes own = experiment.links() == null ? null : experiment.links().sizes();
    return own != null || experiment.measuresOps() ? own : experiment.sizes();
  }

  private static boolean hasCollectives(Experiment experiment) {
    return experiment.measuresOps() || !experiment.steps().isEmpty();
  }

  // The planner of collectives knows how to resolve each auto, and how much memory there is.
  private static Experiment asCollectives(
      Experiment experiment, Links links, @Nullable Sizes sizes) {
    Map<String, List<String>> axes = new LinkedHashMap<>(experiment.axes());
    List.of(Words.GROUPS, Words.ROOT, Words.IN_PLACE).forEach(word -> axes.remove(word.column()));
    axes.put(Words.OP.column(), links.values(Links.OP).stream().map(Words.OP::print).toList());
    return experiment.ofOps(axes, sizes == null ? MAX : sizes);
  }

  private static List<LinkPlan> profiles(
      Series fitted, Links links, boolean ownLadder, List<Wiring> wiring) {
    Settings settings = fitted.settings().without(Words.GROUPS);
    TreeSet<Long> sizes =
        new TreeSet<>(ownLadder ? ladder(fitted.sizes().getLast()) : fitted.sizes());
    sizes.add(Math.max(SMALL_BYTES, settings.get(Words.DTYPE).bytes()));
    if (sizes.size() < 2) {
      throw noLargeSize();
    }
    // Only where they are given, so that runs from before these words still resume.
    List<Settings> variants = List.of(settings);
    for (Word<?> word : List.of(Links.PEERS, Links.TOLERANCE)) {
      variants =
          Experiment.times(
              variants, word.column(), links.axes().getOrDefault(word.column(), List.of()));
    }
    List<LinkPlan> planned = new ArrayList<>();
    for (List<Integer> among : links.values(Links.AMONG)) {
      for (boolean concurrent : links.values(Links.CONCURRENT)) {
        for (Settings variant : variants) {
          planned.add(
              new LinkPlan(
                  variant
                      .with(Links.AMONG, among)
                      .with(Links.CONCURRENT, concurrent)
                      .with(Links.STOPS_EARLY, ownLadder)
                      .with(Links.PASS, Links.Pass.PROFILE),
                  List.copyOf(sizes),
                  List.of(chosen(among, settings.get(Words.RANKS))),
                  wiring));
        }
      }
    }
    return planned;
  }

  private static List<Long> ladder(long mostBytes) {
    List<Long> rungs =
        new ArrayList<>(List.of(Long.highestOneBit(Math.min(HIGHEST_RUNG, mostBytes))));
    while (rungs.getLast() / RUNG_FACTOR >= LOWEST_RUNG) {
      rungs.add(rungs.getLast() / RUNG_FACTOR);
    }
    return rungs;
  }

  private static List<Integer> chosen(List<Integer> among, int ranks) {
    if (ranks < 2) {
      throw new BadInput("links needs two ranks or more, and this launch has one; raise ranks");
    }
    if (!among.isEmpty() && among.getLast() >= ranks) {
      throw new BadInput(
          "among names rank %s, but the ranks count from 0 to %s"
              .formatted(among.getLast(), ranks - 1));
    }
    List<Integer> chosen = among.isEmpty() ? IntStream.range(0, ranks).boxed().toList() : among;
    if (chosen.size() > Links.MOST_RANKS) {
      throw new BadInput(
          "links pairs up to %s ranks, not %s; choose some with among"
              .formatted(Links.MOST_RANKS, chosen.size()));
    }
    return chosen;
  }

  private static BadInput noLargeSize() {
    return new BadInput("links needs a large size for beta, as in: sizes 1.MiB, 8.MiB");
  }
}
