package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;

/**
 * The two sides of a test of one series, each a list of runs. Every launch of each has a slot. Runs
 * are called nights here, as a baseline's mostly are.
 */
final class Sides {
  final List<Readings> nights = new ArrayList<>();

  /** How many of the nights are the baseline's. */
  final int baselineNights;

  /** Whether a side is another tool's log. */
  final boolean hasLogs;

  /** False where the ranks' CPUs have changed: the hosts' state is then what is compared. */
  final boolean samePlacement;

  /** Whether both sides are series of the same launches, so that a launch's luck cancels. */
  final boolean paired;

  /** By size: the first of the nights that counts for it. */
  final LongToIntFunction firstNight;

  /** The first slot of each night, and then the number of slots. */
  final int[] slotStarts;

  private final int[][] launches;

  /** Two values of a swept word, in one run. */
  static Sides withinRun(Readings first, Readings other) {
    return new Sides(List.of(first), List.of(other), _ -> 0, true);
  }

  Sides(List<Readings> baseline, List<Readings> later, LongToIntFunction firstNight) {
    this(baseline, later, firstNight, false);
  }

  private Sides(
      List<Readings> baseline, List<Readings> later, LongToIntFunction firstNight, boolean oneRun) {
    nights.addAll(baseline);
    nights.addAll(later);
    this.firstNight = firstNight;
    baselineNights = baseline.size();
    hasLogs = nights.stream().anyMatch(Readings::imported);
    samePlacement =
        baseline.stream().anyMatch(one -> one.placement() == later.getLast().placement());
    launches = new int[nights.size()][];
    slotStarts = new int[nights.size() + 1];
    for (int night = 0; night < nights.size(); night++) {
      BitSet numbers = new BitSet();
      for (int launch : nights.get(night).launches()) {
        numbers.set(launch);
      }
      launches[night] = numbers.stream().toArray();
      slotStarts[night + 1] = slotStarts[night] + launches[night].length;
    }
    paired = oneRun && !hasLogs && Arrays.equals(launches[0], launches[1]);
  }

  int slots() {
    return slotStarts[nights.size()];
  }

  int slotOf(int night, int launch) {
    return slotStarts[night] + Arrays.binarySearch(launches[night], launch);
  }

  /** The slots from here on are the later side's. */
  int firstLaterSlot() {
    return slotStarts[baselineNights];
  }

  /** The sizes that both sides have. */
  long[] sizes() {
    return LongStream.of(nights.getLast().sizes()).filter(this::isInBaseline).toArray();
  }

  /** How many launches the baseline's median night has of this size. */
  int usualLaunches(long size) {
    int[] counts = new int[baselineNights];
    int found = 0;
    for (Readings night : nights.subList(firstNight.applyAsInt(size), baselineNights)) {
      int at = night.find(size);
      if (at >= 0) {
        counts[found++] = night.starts()[at + 1] - night.starts()[at];
      }
    }
    Arrays.sort(counts, 0, found);
    return counts[(found - 1) / 2];
  }

  private boolean isInBaseline(long size) {
    for (int night = firstNight.applyAsInt(size); night < baselineNights; night++) {
      if (nights.get(night).find(size) >= 0) {
        return true;
      }
    }
    return false;
  }
}
