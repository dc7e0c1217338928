package ringside.api;

import java.util.Map;
import ringside.plan.Names;
import ringside.reports.render.words.Statement;

/** Something that a run shows. Decide by its fields: the text may change between releases. */
public final class RunFinding {
  private final Statement statement;

  RunFinding(Statement statement) {
    this.statement = statement;
  }

  /** Such as {@code slow_links} or {@code expectation_missed}. Later releases may add kinds. */
  public String kind() {
    return Names.of(statement.finding().kind());
  }

  /** {@code fault}, {@code caution} or {@code result}. */
  public String severity() {
    return Names.of(statement.finding().severity());
  }

  /** The cells that its rows share in the tables, by column; empty for the run as a whole. */
  public Map<String, String> subject() {
    return statement.finding().subject();
  }

  /** Its numbers, by names that end in their units, as the tables' columns do. */
  public Map<String, Double> figures() {
    return statement.finding().figures();
  }

  /** The sentence that the reports have. */
  public String text() {
    return statement.sentence();
  }

  @Override
  public String toString() {
    return text();
  }
}
