package ringside.rank.backend.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import ringside.machine.ffi.Loader;
import ringside.rank.backend.Call;
import ringside.rank.backend.Peers;
import ringside.wire.Serial;

/**
 * A set of ranks, and the untimed exchanges by which they keep in step. All members call alike.
 *
 * <p>Every exchange sends as much in one direction as in the other. Open MPI's shared memory has a
 * ring of slots for each direction, and one stray message that puts the two out of step makes a
 * small all-reduce up to 1.6 times slower from then on, in C too.
 */
public sealed class Communicator implements Peers, AutoCloseable permits Alone {
  private static final long NAP_NANOS = 2_000_000;

  private final long handle;
  private final int rank;
  private final int size;

  Communicator(long handle) {
    this(
        handle,
        LibMpi.intResult("MPI_Comm_rank", handle),
        LibMpi.intResult("MPI_Comm_size", handle));
  }

  Communicator(long handle, int rank, int size) {
    this.handle = handle;
    this.rank = rank;
    this.size = size;
  }

  /** This rank alone, also where no MPI is loaded. It is never closed. */
  public static Communicator self() {
    return Loader.symbol("MPI_Init") == 0
        ? new Alone()
        : new Communicator(LibMpi.getHandle(MpiHandle.COMM_SELF));
  }

  long handle() {
    return handle;
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  /** The ranks that name the same group, ordered by {@code place}; none for a negative group. */
  public Optional<Communicator> split(int group, int place) {
    long part =
        LibMpi.handleResult(
            "MPI_Comm_split",
            handle,
            group < 0 ? LibMpi.getConstant(MpiConstant.UNDEFINED) : group,
            place);
    return group < 0 ? Optional.empty() : Optional.of(new Communicator(part));
  }

  /** A barrier that is fit for the timed loop. */
  public Call barrier() {
    return LibMpi.bind("MPI_Barrier", 1, _ -> new long[] {handle});
  }

  /** A barrier that sleeps instead of spinning, so that waiting disturbs no other rank's timing. */
  public void awaitQuietly() {
    try (Arena arena = Arena.ofConfined()) {
      long request = arena.allocate(JAVA_LONG).address();
      MemorySegment done = arena.allocate(JAVA_INT);
      LibMpi.call("MPI_Ibarrier", handle, request);
      Call test =
          LibMpi.bind(
              "MPI_Test",
              1,
              _ ->
                  new long[] {
                    request, done.address(), LibMpi.getConstant(MpiConstant.STATUS_IGNORE)
                  });
      for (test.run(0); done.get(JAVA_INT, 0) == 0; test.run(0)) {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
  }

  @Override
  public long[] max(long... values) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocateFrom(JAVA_LONG, values);
      LibMpi.call(
          "MPI_Allreduce",
          LibMpi.getConstant(MpiConstant.IN_PLACE),
          buffer.address(),
          values.length,
          LibMpi.getHandle(MpiHandle.INT64_T),
          LibMpi.getHandle(MpiHandle.MAX),
          handle);
      return buffer.toArray(JAVA_LONG);
    }
  }

  @Override
  public byte[] broadcast(Supplier<byte[]> source) {
    byte[] own = rank == 0 ? source.get() : new byte[0];
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(max(own.length)[0]);
      buffer.copyFrom(MemorySegment.ofArray(own));
      LibMpi.call(
          "MPI_Allreduce",
          LibMpi.getConstant(MpiConstant.IN_PLACE),
          buffer.address(),
          buffer.byteSize(),
          LibMpi.getHandle(MpiHandle.BYTE),
          LibMpi.getHandle(MpiHandle.BOR),
          handle);
      return buffer.toArray(JAVA_BYTE);
    }
  }

  /** Gives the first member every member's value, in order, and the others nothing. */
  public <T extends Serializable> List<T> gather(T value, Class<T> type) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment own = arena.allocateFrom(JAVA_BYTE, Serial.bytes(value));
      MemorySegment counts = arena.allocate(JAVA_INT, size);
      long ownCount = arena.allocateFrom(JAVA_INT, (int) own.byteSize()).address();
      long ints = LibMpi.getHandle(MpiHandle.INT32_T);
      LibMpi.call("MPI_Allgather", ownCount, 1, ints, counts.address(), 1, ints, handle);

      int[] starts = new int[size + 1];
      for (int member = 0; member < size; member++) {
        starts[member + 1] = Math.addExact(starts[member], counts.getAtIndex(JAVA_INT, member));
      }
      MemorySegment all = arena.allocate(rank == 0 ? starts[size] : 0);
      long offsets = arena.allocateFrom(JAVA_INT, starts).address();
      long bytes = LibMpi.getHandle(MpiHandle.BYTE);
      LibMpi.call(
          "MPI_Gatherv",
          own.address(),
          own.byteSize(),
          bytes,
          all.address(),
          counts.address(),
          offsets,
          bytes,
          0,
          handle);
      // The echo only keeps the two directions in step.
      LibMpi.call(
          "MPI_Scatterv",
          all.address(),
          counts.address(),
          offsets,
          bytes,
          own.address(),
          own.byteSize(),
          bytes,
          0,
          handle);

      List<T> values = new ArrayList<>();
      for (int member = 0; rank == 0 && member < size; member++) {
        MemorySegment part = all.asSlice(starts[member], starts[member + 1] - starts[member]);
        values.add(Serial.value(part.toArray(JAVA_BYTE), type));
      }
      return values;
    }
  }

  @Override
  public void close() {
    LibMpi.callOnHandle("MPI_Comm_free", handle);
  }
}
