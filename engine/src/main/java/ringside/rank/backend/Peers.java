package ringside.rank.backend;

import java.util.function.Supplier;
import ringside.machine.survey.ThisHost;

/** A group of ranks, as a backend needs it to set itself up. All members call alike. */
public interface Peers {
  int rank();

  int size();

  /** The largest value that any member has at each index. */
  long[] max(long... values);

  default boolean crossesHosts() {
    long host = ThisHost.name().hashCode();
    long[] extremes = max(host, -host);
    return extremes[0] != -extremes[1];
  }

  /** Gives every member what {@code source} makes on the first. */
  byte[] broadcast(Supplier<byte[]> source);
}
