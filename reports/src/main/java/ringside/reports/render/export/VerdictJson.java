package ringside.reports.render.export;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import ringside.plan.Names;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.render.words.Statement;
import ringside.reports.text.Phrases;

/** {@code verdict.json}: how the run ended and all its findings, for a program. */
public final class VerdictJson {
  private VerdictJson() {}

  public static void write(int exitCode, List<Statement> findings, Writer out) throws IOException {
    ObjectNode root = JsonNodeFactory.instance.objectNode().put("exit_code", exitCode);
    ArrayNode list = root.putArray("findings");
    for (Statement statement : findings) {
      Finding finding = statement.finding();
      ObjectNode fields =
          list.addObject()
              .put("kind", Names.of(finding.kind()))
              .put("severity", Names.of(finding.severity()))
              .put("text", Phrases.printable(statement.sentence()));
      finding.subject().forEach(fields.putObject("subject")::put);
      ObjectNode figures = fields.putObject("figures");
      finding
          .figures()
          .forEach((name, value) ->
              figures.put(
                  name,
                  value == Math.rint(value)
                      ? BigDecimal.valueOf(Math.round(value))
                      : new BigDecimal(Sheet.sixDigits(value))));
    }
    new ObjectMapper()
        .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
        .writerWithDefaultPrettyPrinter()
        .writeValue(out, root);
    out.write('\n');
  }
}
