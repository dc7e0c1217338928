package ringside.rank;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.plan.LinkPlan;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.plan.Workload;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.measure.GroupCommunicators;
import ringside.run.Check;
import ringside.run.LinkRound;
import ringside.run.LinkRound.Fault;
import ringside.run.Measurement.RankSummary;
import ringside.run.Median;
import ringside.wire.Job;
import ringside.wire.Message;

/**
 * Takes a rank through the rounds of a link profile. Each pair samples at its own pace and then
 * sleeps, so a slow pair neither holds the others' samples up nor has them spinning beside it.
 */
record LinkRunner(Job job, Communicator world, PointRunner points, RunnerLink runner) {
  /** One small size for alpha, and two large ones for the slope. */
  private static final int SIZES_FOR_ALL = 3;

  /** A call may take this part of the budget: a point makes several, there and back. */
  private static final int BUDGET_PARTS = 5;

  /** What a rank has seen of its pair. Only the pair's first rank holds times. */
  private record Seen(
      List<Double> medianNanos,
      List<Double> oneWayNanos,
      List<Integer> samples,
      List<Double> cpuWaitShares,
      List<Fault> faults)
      implements Serializable {}

  void run(LinkPlan links) {
    for (int round = 0; round < links.rounds(); round++) {
      List<List<Integer>> pairs = links.round(round);
      Optional<GroupCommunicators> joined = GroupCommunicators.joinApart(world, pairs);
      Seen own = climb(links, joined);
      timeEachWay(links, joined, own);
      joined.ifPresent(GroupCommunicators::close);
      List<Seen> all = world.gather(own, Seen.class);
      if (world.rank() == 0) {
        runner.tell(new Message.Linked(join(links, pairs, all)));
      }
      world.awaitQuietly();
    }
  }

  private Seen climb(LinkPlan links, Optional<GroupCommunicators> joined) {
    Seen seen =
        new Seen(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    boolean climbing = joined.isPresent();
    for (int rung = 0; rung < links.sizes().size(); rung++) {
      if (climbing) {
        climbing = measure(links, rung, joined.orElseThrow(), seen);
      }
      // One pair's small messages must not queue behind another's large ones.
      world.awaitQuietly();
    }
    return seen;
  }

  // A round trip averages its two ways, and so hides most of a fault in one of them.
  private void timeEachWay(LinkPlan links, Optional<GroupCommunicators> joined, Seen seen) {
    long[] reached =
        joined.isPresent()
            ? joined.get().group().max(seen.medianNanos.size(), seen.faults.size())
            : new long[2];
    boolean going = reached[0] > 1 && reached[1] == 0;
    for (int sender = 0; sender < 2; sender++) {
      Settings oneWay = links.settings().with(Words.OP, Op.BROADCAST).with(Words.ROOT, sender);
      for (int rung = (int) reached[0] - 2; going && rung < reached[0]; rung++) {
        Optional<PointOutcome> outcome =
            measure(
                oneWay,
                links.sizes().get(rung),
                sender == 0 && rung < reached[0] - 1,
                joined.orElseThrow(),
                seen);
        outcome.map(PointOutcome::timings).ifPresent(times -> seen.oneWayNanos.add(median(times)));
        going = outcome.isPresent();
      }
      world.awaitQuietly();
    }
    if (!going) {
      seen.oneWayNanos.clear();
    }
  }

  /** Returns whether the pair goes on to the next size. */
  private boolean measure(LinkPlan links, int rung, GroupCommunicators pair, Seen seen) {
    Optional<PointOutcome> outcome =
        measure(links.settings(), links.sizes().get(rung), rung == 0, pair, seen);
    if (outcome.isEmpty()) {
      return false;
    }
    boolean tooSlow = false;
    PointOutcome.Timings timings = outcome.get().timings();
    if (timings != null) {
      seen.medianNanos.add(median(timings));
      seen.samples.add(timings.nanos().length);
      tooSlow = isTooSlowForNext(links, rung, median(timings));
    }
    return pair.group().max(tooSlow ? 1 : 0)[0] == 0;
  }

  /** Empty where either rank met a fault. */
  private Optional<PointOutcome> measure(
      Settings settings, long size, boolean first, GroupCommunicators pair, Seen seen) {
    PointOutcome outcome =
        points.run(pair, settings, Workload.Transfer.of(settings, size, List.of()), first);
    if (outcome.wrong() != null) {
      String note = "wrong data on rank " + world.rank() + ": " + outcome.wrong();
      seen.faults.add(fault(pair, size, Check.WRONG, note));
    } else if (pair.group().rank() == 0 && outcome.timings() == null) {
      seen.faults.add(fault(pair, size, Check.UNSUPPORTED, String.join("; ", outcome.notes())));
    }
    if (pair.group().max(seen.faults.size())[0] > 0) {
      return Optional.empty();
    }
    Optional.ofNullable(outcome.summary())
        .map(RankSummary::cpuWaitShare)
        .ifPresent(seen.cpuWaitShares::add);
    return Optional.of(outcome);
  }

  private static double median(PointOutcome.Timings timings) {
    return Median.of(timings.nanos()).value();
  }

  // A gibibyte through a sick link would take minutes, and tell no more than a mebibyte does.
  private static boolean isTooSlowForNext(LinkPlan links, int rung, double medianNanos) {
    List<Long> sizes = links.sizes();
    return links.stopsEarly()
        && rung + 1 >= SIZES_FOR_ALL
        && rung + 1 < sizes.size()
        && medianNanos * sizes.get(rung + 1) / sizes.get(rung) * BUDGET_PARTS
            > links.settings().get(Words.BUDGET).toNanos();
  }

  private static Fault fault(GroupCommunicators pair, long size, Check check, String note) {
    return new Fault(pair.members().getFirst(), pair.members().getLast(), size, check, note);
  }

  private static double[][] byPair(Stream<List<Double>> times) {
    return times
        .map(own -> own.stream().mapToDouble(Double::doubleValue).toArray())
        .toArray(double[][]::new);
  }

  private LinkRound join(LinkPlan links, List<List<Integer>> pairs, List<Seen> ofRanks) {
    List<Seen> firsts = pairs.stream().map(pair -> ofRanks.get(pair.getFirst())).toList();
    return new LinkRound(
        job.launch(),
        job.experiment(),
        links.settings(),
        links.sizes(),
        pairs.stream().mapToInt(List::getFirst).toArray(),
        pairs.stream().mapToInt(List::getLast).toArray(),
        byPair(firsts.stream().map(Seen::medianNanos)),
        byPair(firsts.stream().map(Seen::oneWayNanos)),
        firsts.stream()
            .map(seen -> seen.samples.stream().mapToInt(Integer::intValue).toArray())
            .toArray(int[][]::new),
        ofRanks.stream().flatMap(seen -> seen.cpuWaitShares.stream()).reduce(0.0, Math::max),
        ofRanks.stream().flatMap(seen -> seen.faults.stream()).toList());
  }
}
