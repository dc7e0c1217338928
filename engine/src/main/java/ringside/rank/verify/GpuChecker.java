package ringside.rank.verify;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import ringside.rank.device.GpuDevice;

/** Works within a GPU. Only a period goes over the bus, and only an offset comes back. */
final class GpuChecker implements Checker {
  private static final String KERNEL = "first_wrong";
  private static final int THREADS_IN_BLOCK = 256;
  private static final int MOST_BLOCKS = 4096;

  /** So many for a thread that even a small search, as the self-test's, runs the kernel's loop. */
  private static final int NUMBERS_FOR_THREAD = 16;

  /** All ones, so above any index. */
  private static final long NONE = -1;

  private final GpuDevice device;
  private final long kernel;
  private final MemorySegment answer;
  private final long answerOnGpu;
  private final long lowOnGpu;
  private final long highOnGpu;

  /** Throws {@link CannotRun} where the kernel does not load. */
  GpuChecker(GpuDevice device, Arena arena) {
    this.device = device;
    kernel = device.loadKernel(KERNEL);
    answer = arena.allocate(JAVA_LONG);
    answerOnGpu = device.allocate(Long.BYTES);
    lowOnGpu = device.allocate(MOST_PERIOD_BYTES);
    highOnGpu = device.allocate(MOST_PERIOD_BYTES);
  }

  @Override
  public void fill(MemorySegment period, long address, long bytes) {
    device.write(address, period.asSlice(0, Math.min(bytes, period.byteSize())));
    for (long have = period.byteSize(); have < bytes; have *= 2) {
      device.queueCopy(address + have, address, Math.min(have, bytes - have));
    }
    device.await(GpuDevice.Watch.NONE);
  }

  @Override
  public OptionalLong firstWrong(Bounds bounds, long address, long bytes) {
    boolean exact = bounds.high().equals(bounds.low());
    device.write(lowOnGpu, bounds.low());
    if (!exact) {
      device.write(highOnGpu, bounds.high());
    }
    answer.set(JAVA_LONG, 0, NONE);
    device.write(answerOnGpu, answer);
    long numbers = bytes / bounds.width();
    device.queueKernel(
        kernel,
        Math.clamp(numbers / (THREADS_IN_BLOCK * NUMBERS_FOR_THREAD), 1, MOST_BLOCKS),
        THREADS_IN_BLOCK,
        address,
        numbers,
        bounds.width(),
        lowOnGpu,
        exact ? lowOnGpu : highOnGpu,
        bounds.numbers(),
        bounds.negativeZero(),
        answerOnGpu);
    device.read(answerOnGpu, answer);
    long index = answer.get(JAVA_LONG, 0);
    return index == NONE ? OptionalLong.empty() : OptionalLong.of(index * bounds.width());
  }
}
