package ringside.cli.console;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import ringside.machine.placement.Assignment;
import ringside.machine.placement.BestGpus;
import ringside.machine.placement.Placement;
import ringside.machine.topology.Gpu;
import ringside.machine.topology.Interconnect;
import ringside.machine.topology.Topology;
import ringside.plan.AffinityMode;
import ringside.plan.Names;
import ringside.reports.render.page.Grid;
import ringside.reports.render.page.GridBuilder;
import ringside.reports.text.Figures;

/** What {@code placement} prints. GPUs go by the numbers of the vendor's tool. */
public record PlacementText(Topology host, Placement placement) {
  public String json() {
    StringJoiner rows = new StringJoiner(",\n", "[\n", "\n]\n");
    int rank = 0;
    for (Assignment own : placement.assignments()) {
      rows.add(
          "  {\"rank\": %s, \"gpu\": %s, \"cpus\": %s, \"numa\": %s}"
              .formatted(
                  rank++,
                  gpu(own).map(Gpu::index).orElse(null),
                  own.cpus().stream().boxed().toList(),
                  own.numa() == Assignment.NONE ? null : own.numa()));
    }
    return rows.toString();
  }

  public String forPeople(AffinityMode asked) {
    String mode =
        Names.of(placement.mode()) + (asked == AffinityMode.AUTO ? " (chosen by auto)" : "");
    return "Host: " + summary() + "\nAffinity: " + mode + "\n\n" + ranks() + links();
  }

  private String summary() {
    StringJoiner parts = new StringJoiner(", ");
    count(parts, host.packages().size(), "package");
    count(parts, host.cores().size(), "core");
    count(parts, host.cpus().size(), "CPU");
    count(parts, host.numaNodes().size(), "NUMA node");
    count(parts, host.gpus().size(), "visible GPU");
    count(parts, host.nics().size(), "NIC");
    return parts.toString();
  }

  private static void count(StringJoiner parts, int count, String noun) {
    if (count > 0) {
      parts.add(Figures.count(count, noun));
    }
  }

  private String ranks() {
    List<Assignment> all = placement.assignments();
    return Grid.of("Ranks", IntStream.range(0, all.size()).boxed().toList(), all.size())
        .text("rank", String::valueOf)
        .text("GPU", rank -> gpu(all.get(rank)).map(gpu -> "" + gpu.index()).orElse("-"))
        .text(
            "NUMA",
            rank -> all.get(rank).numa() == Assignment.NONE ? "-" : "" + all.get(rank).numa())
        .text("nearest NIC", rank -> gpu(all.get(rank)).flatMap(this::nearestNic).orElse("-"))
        .text(
            "CPUs", rank -> all.get(rank).cpus().isEmpty() ? "-" : all.get(rank).cpus().toString())
        .build()
        .plainText();
  }

  private Optional<String> nearestNic(Gpu gpu) {
    return host.nearestNic(gpu).map(nic -> nic.name() + " (" + gpu.linkTo(nic).kind() + ")");
  }

  private String links() {
    List<Gpu> used =
        placement.assignments().stream().flatMap(own -> gpu(own).stream()).distinct().toList();
    if (used.size() < 2) {
      return "";
    }
    GridBuilder<Gpu> grid = Grid.of("Links", used).text("GPU", gpu -> "" + gpu.index());
    for (Gpu to : used) {
      grid.text("" + to.index(), from -> from.equals(to) ? "-" : label(from.linkTo(to)));
    }
    return String.format(
        Locale.ROOT,
        "%nLinks, with nominal GB/s one way (mean %.1f):%n%s",
        BestGpus.meanBandwidth(used),
        grid.build().plainText());
  }

  private static String label(Interconnect link) {
    return link.kind() + " " + Math.round(link.gigabytesPerSecond());
  }

  private Optional<Gpu> gpu(Assignment own) {
    return own.gpu() == Assignment.NONE
        ? Optional.empty()
        : Optional.of(host.gpus().get(own.gpu()));
  }
}
