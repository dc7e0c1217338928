package ringside.reports.render.words;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import ringside.plan.Bytes;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.reports.analysis.burnin.Course;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.BurnInCoverage;
import ringside.run.Slice;

/** Words what an experiment with a duration shows. */
final class BurnInWords {
  private static final int MOST_DETAILS = 50;

  private BurnInWords() {}

  static String sentence(Finding.OfBurnIn finding) {
    BurnIn burnIn = finding.burnIn();
    return switch (finding) {
      case Finding.BurnedIn _ ->
          "Burn-in: '%s' went round %s in %s, of the %s asked for."
              .formatted(
                  burnIn.experiment(),
                  Figures.count(burnIn.passes(), "more time"),
                  span(BurnInCoverage.sumCoveredTime(burnIn.slices()).toMillis()),
                  span(burnIn.asked().toMillis()));
      case Finding.Troubled(var _, List<Slice.Incident> all) ->
          incident(all.getFirst(), burnIn)
              + (all.size() == 1
                  ? ""
                  : " It was seen %s times, last at %s."
                      .formatted(all.size(), moment(all.getLast().atMillis(), burnIn)));
      case Finding.Declined(var _, Course.Decline it, List<String> hosts) ->
          "Drift: since %s, %s of %s on %s takes %s times as long as at the start. Look at temperatures and clocks."
              .formatted(
                  moment(it.sinceMillis(), burnIn),
                  it.course().curve().name(),
                  Bytes.text(it.sizeBytes()),
                  Phrases.list(hosts),
                  Figures.number(it.ratio()));
    };
  }

  static List<String> details(Finding.OfBurnIn finding) {
    return finding instanceof Finding.Troubled(BurnIn burnIn, List<Slice.Incident> all)
        ? all.stream().skip(1).limit(MOST_DETAILS).map(one -> incident(one, burnIn)).toList()
        : List.of();
  }

  private static String incident(Slice.Incident it, BurnIn burnIn) {
    String hosts = Phrases.list(it.hosts());
    String when = moment(it.atMillis(), burnIn);
    String lasted = Figures.time(it.seconds() * 1e9);
    return switch (it.what()) {
      case PAUSE ->
          "Stall: %s on %s stood still for %s, until %s."
              .formatted(it.detail(), hosts, lasted, when);
      case STALL ->
          "Stall: %s on %s took %s, until %s.".formatted(it.detail(), hosts, lasted, when);
      case THROTTLING ->
          "Throttling: a GPU of %s lowered its clock (%s) at %s."
              .formatted(hosts, it.detail(), when);
    };
  }

  private static String moment(long millis, BurnIn burnIn) {
    return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS)
        + " ("
        + span(millis - burnIn.fromMillis())
        + " in)";
  }

  private static String span(long millis) {
    return millis < 120_000
        ? Math.round(millis / 1000.0) + " s"
        : Math.round(millis / 60_000.0) + " min";
  }
}
