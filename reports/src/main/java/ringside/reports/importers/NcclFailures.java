package ringside.reports.importers;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import ringside.run.LaunchFailure;

/** Collects the failure lines of one test of nccl-tests or rccl-tests, and selects the cause. */
final class NcclFailures {
  /** Each failure line contains one of these. */
  private static final List<String> KEYWORDS =
      List.of("failure", "timeout", "Failed", "Invalid", "ERROR", "Incompatible", "support");

  /** From CUDACHECK, NCCLCHECK and the timeout. The host name precedes the match. */
  private static final Pattern ERROR =
      Pattern.compile("(: )?Test (?:(?:CUDA|HIP|[NR]CCL|MPI) failure|timeout \\(\\d+s\\))");

  /** From TESTCHECK, which prints one line for each stack frame that an error passes. */
  private static final Pattern STACK_FRAME =
      Pattern.compile("\\.\\. (\\S+?)(?: pid \\d+)?: Test failure ");

  private static final Pattern ERROR_WITHOUT_HOST =
      Pattern.compile(
          String.join(
              "|",
              "(?:Cuda|NCCL|MPI) failure \\S+:\\d+ '",
              "Failed: (?:MPI|CUDA|CUDA driver|NCCL) error \\S+:\\d+ '",
              "Invalid number of GPUs: \\d+ requested",
              "INTERNAL TEST ERROR: ",
              "Incompatible NCCL versions\\. ",
              "This test requires \\w+ support",
              "(?:Host RMA|Device implementation \\d+) is not supported"));

  /** Errors that a process also reports when the fault is its peer's. */
  private static final Pattern SECONDARY_ERROR =
      Pattern.compile("remote process exited|Test timeout");

  /** In descending order of how much a line tells about the cause. */
  private enum FailureLineKind {
    LOCAL_ERROR,
    SECONDARY_ERROR,
    STACK_FRAME
  }

  private record FailureLine(
      FailureLineKind kind, int line, String message, @Nullable String host) {}

  private final List<FailureLine> failureLines = new ArrayList<>();

  /** Whether the line can only be from nccl-tests or rccl-tests. */
  static boolean isFailureLine(LogLine line) {
    return line.text().contains("Test ") && (line.has(ERROR) || line.has(STACK_FRAME));
  }

  /** The host of a stack frame line, which is never joined to a cell of a row. */
  static Optional<String> findStackFrameHost(LogLine line) {
    return line.text().contains("Test failure")
        ? line.find(STACK_FRAME).map(frame -> frame.group(1))
        : Optional.empty();
  }

  /** Records the line's failure message, if any. Returns the text before it: a part of a row. */
  LogLine extractFailure(LogLine line, NcclMessages messages) {
    if (!line.containsAny(KEYWORDS)) {
      return line;
    }
    String text = line.text();
    Optional<MatchResult> error = line.find(ERROR);
    if (error.isPresent()) {
      String before = text.substring(0, error.get().start());
      int start = error.get().group(1) == null ? before.length() : messages.findHostStart(before);
      String message = text.substring(start);
      FailureLineKind kind =
          line.has(SECONDARY_ERROR) ? FailureLineKind.SECONDARY_ERROR : FailureLineKind.LOCAL_ERROR;
      String host = start == before.length() ? null : before.substring(start);
      failureLines.add(new FailureLine(kind, line.number(), message, host));
      return line.withText(text.substring(0, start).strip());
    }
    Optional<MatchResult> frame = line.find(STACK_FRAME);
    Optional<MatchResult> match =
        frame.or(() -> NcclMessages.isIn(line) ? Optional.empty() : line.find(ERROR_WITHOUT_HOST));
    if (match.isEmpty()) {
      return line;
    }
    failureLines.add(
        new FailureLine(
            frame.isPresent() ? FailureLineKind.STACK_FRAME : FailureLineKind.LOCAL_ERROR,
            line.number(),
            text.substring(match.get().start()),
            frame.map(found -> found.group(1)).orElse(null)));
    return line.withText(text.substring(0, match.get().start()).strip());
  }

  boolean isEmpty() {
    return failureLines.isEmpty();
  }

  /** For a test whose summary says FAILED: every process then prints a stack frame as it exits. */
  void discardStackFrames() {
    failureLines.removeIf(failure -> failure.kind == FailureLineKind.STACK_FRAME);
  }

  /** Removes and returns the failures that precede {@code line}. */
  NcclFailures splitBefore(int line) {
    NcclFailures earlier = new NcclFailures();
    failureLines.stream().filter(failure -> failure.line < line).forEach(earlier.failureLines::add);
    failureLines.removeIf(failure -> failure.line < line);
    return earlier;
  }

  /** Stores the first failure of the most informative kind in {@code table}, if there is one. */
  void storeCause(LogTable table) {
    failureLines.stream()
        .min(Comparator.comparing(FailureLine::kind))
        .ifPresent(cause ->
            table.recordFailure(cause.line, new LaunchFailure(cause.message, findHost(cause))));
  }

  // A message without a host is followed by the stack frames of the process that printed it.
  private @Nullable String findHost(FailureLine cause) {
    return failureLines.stream()
        .filter(failure ->
            failure.equals(cause)
                || (failure.kind == FailureLineKind.STACK_FRAME && failure.line > cause.line))
        .map(FailureLine::host)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
