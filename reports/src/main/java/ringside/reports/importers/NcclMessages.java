package ringside.reports.importers;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Takes NCCL's own messages out of a table. A row is printed in pieces, so a message's host name
 * can be glued to a figure, and both can be digits.
 */
final class NcclMessages {
  private static final Pattern MESSAGE =
      Pattern.compile(":(\\d+):\\d+ \\[-?\\d+] (?:\\S+ ){0,3}[NR]CCL (?:INFO|WARN|TRACE|CALL)");
  private static final Pattern REMARK = Pattern.compile("[NR]CCL version |# NCCL_TESTS_");
  private static final Pattern BEFORE_HOST = Pattern.compile("\\[\\d{4}-[-\\d :.]+] ?$");

  /** The cells that end a piece of a healthy row, before a host name that starts with a letter. */
  private static final Pattern CELL_THEN_HOST =
      Pattern.compile("(?<=\\s(?:-1|0|N/A|sum|0e\\+00))[A-Za-z][\\w.-]*$");

  private static final Pattern CELL_START = Pattern.compile("-?\\d|N/A");

  /** In messages that give a variable, a version or a rank count, or that precede a failure. */
  private static final List<String> NEEDED_TEXTS =
      List.of(" set by environment to ", " set to ", "CCL version ", " nranks ", "Test ", "\"");

  private static final int LONGEST_HOST = 255;

  private final Set<String> hosts = new HashSet<>();

  NcclMessages(List<LogLine> lines) {
    for (LogLine line : lines) {
      beforeMessage(line).filter(text -> !text.contains(" ")).ifPresent(hosts::add);
      NcclFailures.findStackFrameHost(line).ifPresent(hosts::add);
    }
  }

  void knowHost(String host) {
    hosts.add(host);
  }

  /** Whether no reader needs {@code line}: a debug message of a host in {@code seenHosts}. */
  static boolean isRedundant(LogLine line, Set<String> seenHosts) {
    return beforeMessage(line)
        .filter(host -> host.length() <= LONGEST_HOST && !host.contains(" "))
        .filter(host -> !seenHosts.add(host))
        .filter(_ -> !line.containsAny(NEEDED_TEXTS))
        .filter(_ -> !line.has(NcclLayout.DEFAULT_ROW_START))
        .isPresent();
  }

  /** Whether {@code line} is a message from a process that {@code table} lists. */
  static boolean isFromListedProcess(LogLine line, LogTable table) {
    return line.find(MESSAGE).map(message -> table.listsPid(message.group(1))).orElse(false);
  }

  static boolean isIn(LogLine line) {
    return beforeMessage(line).isPresent();
  }

  private static Optional<String> beforeMessage(LogLine line) {
    return line.text().contains("CCL ")
        ? line.find(MESSAGE).map(message -> line.text().substring(0, message.start()))
        : Optional.empty();
  }

  /** What stands before a message on this line. A host that cannot be told from a cell stays. */
  LogLine strip(LogLine line) {
    return line.withText(
        beforeMessage(line)
            .map(this::withoutHost)
            .or(() ->
                Optional.of(line)
                    .filter(_ -> line.text().contains("CCL"))
                    .flatMap(_ -> line.find(REMARK))
                    .map(remark -> line.text().substring(0, remark.start())))
            .orElse(line.text())
            .strip());
  }

  /** The index at which the host name that ends {@code text} starts, possibly within a cell. */
  int findHostStart(String text) {
    int tokenStart = text.lastIndexOf(' ') + 1;
    boolean startsAsCell = CELL_START.matcher(text.substring(tokenStart)).lookingAt();
    return tokenStart == 0 || !startsAsCell ? tokenStart : withoutHost(text).length();
  }

  private String withoutHost(String text) {
    return IntStream.range(Math.max(0, text.length() - LONGEST_HOST), text.length())
        .mapToObj(text::substring)
        .filter(hosts::contains)
        .findFirst()
        .map(host -> text.substring(0, text.length() - host.length()))
        .map(rest -> BEFORE_HOST.matcher(rest).replaceFirst(""))
        .orElseGet(() -> CELL_THEN_HOST.matcher(text).replaceFirst(""));
  }
}
