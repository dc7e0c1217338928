package ringside.rank.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static ringside.machine.ffi.CLibrary.out;
import static ringside.machine.ffi.CLibrary.outInt;
import static ringside.machine.ffi.CLibrary.outLong;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CFunction;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Prototype;
import ringside.plan.CudaBinding;
import ringside.run.LaunchInfo;

/**
 * CUDA's driver or HIP, for one thread. Streams, events and graphs are its own handles. A failed
 * call throws {@link CannotRun}. Only {@link StreamCalls} go through a binding of the user's
 * choice.
 */
public abstract class GpuRuntime implements Allocator {
  private static final int TEXT_BYTES = 256;

  protected final CLibrary library;
  private final RuntimeApi api;

  /** What tells a GPU from others, however a library counts them. */
  public record Identity(String pci, String uuid, String model, long totalBytes) {
    /** A PCI address as Linux writes it; NVML has eight digits of domain, CUDA upper case. */
    public static String canonicalPci(String address) {
      return address.strip().toLowerCase(Locale.ROOT).replaceFirst("^0+(?=\\p{XDigit}{4,}:)", "");
    }
  }

  protected GpuRuntime(CLibrary library, RuntimeApi api) {
    this.library = library;
    this.api = api;
  }

  public abstract LaunchInfo.Library library();

  /** Makes a GPU's primary context, which NCCL and MPI expect, this thread's. */
  public abstract void select(int index);

  public abstract StreamCalls streamCalls(CudaBinding binding);

  /** Says what a status other than 0 means, and what to do. */
  protected abstract CannotRun failure(int status, String function);

  /** As the variable that hides GPUs takes it, after {@code GPU-}. */
  protected abstract String uuidText(byte[] uuid);

  /** The kernel of that name among this class's resources, as the runtime loads it. */
  protected abstract byte[] kernelImage(String name);

  protected final StreamCalls directCalls(int copyKind) {
    return new DirectStreamCalls(this, api, library, copyKind);
  }

  /** The GPUs that this process sees, in the runtime's order. Makes no context on any. */
  public final List<Identity> visible() {
    return IntStream.range(0, outInt(out -> call(api.count, out)))
        .mapToObj(index -> identify(device(index)))
        .toList();
  }

  /** Returns the status of counting the GPUs, or that there is none. */
  protected final int statusOfCounting() {
    MemorySegment count = Arena.ofAuto().allocate(JAVA_INT);
    int status = library.call(api.count, count);
    return status == 0 && count.get(JAVA_INT, 0) == 0 ? RuntimeApi.NO_DEVICE : status;
  }

  protected final int device(int index) {
    return outInt(out -> call(api.device, out, index));
  }

  final long freeBytes() {
    return outLong(free -> outLong(total -> call(api.memory, free, total)));
  }

  @Override
  public final long allocate(long bytes) {
    return outLong(out -> callUnlessFull(api.allocate, out, bytes));
  }

  @Override
  public final void free(long address) {
    call(api.free, address);
  }

  /** Page-locked host memory; 0 where it is short. */
  final long allocatePinned(long bytes) {
    return outLong(out -> callUnlessFull(api.pin, out, bytes, 0));
  }

  final void freePinned(long address) {
    call(api.unpin, address);
  }

  /** A stream that does not wait for the default one. */
  final long createStream() {
    return outLong(out -> call(api.newStream, out, RuntimeApi.NON_BLOCKING));
  }

  final long createEvent(int flags) {
    return outLong(out -> call(api.newEvent, out, flags));
  }

  /** From now on the stream's work goes into a graph, and does not run. */
  final void beginCapture(long stream) {
    // In the global mode, NCCL's own threads could not allocate meanwhile.
    call(api.beginCapture, stream, RuntimeApi.THREAD_LOCAL);
  }

  /** Returns the graph, ready to launch. */
  final long endCapture(long stream) {
    long captured = outLong(out -> call(api.endCapture, stream, out));
    long ready = outLong(out -> call(api.instantiate, out, captured, 0));
    call(api.destroyCapture, captured);
    return ready;
  }

  final void destroyGraph(long graph) {
    call(api.destroyGraph, graph);
  }

  final long loadKernel(String name) {
    byte[] image = kernelImage(name);
    try (Arena arena = Arena.ofConfined()) {
      // PTX is text, and ends in a zero.
      MemorySegment ended = arena.allocate(image.length + 1L, Long.BYTES);
      ended.copyFrom(MemorySegment.ofArray(image));
      long module = outLong(out -> call(api.loadModule, out, ended));
      return outLong(out -> call(api.findKernel, out, module, arena.allocateFrom(name)));
    }
  }

  /** For a kernel whose parameters all have 64 bits. It can run for as long as the arena lives. */
  final Runnable bindKernel(
      Arena arena, long kernel, int blocks, int threads, long stream, long... parameters) {
    MemorySegment values = arena.allocateFrom(JAVA_LONG, parameters);
    MemorySegment list =
        arena.allocateFrom(
            JAVA_LONG,
            LongStream.range(0, parameters.length)
                .map(at -> values.address() + at * Long.BYTES)
                .toArray());
    CFunction launch = library.function(api.launchKernel);
    long[] arguments =
        CFunction.padded(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, list.address(), 0);
    return () -> {
      try {
        check((int) launch.callPadded(arguments), api.launchKernel.name());
      } finally {
        Reference.reachabilityFence(list);
      }
    };
  }

  public final void check(int status, String function) {
    if (status != 0) {
      throw failure(status, function);
    }
  }

  protected final void call(Prototype function, Object... arguments) {
    check(library.call(function, arguments), function.name());
  }

  protected final byte[] resource(String name) {
    try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void callUnlessFull(Prototype function, Object... arguments) {
    int status = library.call(function, arguments);
    check(status == RuntimeApi.OUT_OF_MEMORY ? 0 : status, function.name());
  }

  private Identity identify(int device) {
    MemorySegment uuid = out(RuntimeApi.UUID_BYTES, out -> call(api.uuid, out, device));
    return new Identity(
        Identity.canonicalPci(text(api.pci, device)),
        "GPU-" + uuidText(uuid.asSlice(0, RuntimeApi.UUID_BYTES).toArray(JAVA_BYTE)),
        text(api.name, device),
        outLong(out -> call(api.totalMemory, out, device)));
  }

  private String text(Prototype function, int device) {
    return out(TEXT_BYTES, out -> call(function, out, TEXT_BYTES, device)).getString(0);
  }
}
