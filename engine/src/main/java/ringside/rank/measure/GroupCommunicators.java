package ringside.rank.measure;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import ringside.rank.backend.Backend;
import ringside.rank.backend.mpi.Communicator;

/** A rank's group, and all the ranks whose groups run at the same time. */
public final class GroupCommunicators implements AutoCloseable {
  private final List<Integer> members;
  private final Communicator group;
  private final Communicator playing;
  private final Map<String, Backend> backends = new TreeMap<>();

  private GroupCommunicators(List<Integer> members, Communicator group, Communicator playing) {
    this.members = members;
    this.group = group;
    this.playing = playing;
  }

  /** Every rank of the world must call this. One that sits out gets no team. */
  public static Optional<GroupCommunicators> join(Communicator world, List<List<Integer>> groups) {
    return join(world, groups, groups.size() > 1);
  }

  /** Likewise, but no group lines up with another. */
  public static Optional<GroupCommunicators> joinApart(
      Communicator world, List<List<Integer>> groups) {
    return join(world, groups, false);
  }

  private static Optional<GroupCommunicators> join(
      Communicator world, List<List<Integer>> groups, boolean inStep) {
    int number = groups.size() - 1;
    while (number >= 0 && !groups.get(number).contains(world.rank())) {
      number--;
    }
    List<Integer> members = number < 0 ? List.of() : groups.get(number);
    Optional<Communicator> group = world.split(number, members.indexOf(world.rank()));
    // A lone group lines up on its own communicator, as a C benchmark does.
    Optional<Communicator> playing =
        inStep ? world.split(Math.min(number, 0), world.rank()) : group;
    return number < 0
        ? Optional.empty()
        : Optional.of(new GroupCommunicators(members, group.orElseThrow(), playing.orElseThrow()));
  }

  /** World ranks, in the group's order. */
  public List<Integer> members() {
    return members;
  }

  public Communicator group() {
    return group;
  }

  public Communicator playing() {
    return playing;
  }

  /** Opens a backend for this group at its first use. */
  public Backend backend(String name, Function<Communicator, Backend> open) {
    return backends.computeIfAbsent(name, _ -> open.apply(group));
  }

  @Override
  public void close() {
    backends.values().forEach(Backend::close);
    if (playing.size() > group.size()) {
      playing.close();
    }
    group.close();
  }
}
