package ringside.rank.backend.nccl;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import ringside.machine.ffi.Environment;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.plan.Registration;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.rank.backend.Backend;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.GraphReplay;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Peers;
import ringside.rank.backend.Unsupported;
import ringside.rank.device.Clock;
import ringside.rank.device.GpuDevice;

/**
 * Runs ops through one communicator of NCCL or RCCL. Each point is tried once, to learn whether and
 * how it runs.
 */
public final class NcclBackend implements Backend {
  private final Nccl nccl;
  private final GpuDevice device;
  private final long stream;
  private final Peers group;
  private final Supplier<NcclCommunicator> join;

  /** By series: a refusal holds for every size, and costs a new communicator. */
  private final Map<Settings, String> refusals = new HashMap<>();

  private final boolean unregistered;
  private NcclCommunicator communicator;

  /**
   * What series must agree in to share a communicator. One that has been captured in a graph makes
   * two more CUDA calls in every plain call from then on.
   */
  public record Use(boolean graphs, Registration registration) {
    public static Use of(Settings series) {
      return new Use(series.get(Words.GRAPHS), series.get(Words.REGISTRATION));
    }
  }

  public NcclBackend(
      Nccl nccl,
      GpuDevice device,
      int lane,
      Peers group,
      Use use,
      BufferLayout.Buffers buffers,
      Duration timeout) {
    this.nccl = nccl;
    this.device = device;
    stream = device.stream(lane);
    this.group = group;
    Optional<String> lacking = RegisteredBuffers.whyLacking(nccl, use.registration);
    if (group.max(lacking.isPresent() ? 1 : 0)[0] == 1) {
      throw new Unsupported(
          lacking.orElse("another rank's library is too old for this registration"));
    }
    join = () -> new NcclCommunicator(nccl, group, use.registration, buffers, timeout);
    communicator = join.get();
    unregistered = group.max(communicator.skippedRegistration() ? 1 : 0)[0] == 1;
    device.practiseWaiting(communicator);
  }

  @Override
  public Prepared prepare(Operation operation, Settings settings) {
    if (refusals.containsKey(settings)) {
      throw new Unsupported(refusals.get(settings));
    }
    if (unregistered) {
      throw new Unsupported(
          nccl
              + " left the buffers unregistered; see NCCL_LOCAL_REGISTER, NCCL_WIN_ENABLE and NCCL_CUMEM_ENABLE, and whether the GPUs reach each other directly");
    }
    if (group.size() == 1 && (operation.inPlace() || operation.op() == Op.BARRIER)) {
      throw new Unsupported("with one rank, " + nccl + " does nothing here");
    }
    if (operation.op() == Op.BARRIER && settings.get(Words.REGISTRATION) != Registration.NONE) {
      throw new Unsupported("a barrier has no buffers to register");
    }
    boolean tuned = group.size() > 1 && Algorithms.applyTo(operation.op());
    if (tuned) {
      requireForcedAlgorithm(operation.op());
    }
    NcclCall call = bind(operation);
    // A first call makes connections, and what NCCL says of those belongs in the user's own log.
    requireAccepted(call.attempt(0), operation, settings);
    device.await(stream, communicator);
    List<String> notes =
        tuned
            ? List.of(algorithmOf(call))
            : group.size() == 1 ? List.of("a copy within the GPU") : List.of();
    Clock clock = device.streamClock(settings.get(Words.TIMING), communicator);
    return GraphReplay.ifAsked(
        settings, device, new Prepared(call, call.rehearsal(), clock, operation.layout(), notes));
  }

  @Override
  public Optional<String> knownFault(Operation operation) {
    return nccl.isRccl()
            && Elements.isFloat8(operation.dtype())
            && operation.reduction() == Reduction.AVG
        ? Optional.of(
            "RCCL is known to average 8-bit floats wrongly on MI300X from HIP 6.3 on, as host and GPU encode them differently")
        : Optional.empty();
  }

  @Override
  public GpuDevice.Watch watch() {
    return communicator;
  }

  @Override
  public void close() {
    communicator.destroy();
  }

  private String algorithmOf(NcclCall call) {
    String log = "";
    if (group.rank() == 0) {
      log = NcclLog.during(nccl, () -> call.run(0));
    } else {
      call.run(0);
    }
    device.await(stream, communicator);
    return Algorithms.note(log);
  }

  private NcclCall bind(Operation operation) {
    boolean barrier = operation.op() == Op.BARRIER;
    NcclOps ops =
        new NcclOps(
            nccl,
            barrier ? operation.at(device.scratch(), device.scratch()) : operation,
            barrier ? Elements.ONE : Elements.of(operation, nccl),
            communicator.handle(),
            stream);
    return NcclCall.of(nccl, ops.calls(), operation.layout().slots());
  }

  private void requireForcedAlgorithm(Op op) {
    // Read as NCCL does, which has by now added the variables of its nccl.conf.
    Optional<String> forced = Environment.get("NCCL_ALGO");
    boolean obeys =
        nccl.version() >= Algorithms.FIRST_STRICT_VERSION
            || forced.map(list -> Algorithms.oldVersionObeys(list, op)).orElse(true);
    if (group.max(obeys ? 0 : 1)[0] == 1) {
      throw new Unsupported(
          "with NCCL_ALGO=%s, %s may silently run %s as Ring"
              .formatted(forced.orElse("?"), nccl, Names.of(op)));
    }
  }

  /** Tells what NCCL does not offer, which is the point's lot, from faults, which end the run. */
  private void requireAccepted(int status, Operation operation, Settings settings) {
    String reason = status == 0 ? "another rank's call was turned down" : nccl.reason(status);
    boolean lacksType = status == Nccl.INVALID_ARGUMENT && Elements.isFloat8(operation.dtype());
    if (status != 0 && !lacksType && !reason.contains("algorithm/protocol")) {
      throw nccl.failure(status);
    }
    long[] any = group.max(status == 0 ? 0 : 1, lacksType ? 0 : 1);
    if (any[0] == 0) {
      return;
    }
    // NCCL promises nothing of a communicator after an error other than a wrong argument.
    if (any[1] == 1) {
      communicator.abort();
      communicator = join.get();
    }
    String refusal = nccl + ": " + reason;
    refusals.put(settings, refusal);
    throw new Unsupported(refusal);
  }
}
