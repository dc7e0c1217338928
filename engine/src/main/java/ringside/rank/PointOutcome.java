package ringside.rank;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import ringside.plan.Series;
import ringside.plan.Words;
import ringside.rank.measure.Samples;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.Measurement.RankSummary;
import ringside.run.PartTime;
import ringside.run.Probe;
import ringside.wire.Job;

/**
 * What one rank knows of a point.
 *
 * @param timings the group's samples, from its first rank alone; null there if the point did not
 *     run
 * @param wrong what the data check found
 * @param parts of a step, from its first rank alone
 */
record PointOutcome(
    @Nullable Timings timings,
    @Nullable RankSummary summary,
    @Nullable String wrong,
    List<String> notes,
    List<PartTime> parts)
    implements Serializable {

  static final PointOutcome SAT_OUT = new PointOutcome(null, null, null, List.of(), List.of());

  private static final int WRONG_RANKS_NAMED = 3;

  @SuppressWarnings("ArrayRecordComponent") // Passed on to a Measurement as they are.
  record Timings(int batch, double[] nanos, int[] slowestRanks) implements Serializable {}

  /** {@code rank} is this one's place among {@code members}. */
  static PointOutcome timed(
      Samples samples,
      List<Integer> members,
      int rank,
      Optional<String> wrong,
      List<String> notes,
      List<PartTime> parts) {
    return new PointOutcome(
        rank == 0
            ? new Timings(samples.batch(), samples.slowestNanos(), samples.slowestRanks(members))
            : null,
        samples.summary(members.get(rank)).orElse(null),
        wrong.orElse(null),
        notes,
        rank == 0 ? parts : List.of());
  }

  static PointOutcome unsupported(String reason) {
    return new PointOutcome(null, null, null, List.of(reason), List.of());
  }

  /** Joins the outcomes of all ranks, in their order, into a measurement for each group. */
  static List<Measurement> join(
      Job job, Series series, long sizeBytes, List<PointOutcome> ofRanks, List<Probe> probes) {
    List<Measurement> groups = new ArrayList<>();
    for (List<Integer> members : series.groups()) {
      PointOutcome first = ofRanks.get(members.getFirst());
      List<String> wrong = wrongData(members, ofRanks);
      Check passed = series.settings().get(Words.VERIFY) ? Check.OK : Check.OFF;
      Timings timings =
          Objects.requireNonNullElse(first.timings, new Timings(1, new double[0], new int[0]));
      List<String> notes = new ArrayList<>(wrong);
      notes.addAll(first.notes);
      groups.add(
          new Measurement(
              job.launch(),
              job.experiment(),
              series.settings(),
              sizeBytes,
              groups.size(),
              members,
              first.timings == null ? Check.UNSUPPORTED : wrong.isEmpty() ? passed : Check.WRONG,
              notes,
              timings.batch,
              timings.nanos,
              timings.slowestRanks,
              members.stream()
                  .map(rank -> ofRanks.get(rank).summary)
                  .filter(Objects::nonNull)
                  .toList(),
              probes,
              null,
              null,
              first.parts));
    }
    return groups;
  }

  private static List<String> wrongData(List<Integer> members, List<PointOutcome> ofRanks) {
    List<String> found =
        members.stream()
            .filter(rank -> ofRanks.get(rank).wrong != null)
            .map(rank -> "wrong data on rank " + rank + ": " + ofRanks.get(rank).wrong)
            .toList();
    List<String> named =
        new ArrayList<>(found.subList(0, Math.min(found.size(), WRONG_RANKS_NAMED)));
    if (found.size() > named.size()) {
      named.add("and on " + (found.size() - named.size()) + " more ranks");
    }
    return named;
  }
}
