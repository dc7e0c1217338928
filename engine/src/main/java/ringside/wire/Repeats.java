package ringside.wire;

import java.util.ArrayList;
import java.util.List;

/**
 * Shortens a list that repeats itself, as the ranks of like hosts do. {@code 1016@8} stands for
 * 1016 more words, each the same as the one 8 before it.
 */
final class Repeats {
  private static final int LONGEST_PERIOD = 512;

  private Repeats() {}

  static List<String> fold(List<String> words) {
    List<String> folded = new ArrayList<>();
    for (int at = 0; at < words.size(); ) {
      int longest = 1;
      String token = words.get(at);
      for (int back = 1; back <= Math.min(at, LONGEST_PERIOD); back++) {
        int end = at;
        while (end < words.size() && words.get(end).equals(words.get(end - back))) {
          end++;
        }
        if (end - at > longest) {
          longest = end - at;
          token = longest + "@" + back;
        }
      }
      folded.add(token);
      at += longest;
    }
    return folded;
  }

  static List<String> unfold(List<String> folded) {
    List<String> words = new ArrayList<>();
    for (String token : folded) {
      String[] parts = token.split("@", 2);
      if (parts.length == 1) {
        words.add(token);
        continue;
      }
      for (int left = Integer.parseInt(parts[0]); left > 0; left--) {
        words.add(words.get(words.size() - Integer.parseInt(parts[1])));
      }
    }
    return words;
  }
}
