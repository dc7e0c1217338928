package ringside.rank;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.BackendKind;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.plan.Step.PlacedPart;
import ringside.plan.Words;
import ringside.plan.Workload.Transfer;
import ringside.rank.backend.Backend;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.BufferLayout.Buffers;
import ringside.rank.backend.Call;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.device.Clock;
import ringside.rank.device.GpuDevice;
import ringside.rank.measure.GroupCommunicators;
import ringside.rank.step.CallList;
import ringside.rank.step.PolledLanes;
import ringside.rank.step.StreamLanes;

/** A step's parts on one rank, each bound to its own buffers and its lane's communicators. */
final class BoundStep implements AutoCloseable {
  /** An op of which this rank is a member. */
  record BoundOp(Operation operation, Prepared prepared, List<Integer> members, Backend backend) {}

  private record Channel(List<List<Integer>> groups, int lane) {}

  private final RankResources resources;
  private final Series series;
  private final Buffers buffers;
  private final boolean onStreams;
  private final Map<Channel, Optional<GroupCommunicators>> channels = new LinkedHashMap<>();
  private final Map<PlacedPart, BoundOp> ops = new LinkedHashMap<>();
  private final Map<PlacedPart, Call> computations = new HashMap<>();

  BoundStep(RankResources resources, Series series, Buffers buffers) {
    this.resources = resources;
    this.series = series;
    this.buffers = buffers;
    onStreams = series.settings().get(Words.BACKEND) == BackendKind.NCCL;
  }

  /** Every rank of the launch must call this. One part that cannot run stops them all. */
  void bind(List<PlacedPart> parts) {
    if (series.settings().get(Words.GRAPHS)) {
      throw new Unsupported("a step is not captured in a graph; use graphs false");
    }
    if (onStreams && resources.gpu().isEmpty()) {
      throw new Unsupported("NCCL runs on GPUs only; use backend mpi on host memory");
    }
    long offset = 0;
    for (PlacedPart placed : parts.stream().distinct().toList()) {
      Step.Part part = placed.part();
      if (part.computes()) {
        computations.put(
            placed, resources.computation().taking(part.computeNanos(), placed.lane(), !onStreams));
      } else {
        bindTogether(placed, buffers.slice(offset, part.bufferBytes()));
        offset += part.bufferBytes();
      }
    }
  }

  private void bindTogether(PlacedPart placed, Buffers own) {
    Communicator world = resources.world();
    Optional<GroupCommunicators> joined =
        channels.computeIfAbsent(
            new Channel(placed.part().groups(), placed.lane()),
            channel -> GroupCommunicators.joinApart(world, channel.groups));
    String refusal = "";
    try {
      joined.ifPresent(groups -> ops.put(placed, bind(placed, groups, own)));
    } catch (Unsupported unsupported) {
      refusal = placed.part().text() + ": " + unsupported.getMessage();
    }
    if (world.max(refusal.length())[0] > 0) {
      throw new Unsupported(
          world.gather(refusal, String.class).stream()
              .filter(one -> !one.isEmpty())
              .findFirst()
              .orElse(""));
    }
  }

  private BoundOp bind(PlacedPart placed, GroupCommunicators groups, Buffers own) {
    Settings words =
        series
            .settings()
            .with(placed.part().words())
            .with(Words.NON_BLOCKING, placed.overlapped() && !onStreams);
    Transfer transfer = Transfer.of(words, placed.part().sizeBytes(), series.matrices());
    Op.Member member = new Op.Member(groups.group().rank(), groups.group().size(), transfer.root());
    Optional<String> undefined = transfer.whyUndefined(member.size());
    if (undefined.isPresent()) {
      throw new Unsupported(undefined.get());
    }
    Operation operation =
        new Operation(transfer, member, BufferLayout.of(transfer, member, own, 1));
    Backend backend = resources.backend(groups, placed.lane(), words, buffers);
    return new BoundOp(operation, backend.prepare(operation, words), groups.members(), backend);
  }

  Map<PlacedPart, BoundOp> ops() {
    return ops;
  }

  /** Stages, each given as its lanes, as one call that is ready to time. */
  Prepared prepare(List<List<List<PlacedPart>>> stages) {
    return new Prepared(
        call(stages, false), call(stages, true), clock(), BufferLayout.NONE, List.of());
  }

  private Call call(List<List<List<PlacedPart>>> stages, boolean rehearsal) {
    Map<List<List<PlacedPart>>, Call> made = new HashMap<>();
    return new CallList(
        stages.stream()
            .map(stage -> made.computeIfAbsent(stage, _ -> stage(stage, rehearsal)))
            .toList());
  }

  private Call stage(List<List<PlacedPart>> stage, boolean rehearsal) {
    if (onStreams && stage.size() > 1) {
      return StreamLanes.of(
          resources.gpu().orElseThrow().device(),
          stage,
          part -> callOf(part, rehearsal),
          serializesCollectives());
    }
    List<List<Call>> lanes =
        stage.stream()
            .map(lane -> lane.stream().flatMap(part -> callOf(part, rehearsal).stream()).toList())
            .toList();
    return lanes.size() == 1 ? new CallList(lanes.getFirst()) : new PolledLanes(lanes);
  }

  boolean serializesCollectives() {
    return onStreams
        && series.hasConcurrentCollectives()
        && resources.gpu().orElseThrow().needsSerialCollectives();
  }

  /** None where this rank sits out. */
  private Optional<Call> callOf(PlacedPart placed, boolean rehearsal) {
    if (placed.part().computes()) {
      return rehearsal
          ? Optional.of(resources.computation().taking(1, placed.lane(), !onStreams))
          : Optional.ofNullable(computations.get(placed));
    }
    return Optional.ofNullable(ops.get(placed))
        .map(BoundOp::prepared)
        .map(rehearsal ? Prepared::rehearsal : Prepared::call);
  }

  private Clock clock() {
    if (!onStreams) {
      return Clock.HOST;
    }
    GpuDevice.Watch[] watches =
        ops.values().stream()
            .map(op -> op.backend.watch())
            .distinct()
            .toArray(GpuDevice.Watch[]::new);
    GpuDevice.Watch all =
        waited -> {
          for (GpuDevice.Watch watch : watches) {
            watch.check(waited);
          }
        };
    return resources
        .gpu()
        .orElseThrow()
        .device()
        .streamClock(series.settings().get(Words.TIMING), all);
  }

  @Override
  public void close() {
    ops.values().forEach(op -> op.prepared.call().release());
    channels.values().forEach(joined -> joined.ifPresent(GroupCommunicators::close));
  }
}
