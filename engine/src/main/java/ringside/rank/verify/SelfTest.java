package ringside.rank.verify;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import ringside.rank.device.Device;

/** Shows that a GPU's checker fills as the host's does, and finds one planted wrong bit. */
final class SelfTest {
  /** Several periods and blocks of threads, and a part of each. */
  private static final int NUMBERS = 3 * TestData.PERIOD + 1000;

  private SelfTest() {}

  /** What {@code checker} got wrong, with numbers of any width. */
  static Optional<String> fault(Checker checker, Checker trusted, Device device) {
    long address = device.allocate((long) NUMBERS * Long.BYTES);
    Optional<String> fault =
        Stream.of(1, 2, 4, 8)
            .flatMap(width -> fault(checker, trusted, device, address, width).stream())
            .findFirst();
    device.free(address);
    return fault;
  }

  private static Optional<String> fault(
      Checker checker, Checker trusted, Device device, long address, int width) {
    try (Arena arena = Arena.ofConfined()) {
      byte[] noise = new byte[TestData.PERIOD * width];
      new SplittableRandom(width).nextBytes(noise);
      MemorySegment period = arena.allocateFrom(JAVA_BYTE, noise);
      Bounds exact = new Bounds(period, period, width, 0);
      long bytes = (long) NUMBERS * width;
      checker.fill(period, address, bytes);
      if (trusted.firstWrong(exact, address, bytes).isPresent()) {
        return Optional.of("Its copies within the GPU went wrong.");
      }
      if (checker.firstWrong(exact, address, bytes).isPresent()) {
        return Optional.of("Its kernel took right data for wrong.");
      }
      // The last bit of all: a kernel that stops early, or reads a part of a number, misses it.
      MemorySegment last = arena.allocate(1);
      device.read(address + bytes - 1, last);
      device.write(address + bytes - 1, last.fill((byte) (last.get(JAVA_BYTE, 0) ^ 0x80)));
      return checker.firstWrong(exact, address, bytes).equals(OptionalLong.of(bytes - width))
          ? Optional.empty()
          : Optional.of("Its kernel missed a planted wrong bit.");
    }
  }
}
