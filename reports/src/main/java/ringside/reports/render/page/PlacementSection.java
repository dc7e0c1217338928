package ringside.reports.render.page;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import ringside.plan.Words;
import ringside.reports.analysis.findings.ObservedPlacement;
import ringside.reports.render.words.RunWords;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/** Where the ranks were, as a picture in SVG and as a table. */
final class PlacementSection {

  private record PlacedRank(ObservedPlacement placement, RankInfo rank) {}

  private PlacementSection() {}

  /** Nothing for a run that does not tell. */
  static List<ReportPart> of(RunInfo run) {
    List<ObservedPlacement> placements = ObservedPlacement.allOf(run);
    if (placements.isEmpty()) {
      return List.of();
    }
    // A log names its ranks' hosts, and none of their CPUs.
    boolean hasCpus =
        placements.stream()
            .flatMap(one -> one.launch().ranks().stream())
            .anyMatch(rank -> !rank.cpus().isEmpty());
    return !hasCpus
        ? List.of(ranks(run, placements))
        : List.of(
            new ReportPart.Paragraph(
                "Every thread's CPUs, read back from the kernel once the backend had started and after each series.",
                true),
            new ReportPart.Picture(
                "placement",
                CpuMap.DESCRIPTION,
                Templates.render("cpumap.jte", new CpuMap(placements))),
            ranks(run, placements));
  }

  private static Grid ranks(RunInfo run, List<ObservedPlacement> placements) {
    List<PlacedRank> rows =
        placements.stream()
            .flatMap(one -> one.launch().ranks().stream().map(rank -> new PlacedRank(one, rank)))
            .toList();
    return Grid.of("Ranks", rows)
        .text("launches", row -> placements.size() > 1 ? row.placement.name() : "")
        .whole("rank", row -> row.rank.rank())
        .whole("world size", row -> row.placement.launch().ranks().size())
        .text("host", row -> row.rank.host())
        .whole("local rank", row -> row.rank.localRank())
        .whole("local size", row -> row.rank.localSize())
        .text("GPU", row -> Objects.toString(row.rank.gpu(), ""))
        .text("NUMA node", row -> Objects.toString(row.rank.numa(), ""))
        .text("CPUs", row -> row.rank.cpus())
        .text("shared", row -> row.placement.sharedBy(row.rank).toString())
        .text("threads pinned otherwise", row -> RunWords.otherMasks(row.rank))
        .text("seed", row -> seeds(run, row))
        .build();
  }

  private static String seeds(RunInfo run, PlacedRank row) {
    return run.plan().stream()
        .filter(experiment -> experiment.name().equals(row.placement.launch().experiment()))
        .flatMap(experiment -> experiment.series().stream())
        .flatMap(series -> series.settings().find(Words.SEED).stream())
        .distinct()
        .map(seed -> Long.toString(seed + row.rank.rank()))
        .collect(joining(", "));
  }
}
