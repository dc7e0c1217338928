package ringside.rank.device;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import ringside.fault.CannotRun;
import ringside.plan.Bytes;
import ringside.plan.CudaBinding;
import ringside.plan.Timing;

/**
 * One GPU of any vendor: its memory, and one stream that all work goes through, but for the further
 * lanes of a step.
 */
public final class GpuDevice implements Device {
  /** Enough waits for the compiler to learn that a stream can be busy. */
  private static final int PRACTICE_WAITS = 2_000;

  /** Looks after a wait. Like the clocks, it must not allocate unless it throws. */
  public interface Watch {
    Watch NONE = _ -> {};

    /** Called over and over while the stream is busy, with the time that the wait has taken. */
    void check(long waitedNanos);
  }

  private final GpuRuntime runtime;
  private final StreamCalls calls;
  private final long stream;
  private final List<Long> streams = new ArrayList<>();
  private final List<Long> laneEvents = new ArrayList<>();
  private final long startEvent;
  private final long endEvent;
  private final TreeMap<Long, Allocation> allocations = new TreeMap<>();
  private final long scratch;

  /** {@code releases} give back the memory, and its pinned twin if it has one. */
  private record Allocation(long bytes, List<Runnable> releases) {}

  private final Map<Long, Long> twins = new HashMap<>();

  /** Takes a GPU for this thread. */
  public GpuDevice(GpuRuntime runtime, int index, CudaBinding binding) {
    this.runtime = runtime;
    calls = runtime.streamCalls(binding);
    runtime.select(index);
    stream = runtime.createStream();
    streams.add(stream);
    startEvent = runtime.createEvent(0);
    endEvent = runtime.createEvent(0);
    scratch = allocate(PAGE);
  }

  @Override
  public long allocate(long bytes) {
    return allocate(bytes, runtime);
  }

  public long allocate(long bytes, Allocator source) {
    long address = source.allocate(bytes + PAGE);
    if (address == 0) {
      throw new CannotRun(
          "cannot allocate %s on the GPU, which has %s free. Choose smaller sizes or a lower memoryFactor, or stop what else uses the GPU."
              .formatted(Bytes.text(bytes), Bytes.text(runtime.freeBytes())));
    }
    Runnable release = () -> source.free(address);
    allocations.put(onPage(address), new Allocation(bytes, new ArrayList<>(List.of(release))));
    return onPage(address);
  }

  @Override
  public void free(long address) {
    Objects.requireNonNull(allocations.remove(address)).releases.forEach(Runnable::run);
    twins.remove(address);
  }

  /** Whether the address is in the GPU's own memory. */
  public boolean holds(long address) {
    Map.Entry<Long, Allocation> below = allocations.floorEntry(address);
    return below != null && address < below.getKey() + below.getValue().bytes;
  }

  /** The same place in a pinned host buffer that shadows the address's allocation. */
  public long pinnedTwin(long address) {
    Map.Entry<Long, Allocation> allocation =
        Objects.requireNonNull(allocations.floorEntry(address));
    long start = allocation.getKey();
    return twins.computeIfAbsent(start, _ -> pin(allocation.getValue())) + address - start;
  }

  /** A page of the GPU's memory whose content does not matter. */
  public long scratch() {
    return scratch;
  }

  /** Lane 0 has the main stream. */
  public long stream(int lane) {
    while (streams.size() <= lane) {
      streams.add(runtime.createStream());
    }
    return streams.get(lane);
  }

  /** Returns what records the lane's event after all that the lane has queued by then. */
  public Runnable bindEventRecord(int lane) {
    long event = getLaneEvent(lane);
    long stream = stream(lane);
    return () -> calls.recordEvent(event, stream);
  }

  /** Returns what makes the later work of {@code lane} wait for the event of {@code otherLane}. */
  public Runnable bindEventWait(int lane, int otherLane) {
    long event = getLaneEvent(otherLane);
    long stream = stream(lane);
    return () -> calls.awaitEvent(stream, event);
  }

  private long getLaneEvent(int lane) {
    while (laneEvents.size() <= lane) {
      laneEvents.add(runtime.createEvent(RuntimeApi.DISABLE_TIMING));
    }
    return laneEvents.get(lane);
  }

