package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import ringside.reports.render.page.Grid.Cell;
import ringside.reports.render.page.Grid.Heading;
import ringside.reports.text.Figures;

/** Builds a grid column by column. */
public final class GridBuilder<R> {
  private final String title;
  private final List<R> items;
  private final int omitted;
  private final List<Heading> headings = new ArrayList<>();
  private final List<Function<R, Cell>> columns = new ArrayList<>();

  private int lastName;

  GridBuilder(String title, List<R> items, int mostRows) {
    this.title = title;
    this.items = items.subList(0, Math.min(mostRows, items.size()));
    this.omitted = items.size() - this.items.size();
  }

  private GridBuilder<R> column(Heading heading, Function<R, Cell> cell) {
    headings.add(heading);
    columns.add(cell);
    return this;
  }

  /** The first column and the latest name a row. Unless this is called, the first alone does. */
  GridBuilder<R> namesTheRow() {
    lastName = headings.size() - 1;
    return this;
  }

  /** A column of nothing but empty text is left out. */
  public GridBuilder<R> text(String name, Function<R, String> text) {
    return items.stream().map(text).allMatch(String::isEmpty)
        ? this
        : column(new Heading(name, false), item -> new Cell(text.apply(item), Double.NaN));
  }

  GridBuilder<R> link(String name, Function<R, String> text, Function<R, String> href) {
    return column(
        new Heading(name, false), item -> new Cell(text.apply(item), Double.NaN, href.apply(item)));
  }

  GridBuilder<R> figure(String name, ToDoubleFunction<R> value, Function<R, String> text) {
    return column(
        new Heading(name, true), item -> new Cell(text.apply(item), value.applyAsDouble(item)));
  }

  GridBuilder<R> whole(String name, Function<R, Number> value) {
    return figure(
        name, item -> value.apply(item).doubleValue(), item -> value.apply(item).toString());
  }

  GridBuilder<R> number(String name, ToDoubleFunction<R> value) {
    return figure(name, value, item -> Figures.number(value.applyAsDouble(item)));
  }

  GridBuilder<R> time(String name, ToDoubleFunction<R> nanos) {
    return figure(name, nanos, item -> Figures.time(nanos.applyAsDouble(item)));
  }

  public Grid build() {
    List<List<Cell>> rows =
        items.stream()
            .map(item -> columns.stream().map(cell -> cell.apply(item)).toList())
            .toList();
    return new Grid(title, List.copyOf(headings), rows, omitted, lastName);
  }
}
