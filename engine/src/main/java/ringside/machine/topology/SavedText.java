package ringside.machine.topology;

import static java.nio.charset.CodingErrorAction.REPLACE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import ringside.fault.BadInput;
import ringside.fault.LimitExceeded;
import ringside.plan.Bytes;
import ringside.plan.CpuSet;
import ringside.plan.UserText;

/** A command's output as someone saved it, cleaned of what terminals and editors add. */
record SavedText(String name, List<String> lines) {
  private static final int MAX_LINES = 500_000;
  private static final long MAX_TABLE_CHARACTERS = 4 * Bytes.MIB;

  // Pasting often drops a colour code's escape character and leaves the rest.
  private static final Pattern NOISE =
      Pattern.compile(
          "\\e\\[[0-9;?]*[A-Za-z]|\\e\\][^\\a\\n]*\\a|(?:\\^\\[|\\x{FFFD})?\\[[0-9;]{1,12}m|[\\x{FEFF}\\x{200B}]");

  static SavedText of(String name, byte[] bytes) throws IOException {
    String saved = UserText.reader(new ByteArrayInputStream(bytes), REPLACE).readAllAsString();
    if (saved.lines().skip(MAX_LINES).findAny().isPresent()) {
      throw new LimitExceeded(
          name + ": a topology has at most " + MAX_LINES + " lines; save one machine");
    }
    String text = NOISE.matcher(saved.replace("\0", "")).replaceAll("");
    return new SavedText(
        name, text.replace("\r\r\n", "\n").replaceAll("\\h", " ").lines().toList());
  }

  /** For the formats that are split into cells, which takes far more time and memory than XML. */
  void checkTableLength() {
    if (lines.stream().mapToLong(String::length).sum() > MAX_TABLE_CHARACTERS) {
      throw new LimitExceeded(
          "%s: a topology that is not XML has at most %s; save one machine"
              .formatted(name, Bytes.text(MAX_TABLE_CHARACTERS)));
    }
  }

  /** The index of the first line that holds the pattern, or -1. */
  int find(Pattern pattern) {
    return find(pattern, 0);
  }

  int find(Pattern pattern, int from) {
    for (int line = from; line < lines.size(); line++) {
      if (pattern.matcher(lines.get(line)).find()) {
        return line;
      }
    }
    return -1;
  }

  List<String> words(int line) {
    return List.of(lines.get(line).strip().split(" +", -1));
  }

  /** The first line from this one on that is not blank, or the count of lines. */
  int skipBlank(int from) {
    int line = from;
    while (line < lines.size() && lines.get(line).isBlank()) {
      line++;
    }
    return line;
  }

  void requireFewDevices(int line, int count) {
    if (count > SavedTopology.MOST_DEVICES) {
      throw fault(
          line,
          "over " + SavedTopology.MOST_DEVICES + " GPUs or NICs are listed; save one machine");
    }
  }

  /** Returns the set, if a host can have it. */
  CpuSet requireFewCpus(int line, CpuSet cpus) {
    if (cpus.last() >= SavedTopology.MOST_CPUS) {
      throw fault(
          line,
          "%s is listed, but Linux counts CPUs and NUMA nodes only to %s; save the machine again"
              .formatted(cpus.last(), SavedTopology.MOST_CPUS - 1));
    }
    return cpus;
  }

  /** Reads a mask such as {@code 0x000000ff,0xffff0000}. hwloc leaves a word of 0 empty. */
  CpuSet mask(int line, String mask) {
    List<String> words = List.of(mask.replace("0x", "").split(",", CpuSet.LIMIT));
    if (words.size() > CpuSet.LIMIT / Integer.SIZE
        || !words.stream().allMatch(word -> word.matches("\\p{XDigit}{0,8}"))) {
      throw fault(
          line,
          "'%.60s' is not a CPU mask such as 000000ff,ffff0000; mend it, or save the machine again"
              .formatted(mask));
    }
    long[] bits = new long[(words.size() + 1) / 2];
    for (int at = 0; at < words.size(); at++) {
      bits[at / 2] |=
          HexFormat.fromHexDigitsToLong(words.reversed().get(at)) << (at % 2 * Integer.SIZE);
    }
    return requireFewCpus(line, CpuSet.ofMask(bits));
  }

  BadInput fault(int line, String message) {
    return new BadInput(name + ": line " + (line + 1) + ": " + message);
  }

  BadInput cutOff(int line, String missing) {
    return fault(
        Math.min(line, lines.size() - 1),
        missing + "; the file seems cut off, so save the whole output again");
  }
}
