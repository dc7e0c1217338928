package ringside.reports.importers.trace;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Reader;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.BadInput;
import ringside.fault.LimitExceeded;
import ringside.plan.Bytes;
import ringside.reports.importers.trace.TraceEvents.EventKind;

/** Streams one file's JSON. Most events are compute, and reading those allocates nothing. */
final class TraceParser {
  private static final long MOST_CHARACTERS = 32 * Bytes.GIB;
  private static final Set<String> HEADER =
      Set.of("distributedInfo", "host_name", "baseTimeNanoseconds");

  // The profiler writes names and figures as they come, without regard to JSON's rules.
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
              .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
              .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
              .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
              .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxDocumentLength(MOST_CHARACTERS)
                      .maxStringLength(TraceLimit.VALUE_CHARACTERS.getMaximum())
                      .build())
              .build());

  private final String file;
  private final JsonParser json;
  private final ObjectNode top = JSON.createObjectNode();
  private final TraceEvents events = new TraceEvents();
  private final StringBuilder category = new StringBuilder();
  private final StringBuilder name = new StringBuilder();
  private final Matcher isKernel = matcher("(?i)kernel$", category);
  private final Matcher isRuntime = matcher("(?i)(?:cuda_|hip_)?(?:runtime|driver)$", category);
  private final Matcher isOnHost = matcher("(?i)(?:cpu_op|user_annotation|operator)$", category);
  private final Matcher isCollective = matcher("(?:void )?(?:nccl|rccl|msccl)", name);
  private final Matcher isCompute = matcher("aten::", name);
  private final Matcher isStep = matcher("ProfilerStep#\\d{1,18}$", name);
  private final Matcher isAnnotation = matcher("(?:nccl|rccl|gloo):\\w", name);
  private final Matcher isBaseOp = matcher("c10d::.*_base_$", name);
  private boolean hasEvents;

  private TraceParser(String file, JsonParser json) {
    this.file = file;
    this.json = json;
  }

  private static Matcher matcher(String start, StringBuilder text) {
    return Pattern.compile(start).matcher(text);
  }

  static RankTrace read(String file, Reader text, GroupTable.MemberLists lists) throws IOException {
    try (JsonParser json = JSON.createParser(text)) {
      TraceParser parser = new TraceParser(file, json);
      try {
        parser.readTop();
      } catch (JacksonException fault) {
        throw parser.explain(fault, text.read() < 0);
      }
      TraceHeader header = TraceHeader.of(file, parser.top);
      GroupTable groups =
          new GroupTable(header, parser.top.at("/distributedInfo/pg_config"), lists);
      return new CallJoiner(header, groups, parser.events).trace();
    }
  }

  private BadInput explain(JacksonException fault, boolean isAllRead) {
    if (!hasEvents && top.isEmpty()) {
      return noTrace();
    }
    if (fault instanceof StreamConstraintsException) {
      return new LimitExceeded(
          "%s exceeds a limit of the JSON reader: %s. Profile fewer steps, or export it again."
              .formatted(file, fault.getOriginalMessage().replaceFirst(", from `.*`", "")));
    }
    return isAllRead && fault.getOriginalMessage().contains("end-of-input")
        ? cutOff(file)
        : new BadInput(
            "%s is damaged or cut off at line %s. Copy or export it again."
                .formatted(file, json.currentLocation().getLineNr()));
  }

  static BadInput cutOff(String file) {
    return new BadInput(
        file + " is cut off. Copy it again, once the profiler has finished writing it.");
  }

  private BadInput noTrace() {
    return new BadInput(
        file
            + " is no PyTorch profiler trace: JSON with traceEvents. Give the files that"
            + " export_chrome_trace or tensorboard_trace_handler wrote.");
  }

  private void readTop() throws IOException {
    if (json.nextToken() != JsonToken.START_OBJECT) {
      throw noTrace();
    }
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      if (json.nextToken() == JsonToken.START_ARRAY && field.equals("traceEvents")) {
        hasEvents = true;
        while (json.nextToken() != JsonToken.END_ARRAY) {
          readEvent();
        }
      } else if (HEADER.contains(field)) {
        top.set(field, readTree(TraceLimit.HEADER_TOKENS));
      } else {
        json.skipChildren();
      }
    }
    if (!hasEvents) {
      throw noTrace();
    }
    if (json.nextToken() != null) {
      throw new BadInput(file + " goes on after its trace. Give each rank's file by itself.");
    }
  }

  private void readEvent() throws IOException {
    if (!json.isExpectedStartObjectToken()) {
      json.skipChildren();
      return;
    }
    category.setLength(0);
    name.setLength(0);
    double start = Double.NaN;
    double micros = Double.NaN;
    long thread = 0;
    long correlation = CallShape.UNKNOWN;
    JsonNode args = MissingNode.getInstance();
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      switch (field) {
        case "cat" -> readText(category);
        case "name" -> readText(name);
        case "ts" -> start = readMicros(value);
        case "dur" -> micros = readMicros(value);
        case "tid" ->
            thread = value.isNumeric() ? (long) json.getDoubleValue() : json.getText().hashCode();
        case "args" -> {
          // In a file whose keys were sorted, the arguments come before the name.
          if (name.isEmpty() || category.isEmpty() || kind().isOfCall()) {
            args = readTree(TraceLimit.ARGUMENT_TOKENS);
            correlation = CallFields.count(args.path("correlation"));
          } else if (value == JsonToken.START_OBJECT) {
            correlation = readCorrelation();
          }
        }
        default -> {}
      }
      json.skipChildren();
    }
    EventKind kind = kind();
    boolean isTimed = Double.isFinite(start + micros);
    if (!isTimed || micros < 0) {
      // Figures are per step, so a step that went missing would shift them all.
      if (kind.isOfCall() || (kind == EventKind.STEP && !isTimed)) {
        throw new BadInput(
            "%s has a %s without a valid ts and dur at line %s. Export it again."
                .formatted(
                    file,
                    kind.isOfCall() ? "collective" : "step",
                    json.currentLocation().getLineNr()));
      }
    } else if (kind == EventKind.LAUNCH) {
      events.addLaunch(correlation, thread, start);
    } else {
      events.add(kind, name, thread, start, micros, args);
      events.checkLimits(file);
    }
  }

  /** Reads the current value into memory, up to a limit. */
  private JsonNode readTree(TraceLimit tokenLimit) throws IOException {
    return JSON.readTree(
        new JsonParserDelegate(json) {
          private int tokenCount;
          private long characterCount;

          @Override
          public JsonToken nextToken() throws IOException {
            JsonToken token = super.nextToken();
            tokenLimit.checkCount(++tokenCount, file);
            if (token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME) {
              characterCount += getTextLength();
              TraceLimit.VALUE_CHARACTERS.checkCount(characterCount, file);
            }
            return token;
          }
        });
  }

  // Jackson would read null as 0.
  private double readMicros(JsonToken value) throws IOException {
    return value.isNumeric() || value == JsonToken.VALUE_STRING
        ? json.getValueAsDouble(Double.NaN)
        : Double.NaN;
  }

  private void readText(StringBuilder text) throws IOException {
    text.setLength(0);
    text.append(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
  }

  private long readCorrelation() throws IOException {
    long correlation = CallShape.UNKNOWN;
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      if (json.nextToken() == JsonToken.VALUE_NUMBER_INT && field.equals("correlation")) {
        correlation = json.getLongValue();
      }
      json.skipChildren();
    }
    return correlation;
  }

  private EventKind kind() {
    if (holds(isKernel)) {
      return holds(isCollective) ? EventKind.COLLECTIVE_KERNEL : EventKind.GPU_WORK;
    } else if (holds(isRuntime)) {
      return name.indexOf("Launch") >= 0 ? EventKind.LAUNCH : EventKind.OTHER;
    } else if (!holds(isOnHost)) {
      return EventKind.OTHER;
    } else if (holds(isCompute)) {
      return EventKind.CPU_WORK;
    } else if (holds(isStep)) {
      return EventKind.STEP;
    } else if (holds(isAnnotation)) {
      return EventKind.ANNOTATION;
    } else if (holds(isBaseOp)) {
      return EventKind.BASE_OP;
    }
    return "record_param_comms".contentEquals(name) ? EventKind.RECORD : EventKind.OTHER;
  }

  private static boolean holds(Matcher test) {
    return test.reset().lookingAt();
  }
}
