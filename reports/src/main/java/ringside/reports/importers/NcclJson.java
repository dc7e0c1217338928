package ringside.reports.importers;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import ringside.fault.LimitExceeded;
import ringside.plan.Settings;
import ringside.plan.Timing;
import ringside.plan.Words;
import ringside.run.LaunchFailure;

/** Reads the JSON of nccl-tests, and the list of records that rccl-tests writes. */
final class NcclJson {
  private static final Pattern START = Pattern.compile("^(?:\\{\\s*(?:\"|$)|\\[\\s*(?:\\{|$))");
  private static final int MAX_DEPTH = 100;
  private static final int MAX_STRING_LENGTH = 1_000_000;

  /** For a heap of 512 MiB. */
  private static final int MAX_TOKENS = 2_000_000;

  /** The ends of Jackson's messages that speak of its own settings. */
  private static final Pattern FOR_PROGRAMMERS =
      Pattern.compile("(?s)(?: \\(start marker|: enable `| \\(not recognized as one).*");

  /** The keys of a timing, and the names that the text gives the same figures. */
  private static final Map<String, String> COLUMNS =
      Map.of(
          "time", "time",
          "cpu_time", NcclTests.CPU_TIME,
          "alg_bw", "algbw",
          "bus_bw", "busbw",
          "nwrong", NcclTests.WRONG,
          "min_us", "i_min",
          "p99_us", "i_p99",
          "max_us", "i_max");

  // Figures keep their printed digits, which say how far they were rounded.
  private static final ObjectMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxStringLength(MAX_STRING_LENGTH)
                          .maxTokenCount(ImportBudget.scaleToHeap(MAX_TOKENS))
                          .build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final JsonParser parser;
  private final List<LogTable> tables = new ArrayList<>();
  private final RcclRecords records = new RcclRecords(tables);

  private NcclJson(JsonParser parser) {
    this.parser = parser;
  }

  static boolean isJson(List<LogLine> lines) {
    return lines.stream()
        .filter(line -> !line.text().isEmpty())
        .limit(1)
        .anyMatch(line -> line.has(START));
  }

  static List<LogTable> read(List<LogLine> lines) {
    String text = lines.stream().map(LogLine::text).collect(joining("\n")).stripTrailing();
    try (JsonParser parser = JSON.createParser(text)) {
      NcclJson json = new NcclJson(parser);
      try {
        json.readAll();
      } catch (StreamConstraintsException e) {
        throw new LimitExceeded(
            "the JSON exceeds a limit at line %s: %s. Import the test's text output instead."
                .formatted(
                    parser.currentLocation().getLineNr(),
                    e.getOriginalMessage().replaceAll(", from `.*`", "")));
      } catch (JsonProcessingException e) {
        BadLine fault =
            new BadLine(
                parser.currentLocation().getLineNr(),
                "the JSON is damaged: "
                    + FOR_PROGRAMMERS.matcher(e.getOriginalMessage()).replaceAll(""));
        if (json.tables.isEmpty() || parser.currentLocation().getCharOffset() < text.length()) {
          throw fault;
        }
        json.tables.getLast().cutOff = fault;
      }
      return json.tables;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int line() {
    return parser.currentTokenLocation().getLineNr();
  }

  private void readAll() throws IOException {
    while (parser.nextToken() != null) {
      if (parser.currentToken() == JsonToken.START_ARRAY) {
        records.beginFile();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          int line = line();
          Map<String, String> cells = new LinkedHashMap<>();
          tree().properties().forEach(cell -> cells.put(cell.getKey(), cell.getValue().asText()));
          records.add(cells, line);
        }
      } else if (parser.currentToken() == JsonToken.START_OBJECT) {
        readTest();
      } else {
        throw new BadLine(line(), "this stands outside the JSON");
      }
    }
  }

  private JsonNode tree() throws IOException {
    return JSON.readTree(parser);
  }

  // Result by result, so that a killed job's file still gives its rows.
  private void readTest() throws IOException {
    LogTable table = NcclTests.table(line());
    tables.add(table);
    ObjectNode facts = JSON.createObjectNode();
    try {
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        if (parser.nextToken() == JsonToken.START_ARRAY && key.equals("results")) {
          readResults(table);
        } else {
          facts.set(key, tree());
        }
      }
    } finally {
      describe(table, facts);
    }
    // After an error, nccl-tests closes the open JSON values and writes no summary.
    if (table.cutOff == null && facts.has("args") && !facts.has("out_of_bounds")) {
      table.cutOff = new BadLine(line(), "the test ends without its summary");
    }
  }

