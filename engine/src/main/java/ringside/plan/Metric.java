package ringside.plan;

import com.fasterxml.jackson.annotation.JsonValue;

/** What {@code expect} can ask about. */
public enum Metric {
  MEDIAN(Dimension.TIME),
  P99(Dimension.TIME),
  ALGBW(Dimension.BANDWIDTH),
  BUSBW(Dimension.BANDWIDTH),
  ALPHA(Dimension.TIME),
  BETA(Dimension.TIME_PER_BYTE),
  NO_SLOW_LINKS(Dimension.VERDICT),
  NO_SLOW_GROUPS(Dimension.VERDICT),
  NO_BAD_HOSTS(Dimension.VERDICT),
  BANDWIDTH(Dimension.BANDWIDTH),
  EFFICIENCY(Dimension.SHARE);

  /** What its limits are. */
  public enum Dimension {
    /** In nanoseconds. */
    TIME,
    /** In 10^9 B/s. */
    BANDWIDTH,
    /** In nanoseconds per byte. */
    TIME_PER_BYTE,
    /** A share of one. */
    SHARE,
    /** It takes no limit. */
    VERDICT
  }

  private final Dimension kind;

  Metric(Dimension kind) {
    this.kind = kind;
  }

  public Dimension kind() {
    return kind;
  }

  /** Whether it belongs to a curve of several sizes. */
  public boolean isFitted() {
    return this == ALPHA || this == BETA;
  }

  /** Whether links have it, and no point does. */
  public boolean isOfLinksAlone() {
    return this == NO_SLOW_LINKS || this == BANDWIDTH;
  }

  @JsonValue
  public String word() {
    return Names.of(this);
  }
}
