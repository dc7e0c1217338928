package ringside.reports.analysis.tuning;

/** A candidate that was left out at a size. {@code why} is a clause. */
public record Dropout(Target target, Candidate candidate, long sizeBytes, String why) {}