  private void readResults(LogTable table) throws IOException {
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (table.cutOff != null) {
        throw table.cutOff;
      }
      int line = line();
      JsonNode result = tree();
      addRows(table, line, result);
      if (!result.has("out_of_place") && !result.has("in_place")) {
        table.cutOff =
            new BadLine(line, "the result for size " + result.path("size") + " has no timing");
      }
    }
  }

  private static void addRows(LogTable table, int line, JsonNode result) {
    long size = LogFigure.whole(result.path("size").asText(), "the size", line);
    Settings series =
        NcclTests.series(
            result.path("type").asText(),
            result.path("redop").asText().strip(),
            result.path("root").asText().strip(),
            line);
    for (String place : List.of("out_of_place", "in_place")) {
      if (result.hasNonNull(place)) {
        Map<String, String> cells = new LinkedHashMap<>();
        for (JsonNode figures :
            List.of(result.path("tuning"), result.path(place + "_per_iter"), result.path(place))) {
          figures.properties().stream()
              .filter(cell -> cell.getValue().isValueNode() && !cell.getValue().isNull())
              .forEach(cell ->
                  cells.put(
                      COLUMNS.getOrDefault(cell.getKey(), cell.getKey()),
                      cell.getValue().asText()));
        }
        ImportBudget.charge(ImportBudget.Resource.CELLS, cells.size());
        cells.computeIfPresent(NcclTests.WRONG, (_, count) -> count.replaceFirst("\\.0+$", ""));
        NcclTests.row(
                table, line, size, series.with(Words.IN_PLACE, place.equals("in_place")), cells)
            .ifPresent(table.rows::add);
      }
    }
  }

  /** The options, some of which are missing from "config", without the output file. */
  private static String joinArguments(JsonNode arguments) {
    String joined = arguments.valueStream().skip(1).map(JsonNode::asText).collect(joining("\n"));
    return joined.replaceAll("(?m)^(?:-J|--output_file)[\\n=]?.*", "");
  }

  private static void describe(LogTable table, JsonNode facts) {
    JsonNode config = facts.path("config");
    // A process lists only the first of its GPUs.
    int perProcess =
        Math.clamp(
            config.path("nthreads").asLong(1) * config.path("ngpus").asLong(1),
            1,
            NcclTests.MOST_GPUS_OF_A_PROCESS);
    for (JsonNode device : config.path("devices")) {
      String host = device.path("hostname").asText("");
      if (host.isBlank()) {
        throw new BadLine(table.line, "a device of this test has no hostname");
      }
      LogTable.ListedRank listedRank =
          new LogTable.ListedRank(
              device.path("group").asInt(),
              device.path("pid").asLong(),
              host,
              LogTable.ListedRank.createGpu(
                  device.path("device").asInt(),
                  device.path("device_info").asText(""),
                  device.path("device_hex").asText("")));
      for (int gpu = 0; gpu < perProcess; gpu++) {
        table.addRank(table.listed.size(), listedRank.withGpuOffset(gpu), table.line);
      }
      NcclTests.noteVendor(table, device.path("device_info").asText());
    }
    if (config.path("blocking_collectives").asBoolean()) {
      table.settings = table.settings.with(Words.TIMING, Timing.ISOLATED);
    }
    if (facts.path("nccl_version").asInt() > 0) {
      NcclTests.noteLibrary(table, facts.path("nccl_version").asInt());
    }
    Map<String, String> variables =
        NcclEnvironment.parseAssignments(facts.path("env").valueStream().map(JsonNode::asText));
    NcclEnvironment.storeTuningVariables(variables, table);
    // A build without MPI lists only the process that wrote the file.
    NcclEnvironment.findProcessCount(variables)
        .filter(count -> count > 1 && config.path("devices").size() == 1)
        .ifPresent(count -> table.raiseRankCount((long) count * perProcess, table.line));
    table.options =
        config.properties().stream().filter(cell -> cell.getValue().isValueNode()).toList()
            + joinArguments(facts.path("args"));
    table.started = Dates.parse(facts.path("start_time").asText()).orElse(null);
    NcclTests.conclude(table, facts.at("/out_of_bounds/count").asLong() > 0);
    NcclTests.recordUnattributedErrors(
        table, table.line, "out_of_bounds: " + facts.path("out_of_bounds"));
    JsonNode average = facts.path("average_bus_bandwidth");
    if (average.path("okay").asText().equals("false")) {
      table.recordFailure(table.line, new LaunchFailure("average_bus_bandwidth: " + average, null));
    }
    String program = facts.at("/args/0").asText();
    if (!NcclTests.nameOp(table, program) && program.contains("_perf")) {
      table.leaveOut(program, List.of());
    }
  }
}
