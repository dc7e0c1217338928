package ringside.reports.render.export;

import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ringside.plan.Names;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;

/** {@code links.csv}: a row for each pair. It is streamed, as a table of them would not fit. */
public final class LinksCsv {
  private static final String PAIR_COLUMNS =
      "rank_a,rank_b,host_a,host_b,gpu_a,gpu_b,class,alpha_us,beta_ns_per_byte,bandwidth_GBps,verdict,rechecked,a_to_b_GBps,b_to_a_GBps,efficiency_percent";

  private final Map<String, String> quoted = new HashMap<>();

  private LinksCsv() {}

  public static void write(Analysis analysis, Writer out) throws IOException {
    List<LinkProfile> profiles = analysis.links();
    List<String> leading = Stream.concat(Stream.of("experiment"), Sheet.LEADING.stream()).toList();
    Set<String> trailing = new LinkedHashSet<>();
    profiles.forEach(profile -> trailing.addAll(profile.columns().keySet()));
    trailing.removeAll(leading);
    LinksCsv csv = new LinksCsv();
    out.write(
        String.join(",", csv.cells(leading.stream()), PAIR_COLUMNS)
            + trailing.stream().map(name -> "," + csv.cell(name)).collect(Collectors.joining())
            + "\n");
    for (LinkProfile profile : profiles) {
      Map<String, String> values = profile.columns();
      String before = csv.cells(leading.stream().map(name -> values.getOrDefault(name, "")));
      String after = csv.cells(trailing.stream().map(name -> values.getOrDefault(name, "")));
      for (Link link : profile.links()) {
        out.write(
            before
                + ","
                + csv.pair(link, analysis.ceiling().efficiency(profile, link))
                + ","
                + after
                + "\n");
      }
    }
  }

  private String pair(Link link, double efficiency) {
    return String.join(
        ",",
        Integer.toString(link.a().rank()),
        Integer.toString(link.b().rank()),
        cell(link.a().host()),
        cell(link.b().host()),
        cell(link.a().gpu()),
        cell(link.b().gpu()),
        cell(link.linkClass().name()),
        Sheet.sixDigits(link.cost().alphaNanos() / 1000),
        Sheet.sixDigits(link.cost().betaNanosPerByte()),
        Sheet.sixDigits(link.cost().bandwidthGBps()),
        Names.of(link.verdict()),
        Boolean.toString(link.rechecked()),
        Sheet.sixDigits(link.ways().outGBps()),
        Sheet.sixDigits(link.ways().backGBps()),
        Sheet.sixDigits(100 * efficiency));
  }

  private String cells(Stream<String> texts) {
    return texts.map(this::cell).collect(Collectors.joining(","));
  }

  private String cell(String text) {
    return quoted.computeIfAbsent(text, Sheet::quoted);
  }
}
