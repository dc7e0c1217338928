package ringside.reports.importers.trace;

import java.util.List;

/**
 * The ranks that make a call together. A send and its receive have a group of their own.
 *
 * @param size or {@link CallShape#UNKNOWN}
 * @param members ranks of the job; empty where the trace does not tell
 */
public record ProcessGroup(String name, int size, List<Integer> members) {
  @Override
  public boolean equals(Object other) {
    return other instanceof ProcessGroup group
        && name.equals(group.name)
        && size == group.size
        && members.equals(group.members);
  }

  // Every call is hashed by its group, which can have thousands of members.
  @Override
  public int hashCode() {
    return 31 * (31 * name.hashCode() + size) + (members.isEmpty() ? 0 : members.getFirst());
  }
}
