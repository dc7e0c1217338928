package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import ringside.plan.CpuSet;
import ringside.reports.analysis.findings.ObservedPlacement;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;

/** The picture of a run's placement: a row for each rank, and a column for each CPU. */
public final class CpuMap {
  public static final int WIDTH = 760;
  public static final int LEFT = 76;
  public static final int ROW = 18;
  public static final String DESCRIPTION = "The CPUs that each rank's threads may run on";

  private static final int MOST_ROWS = 256;
  private static final double WIDEST_CPU = 48;
  private static final int MOST_TICKS = 16;

  /** What a CPU is to a rank. */
  public enum CpuUse {
    OWN("its own", "#2f81f7", 16),
    SHARED("shared with another rank", "#d9a521", 10),
    STRAY("outside the plan", "#e5484d", 4);

    public final String meaning;
    public final String colour;

    /** Of its bar, which tells it apart without colour. */
    public final int height;

    CpuUse(String meaning, String colour, int height) {
      this.meaning = meaning;
      this.colour = colour;
      this.height = height;
    }
  }

  /** Text at a place. */
  public record Label(String text, int x, int y) {}

  /** Consecutive CPUs of one use. */
  public record Bar(CpuUse use, int x, int width) {}

  /** A rank. {@code y} is its top. */
  public record Lane(String name, String cpus, int y, List<Bar> bars) {}

  private final int cpus;
  private final List<Label> headings = new ArrayList<>();
  private final List<Lane> rows = new ArrayList<>();
  private int bottom = 2 * ROW + 8;

  CpuMap(List<ObservedPlacement> placements) {
    cpus = placements.stream().mapToInt(one -> cpuCount(one.launch())).max().orElseThrow();
    for (ObservedPlacement placement : placements) {
      Set<List<String>> drawn = new HashSet<>();
      for (List<RankInfo> ranks : placement.ranksByHost()) {
        if (rows.size() >= MOST_ROWS) {
          heading("The table lists the other ranks.");
          return;
        }
        List<String> layout = layout(ranks);
        if (drawn.add(layout)) {
          long alike =
              placement.ranksByHost().stream().map(CpuMap::layout).filter(layout::equals).count();
          heading(
              placement.name()
                  + " on "
                  + ranks.getFirst().host()
                  + (alike > 1 ? " and " + (alike - 1) + " more alike" : ""));
          CpuSet shared = ObservedPlacement.shared(ranks);
          ranks.forEach(rank -> row(rank, shared));
        }
      }
    }
  }

  private static List<String> layout(List<RankInfo> ranks) {
    return ranks.stream().map(rank -> rank.cpus() + "/" + rank.plannedCpus()).toList();
  }

  private static int cpuCount(LaunchInfo launch) {
    return IntStream.concat(
            launch.hosts().stream().mapToInt(LaunchInfo.HostInfo::cpus),
            launch.ranks().stream().mapToInt(rank -> ObservedPlacement.cpus(rank).last() + 1))
        .reduce(1, Math::max);
  }

  private void heading(String text) {
    bottom += ROW + 8;
    headings.add(new Label(text, 0, bottom - 6));
  }

  private void row(RankInfo rank, CpuSet shared) {
    CpuSet stray = ObservedPlacement.strayCpus(rank);
    CpuSet planned = ObservedPlacement.cpus(rank).minus(stray);
    List<Bar> bars = new ArrayList<>();
    addBars(bars, CpuUse.OWN, planned.minus(shared));
    addBars(bars, CpuUse.SHARED, planned.and(shared));
    addBars(bars, CpuUse.STRAY, stray);
    rows.add(new Lane("rank " + rank.rank(), rank.cpus(), bottom, bars));
    bottom += ROW;
  }

  private void addBars(List<Bar> bars, CpuUse use, CpuSet used) {
    for (int first : used.stream().filter(cpu -> cpu == 0 || !used.contains(cpu - 1)).toArray()) {
      int end = first;
      while (used.contains(end)) {
        end++;
      }
      bars.add(new Bar(use, x(first), Math.max(1, x(end) - x(first))));
    }
  }

  private int x(double cpu) {
    return LEFT + (int) Math.round(cpu * Math.min(WIDEST_CPU, (WIDTH - LEFT - 8.0) / cpus));
  }

  public List<Label> ticks() {
    int step = Math.max(1, Integer.highestOneBit((cpus - 1) / MOST_TICKS) * 2);
    return IntStream.iterate(0, cpu -> cpu < cpus, cpu -> cpu + step)
        .mapToObj(cpu -> new Label(String.valueOf(cpu), x(cpu + 0.5), 2 * ROW + 6))
        .toList();
  }

  public List<Label> headings() {
    return headings;
  }

  public List<Lane> rows() {
    return rows;
  }

  public int rowWidth() {
    return x(cpus) - LEFT;
  }

  public int height() {
    return bottom + 4;
  }
}
