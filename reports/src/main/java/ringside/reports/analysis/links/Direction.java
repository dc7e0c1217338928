package ringside.reports.analysis.links;

/** Which of a host's ways is slow. */
public enum Direction {
  SEND,
  RECEIVE,
  BOTH
}
