package ringside.rank.verify;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.TreeMap;
import ringside.plan.CudaBinding;
import ringside.plan.DeviceKind;
import ringside.rank.RankGpu;
import ringside.rank.device.GpuDevice;

/** Plants wrong numbers in a GPU's memory, and prints where they are and where they were found. */
public final class KernelProbe {
  public static final int TRIES = 200;

  private KernelProbe() {}

  public static void main(String[] arguments) {
    GpuDevice gpu =
        RankGpu.open(
                DeviceKind.valueOf(arguments[0]),
                CudaBinding.valueOf(arguments[1]),
                0,
                false,
                _ -> {})
            .device();
    Arena arena = Arena.global();
    Checker onGpu = new GpuChecker(gpu, arena);
    Checker onHost = new HostChecker(gpu, arena);
    long address = gpu.allocate(8 << 20);
    Random random = new Random(11);
    for (int done = 0; done < TRIES; done++) {
      int width = 1 << random.nextInt(4);
      int numbers = 1 + random.nextInt(1 << random.nextInt(20));
      int period = Math.min(numbers, TestData.PERIOD);
      // At place i of a period, i % 50 and the next two numbers are allowed.
      MemorySegment low = arena.allocate((long) period * width, 8);
      MemorySegment high = arena.allocate(low.byteSize(), 8);
      for (int at = 0; at < period; at++) {
        low.set(JAVA_BYTE, (long) at * width, (byte) (at % 50));
        high.set(JAVA_BYTE, (long) at * width, (byte) (at % 50 + 2));
      }
      long negativeZero = 1L << (8 * width - 1);
      onGpu.fill(random.nextBoolean() ? low : high, address, (long) numbers * width);
      TreeMap<Long, Boolean> wrongAt = new TreeMap<>();
      for (int planted = random.nextInt(5); planted > 0; planted--) {
        long index = random.nextBoolean() ? random.nextInt(numbers) : numbers - 1;
        long least = index % period % 50;
        long value = random.nextInt(5) == 0 ? negativeZero : least - 1 + random.nextInt(5);
        gpu.write(address + index * width, arena.allocateFrom(JAVA_LONG, value).asSlice(0, width));
        wrongAt.put(
            index * width, value == negativeZero ? least > 0 : value < least || value > least + 2);
      }
      wrongAt.values().removeIf(wrong -> !wrong);
      Bounds bounds = new Bounds(low, high, width, negativeZero);
      System.out.printf(
          "%s %s %s%n",
          wrongAt.isEmpty() ? -1 : wrongAt.firstKey(),
          onGpu.firstWrong(bounds, address, (long) numbers * width).orElse(-1),
          onHost.firstWrong(bounds, address, (long) numbers * width).orElse(-1));
    }
  }
}
