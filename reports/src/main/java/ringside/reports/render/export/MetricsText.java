package ringside.reports.render.export;

import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import ringside.plan.Names;
import ringside.plan.Words;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Comparison.Row;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.findings.ExpectationResult;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.analysis.hosts.Ceiling;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.links.Cost;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.render.words.Statement;
import ringside.reports.text.Phrases;
import ringside.run.Check;
import ringside.run.RunFiles;
import ringside.run.RunInfo;

/**
 * {@code metrics.prom}: a run in Prometheus' text format, as node_exporter's textfile collector
 * takes it.
 */
public final class MetricsText implements RunFiles.Content {
  private static final double GIGA = 1e9;
  private static final List<String> ALWAYS_LABELS =
      List.of(Words.OP.column(), Words.DTYPE.column(), Words.RANKS.column(), Words.DEVICE.column());

  /** The samples are by name and labels, as a series may stand only once. */
  private record Gauge(String help, Map<String, Double> samples) {}

  private final String script;
  private final Map<String, String> quotes = new HashMap<>();
  private final Map<String, Gauge> gauges = new LinkedHashMap<>();

  private MetricsText(String script, int exitCode, Instant ended) {
    this.script = quoted(script);
    add("exit_code", "What the run returned: 0 is good.", Map.of(), exitCode);
    add(
        "run_end_timestamp_seconds",
        "When the run ended.",
        Map.of(),
        (double) ended.getEpochSecond());
  }

  /** For a run that never began, so that last night's figures do not pass for tonight's. */
  public static MetricsText ofRefusal(String script, int exitCode) {
    return new MetricsText(script, exitCode, Instant.now());
  }

  public static MetricsText of(Analysis analysis, List<Statement> findings, int exitCode) {
    RunInfo run = analysis.run().info();
    MetricsText metrics = new MetricsText(run.name(), exitCode, ended(run, analysis.isImported()));
    for (Severity severity : Severity.values()) {
      long count = findings.stream().filter(one -> one.finding().severity() == severity).count();
      metrics.add(
          "findings",
          "How many findings the run has.",
          Map.of("severity", Names.of(severity)),
          (double) count);
    }
    analysis.hosts().forEach(metrics::addHost);
    analysis.links().forEach(metrics::addLinks);
    for (ExpectationResult one : analysis.expectations()) {
      Map<String, String> labels =
          Map.of("experiment", one.experiment(), "expectation", one.expectation().text());
      metrics.add(
          "expectation_met", "Whether an expect is met.", labels, one.misses().isEmpty() ? 1 : 0);
    }
    analysis.comparison().ifPresent(metrics::addComparison);
    Map<List<Object>, Row> comparedPoints = new HashMap<>();
    analysis.comparison().stream()
        .flatMap(comparison -> comparison.points().stream())
        .forEach(row -> comparedPoints.put(List.of(row.subject(), row.sizeBytes()), row));
    for (Sweep sweep : analysis.sweeps()) {
      for (Curve curve : sweep.curves()) {
        for (Result point : curve.points()) {
          Row row = comparedPoints.get(List.of(curve.name(), point.sizeBytes()));
          metrics.addPoint(point, sweep.axes(), analysis.ceiling(), row);
        }
      }
    }
    return metrics;
  }

  private void addComparison(Comparison comparison) {
    for (Outcome outcome : Outcome.values()) {
      add(
          "compared_points",
          "How many points and link figures have this outcome against the baseline.",
          Map.of("outcome", outcome.word()),
          (double) comparison.count(outcome));
    }
    add(
        "detectable_slowdown_ratio",
        "The median over all points of the minimum detectable time ratio.",
        Map.of(),
        1
            + StatUtils.percentile(
                comparison
                    .gated()
                    .mapToDouble(row ->
                        Objects.requireNonNullElse(row.detectable(), Double.POSITIVE_INFINITY))
                    .toArray(),
                50));
    comparison.links().stream()
        .sorted(Comparator.comparingDouble(row -> -row.ratio().value()))
        .forEach(row ->
            add(
                "link_max_baseline_ratio",
                "The largest ratio of a link's alpha or beta to its baseline.",
                Map.of("figure", row.figure().word()),
                row.ratio().value()));
  }

