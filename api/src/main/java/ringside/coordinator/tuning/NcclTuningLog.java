package ringside.coordinator.tuning;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.plan.Names;
import ringside.reports.analysis.tuning.Candidate;

/**
 * NCCL's debug log of one untimed launch. It is enabled from the start by documented variables, so
 * it needs no {@code ncclResetDebugInit}, which NCCL will remove.
 */
final class NcclTuningLog {
  private static final Pattern CALL =
      Pattern.compile(
          "(\\d{1,18}) Bytes -> Algo (\\w+) proto (\\w+) channel\\{Lo\\.\\.Hi}=\\{(\\d{1,9})\\.\\.(\\d{1,9})}");
  private static final Pattern COMMUNICATOR =
      Pattern.compile("nRanks (\\d{1,9}) nNodes (\\d{1,9}) localRanks");

  /**
   * One collective call.
   *
   * @param choice its algorithm and protocol, as logged
   */
  record LoggedCall(long bytes, Candidate choice, int channelCount) {
    boolean matches(Candidate candidate) {
      return isSameChoice(choice, candidate);
    }
  }

  private record LoggedCommunicator(int rankCount, int nodeCount) {}

  private final List<LoggedCall> calls = new ArrayList<>();
  private final Set<LoggedCommunicator> communicators = new HashSet<>();

  private boolean hasSymmetricKernel;

  private NcclTuningLog() {}

  /** Creates {@code directory}, and returns the variables that make each rank log into it. */
  static Map<String, String> prepareLogging(Path directory) {
    try {
      Files.createDirectories(directory);
    } catch (IOException e) {
      throw new CannotRun("cannot create %s: %s".formatted(directory, e), e);
    }
    return Map.of(
        "NCCL_DEBUG", "INFO",
        "NCCL_DEBUG_SUBSYS", "INIT,TUNING",
        "NCCL_DEBUG_FILE", directory.toString().replace("%", "%%") + "/%h-%p.log");
  }

  static NcclTuningLog read(Path directory) {
    NcclTuningLog log = new NcclTuningLog();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.sorted().toList()) {
        try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
          lines.forEach(log::parseLine);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new CannotRun(
          "cannot read NCCL's logs in %s (%s). Tune into a new directory.".formatted(directory, e),
          e);
    }
    return log;
  }

  private void parseLine(String line) {
    hasSymmetricKernel |= line.contains("[Symmetric]: ") || line.contains("[Copy Engine]: ");
    Matcher call = CALL.matcher(line);
    if (call.find()) {
      calls.add(
          new LoggedCall(
              Long.parseLong(call.group(1)),
              Candidate.ofNccl(call.group(2), call.group(3), 0),
              Integer.parseInt(call.group(5)) - Integer.parseInt(call.group(4)) + 1));
    }
    Matcher communicator = COMMUNICATOR.matcher(line);
    if (communicator.find()) {
      communicators.add(
          new LoggedCommunicator(
              Integer.parseInt(communicator.group(1)), Integer.parseInt(communicator.group(2))));
    }
  }

  /** The log, the variables and the plug-in differ in case and underscores. */
  static boolean isSameChoice(Candidate first, Candidate second) {
    return Names.fold(first.algorithm()).equals(Names.fold(second.algorithm()))
        && Names.fold(first.protocol()).equals(Names.fold(second.protocol()));
  }

  boolean hasSymmetricKernel() {
    return hasSymmetricKernel;
  }

  boolean containsChoice(Candidate candidate) {
    return calls.stream().anyMatch(call -> call.matches(candidate));
  }

  Optional<LoggedCall> findLargestCall() {
    return calls.stream().max(Comparator.comparingLong(LoggedCall::bytes));
  }

  /**
   * NCCL's node count, in which an NVLink domain or an NCCL_HOSTID is one node. Empty unless all
   * communicators of {@code rankCount} ranks agree.
   */
  OptionalInt findNodeCount(int rankCount) {
    List<LoggedCommunicator> matching =
        communicators.stream().filter(one -> one.rankCount == rankCount).toList();
    return matching.size() == 1
        ? OptionalInt.of(matching.getFirst().nodeCount)
        : OptionalInt.empty();
  }
}
