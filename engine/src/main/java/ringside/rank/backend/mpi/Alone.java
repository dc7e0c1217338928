package ringside.rank.backend.mpi;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import ringside.rank.backend.Call;

/** The world of a single rank on a machine without MPI, where every exchange is with itself. */
final class Alone extends Communicator {
  Alone() {
    super(0, 0, 1);
  }

  @Override
  public Optional<Communicator> split(int group, int place) {
    return group < 0 ? Optional.empty() : Optional.of(this);
  }

  @Override
  public Call barrier() {
    return _ -> {};
  }

  @Override
  public void awaitQuietly() {}

  @Override
  public long[] max(long... values) {
    return values.clone();
  }

  @Override
  public byte[] broadcast(Supplier<byte[]> source) {
    return source.get();
  }

  @Override
  public <T extends Serializable> List<T> gather(T value, Class<T> type) {
    return List.of(value);
  }

  @Override
  public void close() {}
}
