package ringside.reports.render.export;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.results.Result;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/** A CSV file, built column by column. Its figures stand between the columns that name a series. */
final class Sheet<R> {
  static final List<String> LEADING =
      Stream.of(Words.RANKS, Words.DEVICE, Words.BACKEND, Words.AFFINITY, Words.OP, Words.DTYPE)
          .map(Word::column)
          .toList();

  private static final MathContext SIX_DIGITS = new MathContext(6);
  private static final Pattern NEEDS_QUOTES = Pattern.compile("^#|[,\"\r\n]");
  private static final Pattern FORMULA = Pattern.compile("(?s)(?![-+][0-9.]+$)\\s*[-+=@].*");

  private final RunInfo run;
  private final List<R> rows;
  private final Function<R, Result> point;
  private final Map<String, Function<R, String>> columns = new LinkedHashMap<>();

  Sheet(RunInfo run, List<R> rows, Function<R, Result> point) {
    this(run, rows, point, _ -> {});
  }

  /**
   * {@code first} adds the columns that stand before all others, and in place of their namesakes.
   */
  Sheet(RunInfo run, List<R> rows, Function<R, Result> point, Consumer<Sheet<R>> first) {
    this.run = run;
    this.rows = rows;
    this.point = point;
    first.accept(this);
    text("experiment", row -> point.apply(row).series().experiment());
    LEADING.forEach(column -> setting(column, _ -> ""));
  }

  /** Adds a column, unless there is one of that name. */
  void text(String name, Function<R, String> cell) {
    columns.putIfAbsent(name, cell);
  }

  void whole(String name, Function<R, Number> cell) {
    text(name, row -> cell.apply(row).toString());
  }

  /** NaN is an empty cell. */
  void figure(String name, ToDoubleFunction<R> cell) {
    text(name, row -> sixDigits(cell.applyAsDouble(row)));
  }

  void micros(String name, ToDoubleFunction<R> nanos) {
    figure(name, row -> nanos.applyAsDouble(row) / 1000);
  }

  private void setting(String column, Function<Result, String> whereAbsent) {
    text(
        column,
        point.andThen(result ->
            Objects.requireNonNullElseGet(
                result.series().settings().columns().get(column),
                () -> whereAbsent.apply(result))));
  }

  /** Remembered by series or launch, as each can have thousands of ranks. */
  private static <K> Function<Result, String> once(
      Function<Result, K> key, Function<Result, String> cell) {
    Map<K, String> known = new HashMap<>();
    return result -> known.computeIfAbsent(key.apply(result), _ -> cell.apply(result));
  }

  /** The columns that name a series. Later ones may follow, so that these keep their places. */
  void addTrailing() {
    whole("group", row -> point.apply(row).series().group());
    setting(
        "hosts",
        once(
            result -> List.of(result.firstLaunch(), result.series().members()),
            result -> String.join(" ", result.hosts(run))));
    setting(
        "nodes",
        once(
            Result::firstLaunch,
            result -> {
              long nodes =
                  run.ranksOf(result.firstLaunch()).stream().map(RankInfo::host).distinct().count();
              return nodes == 0 ? "" : Long.toString(nodes);
            }));
    Stream.concat(
            Words.all().stream()
                .filter(word -> word.scope() != Word.Scope.EXPERIMENT)
                .map(Word::column),
            rows.stream()
                .map(row -> point.apply(row).series().settings())
                .distinct()
                .flatMap(settings -> settings.columns().keySet().stream()))
        .distinct()
        .forEach(column -> setting(column, _ -> ""));
  }

  /** Row by row, as a rack's logs have millions of cells. */
  void write(Writer out) throws IOException {
    addTrailing();
    out.write(columns.keySet().stream().map(Sheet::quoted).collect(joining(",", "", "\n")));
    for (R row : rows) {
      StringJoiner line = new StringJoiner(",", "", "\n");
      columns.values().forEach(cell -> line.add(quoted(cell.apply(row))));
      out.write(line.toString());
    }
  }

  static String sixDigits(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).round(SIX_DIGITS).stripTrailingZeros().toPlainString()
        : "";
  }

  /** One cell of a file. Some readers take a line that starts with a bare # for a comment. */
  static String quoted(String text) {
    if (text.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '.' || c == '_')) {
      return text;
    }
    String inert = inert(text);
    return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
  }

  // A spreadsheet would run text that starts like a formula.
  static String inert(String cell) {
    return FORMULA.matcher(cell).matches() ? "'" + cell : cell;
  }
}
