package ringside.rank.step;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import ringside.plan.Step.PlacedPart;
import ringside.rank.backend.Call;
import ringside.rank.device.GpuDevice;

/** An overlap on a GPU: each lane is a stream, which forks from the main one and joins it again. */
public final class StreamLanes {
  private StreamLanes() {}

  /**
   * Binds an overlap.
   *
   * @param binding gives a part's call, or none where this rank is in none of its groups
   * @param serializesCollectives whether each collective waits for the end of the one queued before
   */
  public static Call of(
      GpuDevice device,
      List<List<PlacedPart>> lanes,
      Function<PlacedPart, Optional<Call>> binding,
      boolean serializesCollectives) {
    List<PlacedPart> parts =
        orderLaunches(lanes).stream().filter(part -> binding.apply(part).isPresent()).toList();
    // Sorted, so that every rank joins its lanes in the same order.
    int[] sideLanes =
        parts.stream()
            .mapToInt(PlacedPart::lane)
            .filter(lane -> lane > 0)
            .distinct()
            .sorted()
            .toArray();
    List<Call> calls = new ArrayList<>();
    Consumer<Runnable> enqueue = action -> calls.add(_ -> action.run());
    for (int lane : sideLanes) {
      enqueue.accept(device.bindEventRecord(0));
      enqueue.accept(device.bindEventWait(lane, 0));
    }
    int previousLane = -1;
    for (PlacedPart placed : parts) {
      boolean isSerialized = serializesCollectives && !placed.part().computes();
      if (isSerialized && previousLane >= 0 && previousLane != placed.lane()) {
        enqueue.accept(device.bindEventWait(placed.lane(), previousLane));
      }
      calls.add(binding.apply(placed).orElseThrow());
      if (isSerialized) {
        enqueue.accept(device.bindEventRecord(placed.lane()));
        previousLane = placed.lane();
      }
    }
    for (int lane : sideLanes) {
      enqueue.accept(device.bindEventRecord(lane));
      enqueue.accept(device.bindEventWait(0, lane));
    }
    return new CallList(calls);
  }

  /**
   * The order in which every rank queues the parts. NCCL starts no collective before those queued
   * ahead of it, so they are queued by estimated start: by the computation before them in their
   * lane, then by the collectives before them.
   */
  static List<PlacedPart> orderLaunches(List<List<PlacedPart>> lanes) {
    record QueuedPart(PlacedPart part, long precedingComputeNanos, int precedingCollectiveCount) {}
    List<QueuedPart> launches = new ArrayList<>();
    for (List<PlacedPart> lane : lanes) {
      long computeNanos = 0;
      int collectiveCount = 0;
      for (PlacedPart placed : lane) {
        launches.add(new QueuedPart(placed, computeNanos, collectiveCount));
        computeNanos += placed.part().computeNanos();
        collectiveCount += placed.part().computes() ? 0 : 1;
      }
    }
    return launches.stream()
        .sorted(
            Comparator.comparingLong(QueuedPart::precedingComputeNanos)
                .thenComparingInt(QueuedPart::precedingCollectiveCount))
        .map(QueuedPart::part)
        .toList();
  }
}
