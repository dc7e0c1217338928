package ringside.rank.device;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import ringside.machine.ffi.CFunction;
import ringside.machine.ffi.CLibrary;

/** The timed calls through {@code java.lang.foreign}. */
final class DirectStreamCalls implements StreamCalls {
  private final GpuRuntime runtime;
  private final RuntimeApi api;
  private final CFunction copy;
  private final CFunction query;
  private final CFunction record;
  private final CFunction awaitEvent;
  private final CFunction elapsed;
  private final CFunction launch;
  private final long[] arguments = CFunction.padded();
  private final MemorySegment millis = Arena.global().allocate(JAVA_FLOAT);

  /** The place of a copy's last argument, which is its stream. */
  private final int streamOfCopy;

  private final int copyKind;

  /** {@code copyKind} stands before the stream, where the runtime takes one. */
  DirectStreamCalls(GpuRuntime runtime, RuntimeApi api, CLibrary library, int copyKind) {
    this.runtime = runtime;
    this.api = api;
    this.copyKind = copyKind;
    copy = library.function(api.copy);
    query = library.function(api.query);
    record = library.function(api.record);
    awaitEvent = library.function(api.awaitEvent);
    elapsed = library.function(api.elapsed);
    launch = library.function(api.launchGraph);
    streamOfCopy = api.copy.descriptor().argumentLayouts().size() - 1;
  }

  @Override
  public void copy(long to, long from, long bytes, long stream) {
    arguments[3] = copyKind;
    arguments[streamOfCopy] = stream;
    runtime.check(call(copy, to, from, bytes), api.copy.name());
  }

  @Override
  public boolean isIdle(long stream) {
    int status = call(query, stream, 0, 0);
    if (status == RuntimeApi.NOT_READY) {
      return false;
    }
    runtime.check(status, api.query.name());
    return true;
  }

  @Override
  public void recordEvent(long event, long stream) {
    runtime.check(call(record, event, stream, 0), api.record.name());
  }

  @Override
  public void awaitEvent(long stream, long event) {
    runtime.check(call(awaitEvent, stream, event, 0), api.awaitEvent.name());
  }

  @Override
  public float millisBetween(long start, long end) {
    runtime.check(call(elapsed, millis.address(), start, end), api.elapsed.name());
    return millis.get(JAVA_FLOAT, 0);
  }

  @Override
  public void launch(long graph, long stream) {
    runtime.check(call(launch, graph, stream, 0), api.launchGraph.name());
  }

  private int call(CFunction function, long first, long second, long third) {
    arguments[0] = first;
    arguments[1] = second;
    arguments[2] = third;
    return (int) function.callPadded(arguments);
  }
}
