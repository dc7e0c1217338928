package ringside.plan;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code expect} of a script. Limits are in the unit of the metric's kind.
 *
 * @param filters a point must pass them all
 * @param place its file and line
 */
public record Expectation(
    Metric metric,
    @Nullable Double atLeast,
    @Nullable Double atMost,
    List<Filter> filters,
    String place) {

  /** The column of a filter on sizes. It holds ranges alone. */
  public static final String SIZE = "size_bytes";

  /** The column of a filter on the number of a group. */
  public static final String GROUP = "group";

  /** The fewest sizes that alpha and beta can be fitted to. */
  private static final int FEWEST_FITTED = 3;

  /** Both ends are included. */
  public record Range(long from, long to) {}

  /** Passes a column's value that is among {@code values} or within one of {@code ranges}. */
  public record Filter(String column, List<String> values, List<Range> ranges) {
    public boolean passes(String value) {
      return values.contains(value)
          || (value.matches("-?\\d{1,18}")
              && ranges.stream()
                  .anyMatch(r -> r.from <= Long.parseLong(value) && Long.parseLong(value) <= r.to));
    }

    private String text() {
      Stream<String> spans =
          ranges.stream().map(r -> r.from == r.to ? end(r.from) : end(r.from) + " to " + end(r.to));
      return (column.equals(SIZE) ? "size" : column)
          + " "
          + Stream.concat(values.stream(), spans).collect(joining(" or "));
    }

    private String end(long end) {
      return !column.equals(SIZE) ? Long.toString(end) : end == Sizes.MAX ? "max" : Bytes.text(end);
    }

    private boolean isOnSettings() {
      return !column.equals(SIZE) && !column.equals(GROUP);
    }
  }

  public boolean allows(double measured) {
    return (atLeast == null || measured >= atLeast) && (atMost == null || measured <= atMost);
  }

  public Optional<Filter> filter(String column) {
    return filters.stream().filter(filter -> filter.column.equals(column)).findAny();
  }

  public boolean covers(Settings settings) {
    return filters.stream()
        .filter(Filter::isOnSettings)
        .allMatch(filter -> {
          String value = settings.columns().get(filter.column);
          return value == null
              ? filter.column.startsWith(Words.ENV_PREFIX) && filter.passes(Words.UNSET)
              : filter.passes(value) || filter.passes(settings.shown(filter.column).orElse(value));
        });
  }

  public boolean coversGroup(int group) {
    return filter(GROUP).map(filter -> filter.passes(Integer.toString(group))).orElse(true);
  }

  /** The sizes of a series that this speaks of; none if it is not about the series. */
  public List<Long> sizesIn(Series series) {
    boolean needsData =
        metric.kind() == Metric.Dimension.BANDWIDTH
            || metric == Metric.EFFICIENCY
            || metric.isFitted();
    if (metric.isOfLinksAlone()
        || metric == Metric.NO_BAD_HOSTS
        || !covers(series.settings())
        || (needsData && series.settings().get(Words.OP).has(Op.Trait.NO_DATA))
        || (metric == Metric.NO_SLOW_GROUPS && series.groups().size() < 2)
        || !coversAnyGroup(series)) {
      return List.of();
    }
    List<Long> sizes = series.sizes().stream().filter(size -> coversSize(series, size)).toList();
    return metric.isFitted() && sizes.size() < FEWEST_FITTED ? List.of() : sizes;
  }

  /** Whether this speaks of a link profile, which has no sizes or groups of its own to name. */
  public boolean coversLinks(LinkPlan links) {
    return (metric.isFitted() || metric.isOfLinksAlone() || metric == Metric.EFFICIENCY)
        && filters.stream().allMatch(Filter::isOnSettings)
        && covers(links.settings());
  }

  private boolean coversAnyGroup(Series series) {
    return IntStream.range(0, series.groups().size()).anyMatch(this::coversGroup);
  }

  private boolean coversSize(Series series, long size) {
    return filter(SIZE)
        .map(filter ->
            filter.ranges.stream()
                .anyMatch(r -> measuredFor(r.from, series) <= size && size <= r.to))
        .orElse(true);
  }

  // A script names a size as it asked for it, before it was rounded down.
  private static long measuredFor(long asked, Series series) {
    long least = asked == Sizes.MAX ? 0 : Series.rounded(asked, series.settings(), series.groups());
    return series.sizes().stream()
        .filter(size -> least <= size && size <= asked)
        .reduce(Math::max)
        .orElse(asked);
  }

  /** Such as {@code busbw at least 180 GBps (op all_reduce, size 64 MiB)}. */
  public String text() {
    List<String> limits = new ArrayList<>();
    Optional.ofNullable(atLeast).ifPresent(limit -> limits.add(" at least " + amount(limit)));
    Optional.ofNullable(atMost).ifPresent(limit -> limits.add(" at most " + amount(limit)));
    String narrowed = filters.stream().map(Filter::text).collect(joining(", ", " (", ")"));
    return metric.word() + String.join(" and", limits) + (filters.isEmpty() ? "" : narrowed);
  }

  private String amount(double limit) {
    String number = BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString();
    return switch (metric.kind()) {
      case TIME -> Durations.text(Duration.ofNanos((long) limit));
      case BANDWIDTH -> number + " GB/s";
      case SHARE ->
          BigDecimal.valueOf(limit).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
      case TIME_PER_BYTE, VERDICT -> number + " ns/B";
    };
  }

  /** With each value of a filter replaced by what {@code change} makes of its column and it. */
  public Expectation withValues(BinaryOperator<String> change) {
    List<Filter> changed =
        filters.stream()
            .map(filter ->
                new Filter(
                    filter.column,
                    filter.values.stream().map(v -> change.apply(filter.column, v)).toList(),
                    filter.ranges))
            .toList();
    return new Expectation(metric, atLeast, atMost, changed, place);
  }
}
