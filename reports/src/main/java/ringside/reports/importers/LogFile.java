package ringside.reports.importers;

import static java.nio.charset.CodingErrorAction.REPLACE;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.BadInput;
import ringside.fault.LimitExceeded;
import ringside.plan.LimitedInput;
import ringside.plan.UserText;

/** Reads a log into lines, and takes off what launchers, schedulers and terminals put on them. */
final class LogFile {
  /** Limits on the lines that are kept in memory, for a heap of 512 MiB. */
  private static final int MAX_KEPT_CHARACTERS = 48 << 20;

  private static final int MAX_KEPT_LINES = 1_000_000;
  private static final int GZIP = 0x1F8B;

  private static final Pattern INVISIBLE =
      Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]|\\e\\(B|[\\x00\\x1A\\uFEFF\\u200B]");
  private static final Pattern ODD_SPACE = Pattern.compile("[\\h&&[^ ]]");

  private static final String CLOCK = "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?";
  private static final String TIME =
      "(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]|(?:[A-Z][a-z]{2} ){1,2}[ \\d]\\d )?"
          + CLOCK
          + "(?:Z|[-+]\\d\\d:?\\d\\d| UTC)?";

  // Open MPI tags each piece of a line, so a tag can also stand in the middle of a row.
  private static final Pattern TAG =
      Pattern.compile(
          "(?:(?:[A-Z][a-z]{2} ){2}[ \\d]\\d "
              + CLOCK
              + " \\d{4})?(?:\\[[^\\[\\]]{1,80}]){0,4}<std(?:out|err)>:");

  // Hydra's -prepend-rank does the same.
  private static final Pattern RANK_TAG = Pattern.compile("(?<=^|\\S)\\[\\d{1,6}] ");
  private static final Pattern PREFIX =
      Pattern.compile(
          String.join(
              "|",
              TIME + "(?::| \\||(?= )|$)",
              "\\d{10}\\.\\d+(?= |$)", // Seconds since 1970.
              "\\[(?! pairs)[^\\[\\]{}\"]{1,100}]:?", // [0], [rank0]:, [pod/name], [a time]
              "\\([^()]{0,100}\\bpid=[^()]{1,100}\\)", // Ray, SkyPilot
              ">", // Quoted in a mail or an issue.
              // srun -l, pdsh. The host name in a failure line of nccl-tests is part of the line.
              "(?!Datatype|rccl-tests|nThread|Failed:)[\\w.-]{1,80}:(?= |$)(?! Test (?:\\w+ failure|timeout))",
              "[\\w.-]{1,80} +\\|(?= |$)")); // docker compose

  private LogFile() {}

  static List<LogLine> read(Path file) {
    try {
      // Decoding alone is fast, so this pass rejects an oversized file before any line is parsed.
      if (Files.isRegularFile(file)) {
        try (InputStream bytes = Files.newInputStream(file)) {
          decode(bytes).transferTo(Writer.nullWriter());
        }
      }
      try (InputStream bytes = Files.newInputStream(file)) {
        return readLines(decode(bytes));
      }
    } catch (NoSuchFileException _) {
      throw new BadInput("no log at " + file + ". Check the path.");
    } catch (IOException e) {
      throw new BadInput("cannot read " + file + " (" + e + "). Check the file and its rights.");
    }
  }

  private static List<LogLine> readLines(BufferedReader text) throws IOException {
    long maxLines = ImportBudget.scaleToHeap(MAX_KEPT_LINES);
    long maxCharacters = ImportBudget.scaleToHeap(MAX_KEPT_CHARACTERS);
    List<LogLine> lines = new ArrayList<>();
    Set<String> seenHosts = new HashSet<>();
    long characterCount = 0;
    int number = 0;
    for (String raw = text.readLine(); raw != null; raw = text.readLine()) {
      LogLine line = new LogLine(++number, clean(raw));
      if (NcclMessages.isRedundant(line, seenHosts)) {
        continue;
      }
      lines.add(line);
      characterCount += line.text().length();
      if (lines.size() > maxLines || characterCount > maxCharacters) {
        throw new LimitExceeded(
            "the log, without NCCL's debug messages, exceeds %s Filter it first, or raise the limit with a larger heap (-Xmx)."
                .formatted(
                    lines.size() > maxLines
                        ? ImportBudget.describeLimit(MAX_KEPT_LINES, "lines")
                        : ImportBudget.describeLimit(MAX_KEPT_CHARACTERS >> 20, "MiB")));
      }
    }
    return lines;
  }

  private static BufferedReader decode(InputStream source) throws IOException {
    LimitedInput counted = new LimitedInput(source);
    InputStream bytes = new BufferedInputStream(counted);
    bytes.mark(2);
    int start = bytes.read() << 8 | bytes.read();
    bytes.reset();
    InputStream plain = start == GZIP ? counted.decompress(bytes, "the log") : bytes;
    return new BufferedReader(new BoundedLogReader(UserText.reader(plain, REPLACE)));
  }

  private static String clean(String line) {
    String text =
        line.chars().allMatch(character -> character >= ' ' && character <= '~')
            ? line
            : ODD_SPACE.matcher(INVISIBLE.matcher(line).replaceAll("")).replaceAll(" ");
    text = (text.contains("<std") ? TAG.matcher(text).replaceAll(" ") : text).strip();
    Matcher rank = RANK_TAG.matcher(text);
    text = rank.lookingAt() ? rank.replaceAll(" ").strip() : text;
    Matcher prefix = PREFIX.matcher(text);
    int start = 0;
    while (prefix.region(start, text.length()).lookingAt()) {
      start = prefix.end();
      while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
        start++;
      }
    }
    return text.substring(start);
  }
}
