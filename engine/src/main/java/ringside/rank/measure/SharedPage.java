package ringside.rank.measure;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import ringside.machine.ffi.CFunction;
import ringside.rank.backend.mpi.Communicator;

/** Memory that ranks 2i and 2i + 1 share. It is in no folder, so no kill can leave it behind. */
final class SharedPage {
  static final int BYTES = 16 << 10;

  private static final int MFD_CLOEXEC = 1;

  private SharedPage() {}

  /**
   * Every rank must call this. Returns the address, or 0 for a rank with no partner on its host.
   */
  static long map(Communicator world) {
    int offer = world.rank() / 2 * 3;
    long[] offers = new long[(world.size() + 1) / 2 * 3];
    if (world.rank() % 2 == 0) {
      long token = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
      offers[offer] = ProcessHandle.current().pid();
      offers[offer + 1] = create(token);
      offers[offer + 2] = token;
    }
    offers = world.max(offers);
    long address = open(offers[offer], offers[offer + 1], offers[offer + 2]);
    long[] mapped = new long[world.size() + 1];
    mapped[world.rank()] = address == 0 ? 0 : 1;
    return world.max(mapped)[world.rank() ^ 1] == 1 ? address : 0;
  }

  private static int create(long token) {
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(name(token)).address();
      return (int) CFunction.ofLibc("memfd_create").call(name, MFD_CLOEXEC);
    }
  }

  private static long open(long pid, long descriptor, long token) {
    Path file = Path.of("/proc", Long.toString(pid), "fd", Long.toString(descriptor));
    try {
      // On another host, or in another container, that number belongs to some other process.
      if (!Files.readSymbolicLink(file).toString().contains(name(token))) {
        return 0;
      }
      try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
        return channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, Arena.global()).address();
      }
    } catch (IOException elsewhere) {
      return 0;
    }
  }

  private static String name(long token) {
    return "ringside-probe-".concat(Long.toString(token));
  }
}
