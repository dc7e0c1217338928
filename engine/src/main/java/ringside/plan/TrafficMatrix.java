package ringside.plan;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import ringside.fault.BadInput;

/**
 * The bytes that each rank of a group sends to each: a row for each sender.
 *
 * @param name the value of {@code traffic} that stands for it
 */
public record TrafficMatrix(String name, List<List<Long>> bytes) implements Serializable {
  public static final int MOST_RANKS = 256;

  /** The name holds a digest, so that a changed file is other work. */
  public static TrafficMatrix of(String file, List<List<Long>> bytes) {
    return new TrafficMatrix(Traffic.MATRIX + file + "@" + Names.digest(bytes.toString()), bytes);
  }

  /** The one that these words ask for, if they ask for any. */
  public static Optional<TrafficMatrix> askedBy(Settings words, List<TrafficMatrix> known) {
    return known.stream().filter(one -> one.name.equals(words.get(Words.TRAFFIC))).findFirst();
  }

  /** The size of its point: the most that any rank sends or receives. */
  public long sizeBytes(List<List<Integer>> groups) {
    int ranks = groups.getFirst().size();
    if (groups.stream().anyMatch(group -> group.size() != ranks)) {
      throw new BadInput("a traffic matrix needs groups of one size; choose other groups");
    }
    if (ranks > bytes.size()) {
      throw new BadInput(
          "traffic %s has %s rows, but a group has %s ranks; give it a row and a column for each"
              .formatted(name, bytes.size(), ranks));
    }
    long most = 0;
    for (int rank = 0; rank < ranks; rank++) {
      long sent = 0;
      long received = 0;
      for (int peer = 0; peer < ranks; peer++) {
        sent += bytes.get(rank).get(peer);
        received += bytes.get(peer).get(rank);
      }
      most = Math.max(most, Math.max(sent, received));
    }
    if (most == 0) {
      throw new BadInput(
          "traffic %s moves nothing among %s ranks; its cells are bytes, in multiples of %s"
              .formatted(name, ranks, Traffic.UNIT));
    }
    return most;
  }
}