  public boolean isIdle(long anyStream) {
    return calls.isIdle(anyStream);
  }

  /** Also takes the address of a pinned twin. */
  @Override
  public void write(long address, MemorySegment from) {
    copy(address, from.address(), from.byteSize());
  }

  @Override
  public void read(long address, MemorySegment into) {
    copy(into.address(), address, into.byteSize());
  }

  @Override
  public void copy(long to, long from, long bytes) {
    queueCopy(to, from, bytes);
    await(Watch.NONE);
  }

  public void queueCopy(long to, long from, long bytes) {
    calls.copy(to, from, bytes, stream);
  }

  /** Queues the least work that there is. */
  public void queueTrifle() {
    queueCopy(scratch + PAGE / 2, scratch, 1);
  }

  /** Polls, as nccl-tests does: a blocking wait could not see a failed peer. */
  public void await(Watch watch) {
    await(stream, watch);
  }

  public void await(long anyStream, Watch watch) {
    long start = System.nanoTime();
    while (!calls.isIdle(anyStream)) {
      watch.check(System.nanoTime() - start);
    }
  }

  /** Code that was compiled against an idle stream would be compiled again in a timed wait. */
  public void practiseWaiting(Watch watch) {
    for (int wait = 0; wait < PRACTICE_WAITS; wait++) {
      queueTrifle();
      await(watch);
    }
  }

  /** Throws {@link CannotRun} where the runtime cannot compile or load it. */
  public long loadKernel(String name) {
    return runtime.loadKernel(name);
  }

  public void queueKernel(long kernel, int blocks, int threads, long... parameters) {
    try (Arena arena = Arena.ofConfined()) {
      runtime.bindKernel(arena, kernel, blocks, threads, stream, parameters).run();
    }
  }

  /** A launch on one lane that allocates nothing. */
  public Runnable bindKernel(int lane, long kernel, int blocks, int threads, long... parameters) {
    return runtime.bindKernel(Arena.ofAuto(), kernel, blocks, threads, stream(lane), parameters);
  }

  /** Times queued work: a lone call between two events, a batch as nccl-tests does. */
  public Clock streamClock(Timing timing, Watch watch) {
    return timing == Timing.ISOLATED ? new EventClock(watch) : new DrainClock(watch);
  }

  /** Returns a graph of the work that {@code queue} puts on the stream, none of which runs. */
  public long capture(Runnable queue) {
    runtime.beginCapture(stream);
    queue.run();
    return runtime.endCapture(stream);
  }

  public void launch(long graph) {
    calls.launch(graph, stream);
  }

  public void destroyGraph(long graph) {
    runtime.destroyGraph(graph);
  }

  @Override
  public void close() {
    List.copyOf(allocations.keySet()).forEach(this::free);
  }

  private long pin(Allocation twin) {
    long bytes = twin.bytes;
    long address = runtime.allocatePinned(bytes + PAGE);
    if (address == 0) {
      throw new CannotRun(
          "cannot pin " + Bytes.text(bytes) + " of host memory. Choose smaller sizes.");
    }
    twin.releases.add(() -> runtime.freePinned(address));
    return onPage(address);
  }

  private static long onPage(long address) {
    return Math.ceilDiv(address, PAGE) * PAGE;
  }

  /** The host's time from before the first call until the stream is idle. */
  private final class DrainClock implements Clock {
    private final Watch watch;

    DrainClock(Watch watch) {
      this.watch = watch;
    }

    @Override
    public long start() {
      return System.nanoTime();
    }

    @Override
    public long nanosSince(long mark) {
      await(watch);
      return System.nanoTime() - mark;
    }
  }

  /** The GPU's own time, which leaves out how late the host learns of the end. */
  private final class EventClock implements Clock {
    private final Watch watch;

    EventClock(Watch watch) {
      this.watch = watch;
    }

    @Override
    public long start() {
      calls.recordEvent(startEvent, stream);
      return 0;
    }

    @Override
    public long nanosSince(long mark) {
      calls.recordEvent(endEvent, stream);
      await(watch);
      return Math.round(calls.millisBetween(startEvent, endEvent) * 1e6);
    }
  }
}