  // An imported run is as old as its log.
  private static Instant ended(RunInfo run, boolean imported) {
    try {
      return Instant.parse(imported || run.finished() == null ? run.started() : run.finished());
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }

  private void addHost(HostVerdict host) {
    Map<String, String> name = Map.of("host", host.host());
    add("host_bad", "Whether a host is to be excluded.", name, host.isBad() ? 1 : 0);
    add(
        "host_verdict",
        "Always 1; the verdict is the label.",
        Map.of("host", host.host(), "verdict", Names.of(host.health())),
        1);
    add(
        "host_bandwidth_bytes_per_second",
        "What a host's links reach.",
        name,
        host.bandwidthGBps() * GIGA);
  }

  private void addLinks(LinkProfile profile) {
    for (LinkProfile.Tier tier : profile.classes()) {
      Map<String, String> labels =
          Map.of(
              "experiment",
              profile.experiment(),
              "profile",
              profile.label(),
              "class",
              tier.linkClass().name());
      Cost cost = tier.linkClass().cost();
      add(
          "link_bandwidth_bytes_per_second",
          "What a healthy link of a class reaches.",
          labels,
          cost.bandwidthGBps() * GIGA);
      add(
          "link_alpha_seconds",
          "What a healthy link of a class takes for 8 bytes.",
          labels,
          cost.alphaNanos() / GIGA);
      add(
          "slow_links",
          "How many links of a class are slow or suspect.",
          labels,
          (double) (tier.links() - tier.healthy().getCount()));
    }
  }

  private void addPoint(Result point, List<String> axes, Ceiling ceiling, @Nullable Row compared) {
    Map<String, String> labels =
        new HashMap<>(Axes.valuesOn(ALWAYS_LABELS, point.series().settings()));
    Axes.valuesOn(axes, point.series().settings())
        .forEach((column, value) -> labels.put(column.replaceAll("\\W", "_"), value));
    labels.put("experiment", point.series().experiment());
    labels.put("group", Integer.toString(point.series().group()));
    labels.put("size_bytes", Long.toString(point.sizeBytes()));
    if (point.isSound()) {
      add("point_duration_seconds", "A point's median time.", labels, point.medianNanos() / GIGA);
      add(
          "point_busbw_bytes_per_second",
          "A point's bus bandwidth.",
          labels,
          point.busbwGBps().orElse(Double.NaN) * GIGA);
      add(
          "point_efficiency_ratio",
          "A point's share of the nominal rate.",
          labels,
          ceiling.efficiency(point));
      if (compared != null) {
        add(
            "point_baseline_ratio",
            "A point's time divided by its baseline's.",
            labels,
            compared.ratio().value());
      }
    } else if (point.check() == Check.WRONG) {
      add("point_wrong_data", "Always 1, for a point whose data was wrong.", labels, 1);
    }
  }

  /** A figure that does not exist is left out. */
  private void add(String name, String help, Map<String, String> labels, double value) {
    if (Double.isFinite(value)) {
      StringBuilder sample = new StringBuilder("ringside_" + name + "{script=" + script);
      new TreeMap<>(labels)
          .forEach((label, text) ->
              sample
                  .append(',')
                  .append(label)
                  .append('=')
                  .append(quotes.computeIfAbsent(text, MetricsText::quoted)));
      gauges
          .computeIfAbsent(name, _ -> new Gauge(help, new LinkedHashMap<>()))
          .samples
          .putIfAbsent(sample + "}", value);
    }
  }

  private static String quoted(String text) {
    return '"'
        + Phrases.printable(text)
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replaceAll("\\R", "\\\\n")
        + '"';
  }

  @Override
  public void writeTo(Writer out) throws IOException {
    for (Map.Entry<String, Gauge> gauge : gauges.entrySet()) {
      out.write(
          "# HELP ringside_%1$s %2$s\n# TYPE ringside_%1$s gauge\n"
              .formatted(gauge.getKey(), gauge.getValue().help));
      for (Map.Entry<String, Double> sample : gauge.getValue().samples.entrySet()) {
        double value = sample.getValue();
        String figure =
            value == Math.rint(value) ? Long.toString(Math.round(value)) : Sheet.sixDigits(value);
        out.write(sample.getKey() + ' ' + figure + '\n');
      }
    }
  }
}
