package ringside.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ringside.fault.BadInput;

/**
 * How the ranks divide into groups that run an op at once. As text: {@code all}, {@code blocks:4},
 * {@code 0 3|1 2}.
 *
 * @param width the number after {@code blocks} or {@code stride}, else 0
 * @param listed the ranks of each group, where the script names them
 */
public record Groups(Partition kind, int width, List<List<Integer>> listed) {
  public Groups(Partition kind, int width) {
    this(kind, width, List.of());
  }

  /** The ways to divide. */
  public enum Partition {
    ALL,
    PER_HOST,
    /** Ranks with the same local rank. */
    ACROSS_HOSTS,
    /** Runs of {@code width} consecutive ranks. */
    BLOCKS,
    /** Ranks that lie {@code width} apart. */
    STRIDE,
    /** Ranks that are in no list sit out. */
    LISTED
  }

  static Word.Values<Groups> words() {
    Word.Values<Partition> kinds =
        ValueKinds.choice(
            "kind of groups",
            EnumSet.range(Partition.ALL, Partition.STRIDE).toArray(Partition[]::new));
    return new Word.Values<>(
        text -> {
          if (text.matches("[-\\d]+[ |][-\\d |]*")) {
            return ofLists(text);
          }
          String[] parts = text.split(":", 2);
          Partition kind = kinds.parse().apply(parts[0]);
          String name = Names.of(kind);
          boolean numbered = kind == Partition.BLOCKS || kind == Partition.STRIDE;
          if (numbered != (parts.length == 2)) {
            throw new BadInput("write this as: groups " + name + (numbered ? ": 4" : ""));
          }
          return new Groups(kind, numbered ? (int) ValueKinds.whole(name, parts[1], 1, 65_536) : 0);
        },
        Groups::text,
        kinds.names());
  }

  /** Lists of ranks as the word's text. A lone rank ends in a bar, to tell it from a number. */
  public static String text(List<? extends List<?>> lists) {
    String text =
        lists.stream()
            .map(group -> group.stream().map(String::valueOf).collect(joining(" ")))
            .collect(joining("|"));
    return text.matches(".*[ |].*") ? text : text + "|";
  }

  private String text() {
    return kind == Partition.LISTED
        ? text(listed)
        : Names.of(kind) + (width == 0 ? "" : ":" + width);
  }

  private static Groups ofLists(String text) {
    Set<Integer> seen = new HashSet<>();
    List<List<Integer>> lists = new ArrayList<>();
    for (String group : text.replaceFirst("\\|$", "").split("\\|", -1)) {
      List<Integer> ranks = new ArrayList<>();
      for (String number : group.strip().split(" +", -1)) {
        int rank = (int) ValueKinds.whole("a rank in groups", number, 0, 65_535);
        if (!seen.add(rank)) {
          throw new BadInput("rank " + rank + " is listed twice; a rank can be in one group only");
        }
        ranks.add(rank);
      }
      lists.add(List.copyOf(ranks));
    }
    return new Groups(Partition.LISTED, 0, List.copyOf(lists));
  }

  /** Whether it can divide any number of ranks. */
  public boolean fitsAnyCount() {
    return width == 0 && listed.isEmpty();
  }

  /** Refuses a width that would leave the groups unequal, and a rank that is not there. */
  public void requireDivides(int ranks) {
    int highest = listed.stream().flatMap(List::stream).reduce(0, Math::max);
    if (highest >= ranks) {
      throw new BadInput(
          "groups lists rank %s, but the ranks count from 0 to %s".formatted(highest, ranks - 1));
    }
    if (width != 0 && ranks % width != 0) {
      throw new BadInput(
          "groups %s: %s does not divide %s ranks evenly; choose a divisor of the rank count"
              .formatted(Names.of(kind), width, ranks));
    }
  }

  /** The ranks of each group, given the host of each rank. */
  public List<List<Integer>> members(List<String> hostOfRank) {
    requireDivides(hostOfRank.size());
    if (kind == Partition.LISTED) {
      return listed;
    }
    Map<Object, List<Integer>> groups = new LinkedHashMap<>();
    Map<String, Integer> seenOnHost = new HashMap<>();
    for (int rank = 0; rank < hostOfRank.size(); rank++) {
      Object key =
          switch (kind) {
            case ALL, LISTED -> 0;
            case PER_HOST -> hostOfRank.get(rank);
            case ACROSS_HOSTS -> seenOnHost.merge(hostOfRank.get(rank), 1, Integer::sum);
            case BLOCKS -> rank / width;
            case STRIDE -> rank % width;
          };
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(rank);
    }
    return groups.values().stream().map(List::copyOf).toList();
  }
}
