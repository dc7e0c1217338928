package ringside.reports.render.page;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import ringside.plan.BandwidthUnit;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.plan.Plan;
import ringside.reports.analysis.compare.OverlaidSeries.SizeTime;
import ringside.reports.analysis.results.Grouping;
import ringside.reports.analysis.tuning.Dropout;
import ringside.reports.analysis.tuning.Gain;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.analysis.tuning.Tuning;
import ringside.reports.render.export.TuningFiles;
import ringside.reports.render.words.Remark;
import ringside.reports.render.words.TuningWords;
import ringside.reports.text.Figures;

/** The outline of a tuning's report. */
public final class TuningReport {
  private TuningReport() {}

  public static Report of(Tuning tuning) {
    List<Chart> charts =
        tuning.gainsByTarget().entrySet().stream()
            .filter(own -> own.getValue().size() > 1)
            .map(own -> chart(own.getKey(), own.getValue()))
            .toList();
    List<ReportPart> gains = new ArrayList<>(Chart.section(charts, charts.size()));
    gains.add(gains(tuning.gains()));
    gains.add(
        new ReportPart.Paragraph(
            "Times are medians of fresh launches, without the tuning and with it in turn. Gain is the first over the second, and worst holds the fastest launch without against the slowest with. Where best is default, both ran the same algorithm, so the gain shows the noise.",
            true));
    List<ReportPart> files =
        Stream.concat(
                Stream.of(
                    new Plan.Source(TuningFiles.ENV, TuningFiles.env(tuning)),
                    tuning.deployment().file()),
                tuning.script().stream())
            .<ReportPart>map(ReportPart.SourceText::new)
            .toList();
    List<Remark> details = TuningWords.details(tuning);
    List<Report.Section> sections =
        List.of(
            Report.whatToDo(TuningWords.whatToDo(tuning)),
            section(
                "Findings",
                details.isEmpty() ? List.of() : List.of(new ReportPart.Remarks(details))),
            section("Rules", tuning.rules().isEmpty() ? List.of() : List.of(rules(tuning))),
            section("Gains", gains),
            section(
                "Left out", tuning.dropouts().isEmpty() ? List.of() : List.of(dropouts(tuning))),
            section("Files", files));
    return new Report(
        "Tuning of " + tuning.name(),
        "For " + tuning.library() + ".",
        sections.stream().filter(section -> !section.parts().isEmpty()).toList());
  }

  private static Report.Section section(String title, List<ReportPart> parts) {
    return new Report.Section(title.toLowerCase(Locale.ROOT).replace(' ', '-'), "", title, parts);
  }

  public static Grid rules(Tuning tuning) {
    String title =
        tuning.deployment().choosesBySize()
            ? "All other sizes keep the default"
            : "Measured at these sizes, and forced at all";
    return ofTargets(title, tuning.rules(), Rule::target)
        .figure(
            "sizes", Rule::fromBytes, rule -> TuningWords.sizes(rule.fromBytes(), rule.toBytes()))
        .text("algorithm", rule -> rule.candidate().name())
        .text("gain", rule -> gainsIn(rule, tuning))
        .build();
  }

  private static String gainsIn(Rule rule, Tuning tuning) {
    DoubleSummaryStatistics ratios =
        tuning.gains().stream()
            .filter(gain -> gain.target().equals(rule.target()))
            .filter(gain -> rule.holds(gain.sizeBytes()))
            .mapToDouble(Gain::ratio)
            .summaryStatistics();
    return Stream.of(ratios.getMin(), ratios.getMax())
        .map(Figures::number)
        .distinct()
        .collect(joining(" to "));
  }

  private static Grid gains(List<Gain> gains) {
    return ofTargets("Measured again", gains, Gain::target)
        .figure("size", Gain::sizeBytes, gain -> Bytes.text(gain.sizeBytes()))
        .namesTheRow()
        .text("best", gain -> gain.best().name())
        .time("default", Gain::defaultNanos)
        .time("tuned", Gain::tunedNanos)
        .number("gain", Gain::ratio)
        .number("worst", Gain::worstRatio)
        .build();
  }

  private static Grid dropouts(Tuning tuning) {
    List<List<Dropout>> alike =
        List.copyOf(
            tuning.dropouts().stream()
                .collect(Grouping.inOrder(one -> List.of(one.target(), one.candidate(), one.why())))
                .values());
    return ofTargets("Candidates and rules", alike, all -> all.getFirst().target())
        .text("algorithm", all -> all.getFirst().candidate().name())
        .text("sizes", TuningReport::sizes)
        .text("why", all -> all.getFirst().why())
        .build();
  }

  private static String sizes(List<Dropout> alike) {
    LongSummaryStatistics sizes = alike.stream().mapToLong(Dropout::sizeBytes).summaryStatistics();
    return TuningWords.sizes(sizes.getMin(), sizes.getMax());
  }

  private static <R> GridBuilder<R> ofTargets(
      String title, List<R> rows, Function<R, Target> target) {
    return Grid.of(title, rows)
        .text("op", row -> Names.of(target.apply(row).op()))
        .whole("ranks", row -> target.apply(row).ranks());
  }

  private static Chart chart(Target target, List<Gain> gains) {
    return new Chart(
        target.text(),
        "median",
        false,
        BandwidthUnit.GIGABYTES,
        List.of(
            line("default", 0, gains, Gain::defaultNanos),
            line("tuned", 1, gains, Gain::tunedNanos)),
        "the default");
  }

  private static Chart.Trace line(
      String label, int place, List<Gain> gains, ToDoubleFunction<Gain> time) {
    List<SizeTime> points = new ArrayList<>();
    for (Gain gain : gains) {
      double nanos = time.applyAsDouble(gain);
      double busbw = gain.target().op().busFactor(gain.target().ranks()) * gain.sizeBytes() / nanos;
      points.add(new SizeTime(gain.sizeBytes(), nanos, busbw, nanos / gain.defaultNanos()));
    }
    return Chart.Trace.of(label, place, points, BandwidthUnit.GIGABYTES);
  }
}
