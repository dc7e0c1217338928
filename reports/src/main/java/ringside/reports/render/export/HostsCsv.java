package ringside.reports.render.export;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;
import ringside.plan.Names;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.render.words.HostWords;

/** {@code hosts.csv}: a row for each host. */
public final class HostsCsv {
  private HostsCsv() {}

  public static void write(List<HostVerdict> hosts, Writer out) throws IOException {
    out.write("host,hostname,verdict,direction,bandwidth_GBps,reason\n");
    for (HostVerdict host : hosts) {
      Stream<String> cells =
          Stream.of(
              host.host(),
              host.hostname(),
              Names.of(host.health()),
              host.direction().map(Names::of).orElse(""),
              Sheet.sixDigits(host.bandwidthGBps()),
              HostWords.reason(host));
      out.write(cells.map(Sheet::quoted).collect(joining(",", "", "\n")));
    }
  }
}
