package ringside.reports.render.page;

import java.util.Comparator;
import java.util.List;
import ringside.plan.Names;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.render.words.HostWords;

/** The table of hosts, with the bad ones on top. */
public final class HostGrid {
  private HostGrid() {}

  public static Grid of(List<HostVerdict> hosts) {
    List<HostVerdict> ordered =
        hosts.stream()
            .sorted(Comparator.comparingInt(host -> host.isBad() ? 0 : host.isOpen() ? 1 : 2))
            .toList();
    GridBuilder<HostVerdict> grid =
        Grid.of("Verdicts", ordered)
            .text("host", HostVerdict::host)
            .text("verdict", host -> Names.of(host.health()))
            .text("direction", host -> host.direction().map(Names::of).orElse(""));
    if (hosts.stream().anyMatch(host -> host.bandwidthGBps() > 0)) {
      grid.number("GB/s", HostVerdict::bandwidthGBps);
    }
    return grid.text("reason", HostWords::reason).build();
  }
}
