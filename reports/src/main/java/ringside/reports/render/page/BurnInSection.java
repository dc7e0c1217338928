package ringside.reports.render.page;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ringside.plan.Bytes;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.reports.analysis.burnin.Course;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.reports.text.Phrases;
import ringside.run.RunInfo;
import ringside.run.Slice;

/** A picture for each series of a burn-in: its time at the largest size, as the run went on. */
final class BurnInSection {
  private static final int MOST_PICTURES = 32;

  private BurnInSection() {}

  /** {@code number} tells its files from those of the run's other experiments. */
  static List<ReportPart> of(BurnIn burnIn, RunInfo run, int number) {
    List<ReportPart> parts = new ArrayList<>();
    for (List<Course> groups :
        burnIn.courses().stream().collect(inOrder(one -> one.curve().key().settings())).values()) {
      if (parts.size() == MOST_PICTURES) {
        parts.add(
            new ReportPart.Paragraph("Further series over time stand only in samples/.", true));
        break;
      }
      Curve first = groups.getFirst().curve();
      Map<String, String> words = new LinkedHashMap<>(first.coordinates());
      words.remove("group");
      String title =
          Axes.label(words)
              + " of "
              + Bytes.text(first.sound().getLast().sizeBytes())
              + ": median time, by minutes into the burn-in";
      List<Plot.Timeline> lines =
          groups.stream()
              .map(course -> path(course, burnIn, run))
              .filter(line -> !line.nanos().isEmpty())
              .sorted(Comparator.comparingDouble(line -> -Collections.max(line.nanos())))
              .limit(Chart.COLOURS.size())
              .toList();
      if (!lines.isEmpty()) {
        parts.add(
            new ReportPart.Picture(
                "burn-in-" + number + "-" + parts.size(), title, Plot.overTime(title, lines)));
      }
    }
    return parts;
  }

  private static Plot.Timeline path(Course course, BurnIn burnIn, RunInfo run) {
    int top = course.top();
    List<Slice> timed =
        course.slices().stream().filter(slice -> course.nanos(slice, top) > 0).toList();
    return new Plot.Timeline(
        Phrases.list(course.curve().points().getFirst().hosts(run)),
        timed.stream().map(slice -> (slice.toMillis() - burnIn.fromMillis()) / 60_000.0).toList(),
        timed.stream().map(slice -> course.nanos(slice, top)).toList());
  }
}
