package ringside.rank.verify;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.plan.Op;
import ringside.rank.backend.Backend;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Operation;
import ringside.rank.device.Device;
import ringside.rank.device.GpuDevice;

/** Fills a rank's buffers and checks its results, on the GPU where they lie on one. */
public final class Verifier implements AutoCloseable {
  /** Stands in the output before a checked call, so that a call that does nothing fails. */
  private static final byte POISON = (byte) 0xA5;

  private final Device device;
  private final Arena arena = Arena.ofConfined();
  private final MemorySegment period = arena.allocate(Checker.MOST_PERIOD_BYTES, Long.BYTES);
  private final MemorySegment low = arena.allocate(Checker.MOST_PERIOD_BYTES, Long.BYTES);
  private final MemorySegment high = arena.allocate(Checker.MOST_PERIOD_BYTES, Long.BYTES);
  private final Checker onHost;
  private final Optional<Checker> onGpu;

  public Verifier(Device device, Consumer<Warning> warn) {
    this.device = device;
    onHost = new HostChecker(device, arena);
    onGpu = device instanceof GpuDevice gpu ? tested(gpu, onHost, arena, warn) : Optional.empty();
  }

  private static Optional<Checker> tested(
      GpuDevice gpu, Checker onHost, Arena arena, Consumer<Warning> warn) {
    Optional<String> fault;
    try {
      Checker checker = new GpuChecker(gpu, arena);
      fault = SelfTest.fault(checker, onHost, gpu);
      if (fault.isEmpty()) {
        return Optional.of(checker);
      }
    } catch (CannotRun unusable) {
      fault = Optional.of(String.valueOf(unusable.getMessage()));
    }
    warn.accept(
        new Warning(
            "The data check on the GPU failed its self-test, so data is checked on the host. Times are unaffected, but large sizes take longer.",
            fault.orElseThrow()));
    return Optional.empty();
  }

  /** Whether a GPU's data crosses the bus to be checked. */
  public boolean fellBackToHost() {
    return device instanceof GpuDevice && onGpu.isEmpty();
  }

  /** Gives every slot the data to be timed on. */
  public void fill(Operation operation, List<Integer> members, long seed) {
    BufferLayout layout = operation.layout();
    if (operation.inPlace() && operation.op().has(Op.Trait.REDUCES)) {
      // Reduced over and over, other values run to infinity and NaN, which some code is slower on.
      fillWith(
          (byte) 0,
          layout.send(),
          layout.send(layout.slots() - 1) - layout.send() + layout.sendBytes());
      return;
    }
    writeInput(operation, new TestData(operation, members, seed), 0);
    for (int slot = 1; layout.sendBytes() > 0 && slot < layout.slots(); slot++) {
      device.copy(layout.send(slot), layout.send(), layout.sendBytes());
    }
  }

  /**
   * Runs the call once more on fresh data, in its last slot. Every member must do so.
   *
   * @return what is wrong with this rank's result, and at which offset
   */
  public Optional<String> check(
      Operation operation, Backend.Prepared prepared, List<Integer> members, long seed) {
    arm(operation, members, seed);
    prepared.runOnce(operation.layout().slots() - 1);
    return inspect(operation, prepared.result(), members, seed);
  }

  /** The part of {@link #check} that comes before the call. */
  public void arm(Operation operation, List<Integer> members, long seed) {
    BufferLayout layout = operation.layout();
    int slot = layout.slots() - 1;
    fillWith(POISON, layout.receive(slot), layout.receiveBytes());
    writeInput(operation, new TestData(operation, members, seed), slot);
  }

  /** The part that comes after it. */
  public Optional<String> inspect(
      Operation operation, BufferLayout result, List<Integer> members, long seed) {
    TestData data = new TestData(operation, members, seed);
    Optional<String> wrong = Optional.empty();
    for (int block = 0;
        operation.receives() && wrong.isEmpty() && block < result.receiveBlocks();
        block++) {
      if (result.receiveBytes(block) > 0) {
        Op.Origin origin = operation.op().origin(operation.member(), block);
        MemorySegment right = period(data, origin, operation, result.receiveBytes(block));
        wrong = compare(data, right, result, result.slots() - 1, block);
      }
    }
    return wrong;
  }

  private Optional<String> compare(
      TestData data, MemorySegment right, BufferLayout result, int slot, int block) {
    long address = result.receiveBlock(slot, block);
    OptionalLong wrong =
        checker(address)
            .firstWrong(data.bounds(right, low, high), address, result.receiveBytes(block));
    if (wrong.isEmpty()) {
      return Optional.empty();
    }
    Encoding encoding = data.encoding();
    long at = address + wrong.getAsLong();
    MemorySegment found = low.asSlice(0, encoding.bytes());
    device.read(at, found);
    return Optional.of(
        "offset %s holds %s where %s belongs"
            .formatted(
                at - result.receive(slot),
                encoding.textAt(found, 0),
                encoding.textAt(right, wrong.getAsLong() % right.byteSize())));
  }

  private void writeInput(Operation operation, TestData data, int slot) {
    BufferLayout layout = operation.layout();
    for (int block = 0; block < layout.sendBlocks(); block++) {
      long address = layout.sendBlock(slot, block);
      long bytes = layout.sendBytes(block);
      if (bytes > 0) {
        Op.Origin own = new Op.Origin(operation.member().rank(), block);
        checker(address).fill(period(data, own, operation, bytes), address, bytes);
      }
    }
  }

  private void fillWith(byte value, long address, long bytes) {
    if (bytes > 0) {
      checker(address).fill(period.asSlice(0, Device.PAGE).fill(value), address, bytes);
    }
  }

  /** The start of a block, which the rest of it repeats. */
  private MemorySegment period(
      TestData data, Op.Origin origin, Operation operation, long blockBytes) {
    int elements = (int) Math.min(blockBytes / operation.dtype().bytes(), TestData.PERIOD);
    data.write(origin, elements, period.asByteBuffer().order(ByteOrder.nativeOrder()));
    return period.asSlice(0, (long) elements * operation.dtype().bytes());
  }

  // One end of a copy is on the host.
  private Checker checker(long address) {
    return device instanceof GpuDevice gpu && gpu.holds(address) ? onGpu.orElse(onHost) : onHost;
  }

  @Override
  public void close() {
    arena.close();
  }
}
