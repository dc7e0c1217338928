package ringside.reports.importers;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The environment of a test, from NCCL's INFO messages or from the JSON of nccl-tests. */
final class NcclEnvironment {
  private static final Pattern MESSAGE =
      Pattern.compile(
          "\\b([NR]CCL_\\w+) set (?:by environment )?to (\\S++(?: (?![NR]CCL )\\S++){0,15})");
  private static final Pattern TUNING_NAME =
      Pattern.compile("(?:NCCL|RCCL|UCX|OMPI_MCA_(?:btl|pml)|FI)_.*");

  /** Variables that differ between repeats of a test, and do not affect its times. */
  private static final Pattern LAUNCH_SPECIFIC_NAME =
      Pattern.compile("NCCL_(?:COMM_ID|HOSTID|TESTS_COMM_RANK|DEBUG_FILE|\\w+_DUMP_FILE)");

  /** Where a build without MPI finds its process count if NCCL_COMM_ID is set, by priority. */
  private static final List<String> PROCESS_COUNT_NAMES =
      List.of(
          "NCCL_TESTS_COMM_NRANKS",
          "SLURM_NTASKS",
          "SLURM_NPROCS",
          "PMI_SIZE",
          "PMIX_SIZE",
          "OMPI_COMM_WORLD_SIZE",
          "MV2_COMM_WORLD_SIZE",
          "WORLD_SIZE");

  private static final String VALUE_SEPARATOR = " | ";
  private static final int MAX_VALUES_PER_NAME = 16;

  private NcclEnvironment() {}

  /**
   * Stores the variable that {@code line} reports. If ranks differ, all values are kept, sorted.
   */
  static void readMessage(LogLine line, LogTable table) {
    line.find(MESSAGE)
        .filter(found -> !LAUNCH_SPECIFIC_NAME.matcher(found.group(1)).matches())
        .ifPresent(found -> {
          if (!table.variables.containsKey(found.group(1))) {
            ImportBudget.charge(ImportBudget.Resource.CELLS, 1);
          }
          // NCCL ends the message with a period if the value is an integer.
          String value = found.group(2).replaceFirst("^(-?\\d+)\\.$", "$1");
          table.variables.merge(found.group(1), value, NcclEnvironment::mergeValues);
        });
  }

  private static String mergeValues(String joined, String value) {
    TreeSet<String> values =
        new TreeSet<>(List.of(joined.split(Pattern.quote(VALUE_SEPARATOR), -1)));
    values.add(value);
    return String.join(VALUE_SEPARATOR, values.stream().limit(MAX_VALUES_PER_NAME).toList());
  }

  /** Splits each {@code NAME=value}. */
  static Map<String, String> parseAssignments(Stream<String> assignments) {
    Map<String, String> variables = new HashMap<>();
    assignments
        .map(assignment -> assignment.split("=", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> variables.put(parts[0], parts[1]));
    return variables;
  }

  static void storeTuningVariables(Map<String, String> variables, LogTable table) {
    variables.forEach((name, value) -> {
      if (TUNING_NAME.matcher(name).matches()) {
        ImportBudget.charge(ImportBudget.Resource.CELLS, 1);
        table.variables.put(name, value);
      }
    });
  }

  /** The number of processes of a launch without MPI; empty for any other launch. */
  static Optional<Integer> findProcessCount(Map<String, String> variables) {
    return PROCESS_COUNT_NAMES.stream()
        .filter(_ -> variables.containsKey("NCCL_COMM_ID"))
        .flatMap(name -> Stream.ofNullable(variables.get(name)))
        .findFirst()
        .filter(count -> count.matches("\\d{1,9}"))
        .map(Integer::valueOf);
  }

  /** The variables that two launches must share to be repeats of one test. */
  static Map<String, String> removeLaunchSpecific(Map<String, String> variables) {
    Map<String, String> shared = new TreeMap<>(variables);
    shared.keySet().removeIf(LAUNCH_SPECIFIC_NAME.asMatchPredicate());
    return shared;
  }
}
