package ringside.rank.backend.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ringside.machine.ffi.RawMemory;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.rank.backend.Backend;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Call;
import ringside.rank.backend.CallPair;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Peers;
import ringside.rank.device.GpuDevice;
import ringside.run.Measurement;

/** MPI on a GPU's memory: directly where that is safe, else staged through pinned host memory. */
public final class GpuMpiBackend implements Backend {
  private static final byte STALE = (byte) 0xA5;

  private final Backend mpi;
  private final GpuDevice device;
  private final Peers group;
  private final MpiAwareness awareness;
  private final boolean crossesHosts;

  /** From a layout's input to its output. */
  private record Staging(GpuDevice device, BufferLayout ends, long bytes) implements Call {
    @Override
    public void run(int slot) {
      if (bytes > 0) {
        device.copy(ends.receive(slot), ends.send(slot), bytes);
      }
    }

    Staging rehearsal() {
      return new Staging(
          device, ends.at(device.scratch(), device.scratch() + 1), Math.min(bytes, 1));
    }
  }

  /** Lets a backend for host memory serve a GPU. Every member must call this together. */
  public GpuMpiBackend(Backend mpi, GpuDevice device, Peers group, MpiAwareness awareness) {
    this.mpi = mpi;
    this.device = device;
    this.group = group;
    this.awareness = awareness;
    crossesHosts = group.crossesHosts();
  }

  @Override
  public Prepared prepare(Operation operation, Settings settings) {
    if (operation.op().has(Op.Trait.NO_DATA)) {
      return mpi.prepare(operation, settings);
    }
    Optional<String> obstacle = awareness.obstacle(operation.transfer(), crossesHosts);
    // Hosts may differ, but one label must hold for the group.
    if (group.max(obstacle.isPresent() ? 1 : 0)[0] == 1) {
      return staged(operation, settings, obstacle.orElse("another rank's MPI is not GPU-aware"));
    }
    Prepared direct = mpi.prepare(operation, settings);
    List<String> notes = new ArrayList<>(direct.notes());
    notes.add("GPU-aware MPI");
    if (operation.op().has(Op.Trait.REDUCES)) {
      notes.add(awareness.reductionNote());
    }
    return new Prepared(direct.call(), direct.rehearsal(), direct.clock(), direct.result(), notes);
  }

  private Prepared staged(Operation operation, Settings settings, String why) {
    BufferLayout onGpu = operation.layout();
    Operation onHost =
        operation.at(device.pinnedTwin(onGpu.send()), device.pinnedTwin(onGpu.receive()));
    Prepared host = mpi.prepare(onHost, settings);
    Op op = operation.op();
    boolean root = operation.member().isRoot();
    boolean sends = root || !op.has(Op.Trait.ROOTED) || op.has(Op.Trait.TO_ROOT);
    // MPI's broadcast has one buffer, so its root holds the result already.
    boolean hasResult = root && op == Op.BROADCAST;
    long upBytes = operation.receives() && !hasResult ? onGpu.receiveBytes() : 0;
    Staging down =
        new Staging(
            device, onGpu.at(onGpu.send(), onHost.layout().send()), sends ? onGpu.sendBytes() : 0);
    Staging up = new Staging(device, onGpu.at(host.result().receive(), onGpu.receive()), upBytes);

    // The verifier spoils only the GPU's buffer, and this one may hold an earlier point's result.
    RawMemory.ALL.asSlice(host.result().receive(onGpu.slots() - 1), upBytes).fill(STALE);
    List<String> notes = new ArrayList<>(host.notes());
    notes.add(Measurement.STAGED + ": " + why);
    return new Prepared(
        around(operation, down, host.call(), up),
        around(operation, down.rehearsal(), host.rehearsal(), up.rehearsal()),
        host.clock(),
        hasResult ? onGpu.withResultOverInput() : onGpu,
        notes);
  }

  private static Call around(Operation operation, Call down, Call call, Call up) {
    // A ping must reach the other GPU before its answer leaves, or half the copies would be hidden.
    if (operation.op().has(Op.Trait.ROUND_TRIP) && operation.member().rank() == 1) {
      CallPair receiveThenSend = (CallPair) call;
      return new CallPair(
          new CallPair(receiveThenSend.first(), up), new CallPair(down, receiveThenSend.second()));
    }
    return new CallPair(down, new CallPair(call, up));
  }
}
