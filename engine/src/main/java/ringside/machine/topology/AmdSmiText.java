package ringside.machine.topology;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.plan.CpuSet;

/**
 * Reads the output of {@code amd-smi topology}, or of {@code rocm-smi --showtopo} and {@code
 * --shownodesbw}. They print the same tables, under other titles and headings.
 */
final class AmdSmiText {
  static final Pattern SIGN =
      Pattern.compile(
          "(ACCESS|WEIGHT|HOPS|LINK TYPE|NUMA BW) TABLE:|ROCm System Management|between two GPUs|= Bandwidth =|^ *GPU\\d+ +N/A +\\d+-\\d+");

  private static final Pattern HEADER =
      Pattern.compile(GpuMatrix.HEADER + "|^( *" + PciDevice.ADDRESS + ")+ *$");
  private static final Pattern BANNER = Pattern.compile("ROCm System Management");
  private static final Pattern END = Pattern.compile("End of ROCm SMI Log");
  private static final Pattern FIRST_BANDWIDTHS = Pattern.compile("^ *GPU\\d+ +N/A( |$)");
  private static final Pattern NUMA_NODE =
      Pattern.compile("GPU[\\[ ](\\d{1,4})]? *: \\(Topology\\) Numa Node: (-?\\d{1,4})");

  // The driver weighs one XGMI hop as 15.
  private static final double WEIGHT_OF_A_HOP = 15;

  private final SavedText text;
  private final Optional<GpuMatrix> types;
  private final Optional<GpuMatrix> weights;
  private final Optional<GpuMatrix> bandwidths;
  private final Map<Integer, Integer> numaByGpu = new HashMap<>();

  private AmdSmiText(SavedText text) {
    this.text = text;
    weights = titled("Weight between two GPUs|WEIGHT TABLE:", "N/A|\\d{1,9}");
    types = titled("Link Type between two GPUs|LINK TYPE TABLE:", "0|SELF|XGMI|PCIE|UNKNOWN|N/A");
    bandwidths =
        titled("= Bandwidth =|NUMA BW TABLE:", "N/A|\\d{1,9}-\\d{1,9}")
            .or(this::untitledBandwidths);
    for (String line : text.lines()) {
      Matcher node = NUMA_NODE.matcher(line);
      if (node.find()) {
        numaByGpu.put(Integer.valueOf(node.group(1)), Integer.valueOf(node.group(2)));
      }
    }
  }

  static Topology read(SavedText text) {
    return new AmdSmiText(text).topology();
  }

  private Optional<GpuMatrix> titled(String title, String cellPattern) {
    int line = text.find(Pattern.compile(title));
    return line < 0 ? Optional.empty() : Optional.of(table(line, cellPattern));
  }

  private Optional<GpuMatrix> untitledBandwidths() {
    int firstRow = text.find(FIRST_BANDWIDTHS);
    return firstRow < 1
        ? Optional.empty()
        : Optional.of(table(firstRow - 1, "N/A|\\d{1,9}-\\d{1,9}"));
  }

  private GpuMatrix table(int from, String cellPattern) {
    int header = text.find(HEADER, from);
    if (header < 0) {
      throw text.cutOff(from, "the table is missing");
    }
    GpuMatrix table = GpuMatrix.read(text, header);
    for (GpuMatrix.DeviceRow row : table.rows()) {
      for (String cell : row.cells()) {
        if (!cell.matches(cellPattern)) {
          throw text.fault(
              row.line(), "'" + cell + "' does not belong in this table; save the output again");
        }
      }
    }
    return table;
  }

  private Topology topology() {
    GpuMatrix table = completeTable();
    List<Gpu> gpus = new ArrayList<>();
    for (int row = 0; row < table.gpuCount(); row++) {
      Map<Integer, Interconnect> links = new HashMap<>();
      for (int column = 0; column < table.gpuCount(); column++) {
        if (column != row) {
          boolean oneNode = numa(table, row) == numa(table, column);
          links.put(
              table.gpuIndex(column),
              xgmi(row, column)
                  .orElse(
                      Interconnect.pcie(oneNode ? Interconnect.Kind.NODE : Interconnect.Kind.SYS)));
        }
      }
      gpus.add(
          new Gpu(
              table.gpuIndex(row),
              Gpu.Vendor.AMD,
              table.pciAddress(row),
              "",
              CpuSet.EMPTY,
              numa(table, row),
              links,
              Map.of()));
    }
    List<String> assumptions = new ArrayList<>();
    boolean byAddress = !table.pciAddress(0).isEmpty();
    if (!listsBandwidths()) {
      assumptions.add(
          "The file gives no bandwidths (%s), so all direct XGMI links were assumed equal."
              .formatted(byAddress ? "NUMA BW TABLE" : "rocm-smi --shownodesbw"));
    }
    if (byAddress) {
      assumptions.add(
          "amd-smi prints neither the GPUs' numbers nor their NUMA nodes. They were counted from 0 in its order, and all PCIe paths were assumed equal.");
    }
    return new Topology(List.of(), List.of(), List.of(), gpus, List.of(), assumptions);
  }

  private GpuMatrix completeTable() {
    int end = text.lines().size();
    GpuMatrix table =
        bandwidths
            .or(() -> types)
            .orElseThrow(() ->
                text.fault(
                    Math.max(0, end - 1),
                    "no table of link types or bandwidths; save all of amd-smi topology, or of rocm-smi --showtopo --shownodesbw"));
    for (Optional<GpuMatrix> other : List.of(types, weights)) {
      if (other.isPresent() && !other.get().devices().equals(table.devices())) {
        throw text.fault(
            other.get().rows().getFirst().line(),
            "the tables name different GPUs; save one machine's output");
      }
    }
    boolean endsEarly = text.find(BANNER) >= 0 && text.find(END) < 0 && bandwidths.isEmpty();
    if (numaByGpu.size() < table.gpuCount() && (endsEarly || !numaByGpu.isEmpty())) {
      throw text.cutOff(end, "not every GPU's NUMA node is given");
    }
    return table;
  }

  private int numa(GpuMatrix table, int row) {
    return Math.max(-1, numaByGpu.getOrDefault(table.gpuIndex(row), -1));
  }

  private Optional<Interconnect> xgmi(int row, int column) {
    if (listsBandwidths()) {
      // The two directions agree, so a number that was cut short shows.
      double most = mostBandwidth(row, column);
      if (column < row && most != mostBandwidth(column, row)) {
        throw text.fault(
            bandwidths.orElseThrow().rows().get(row).line(),
            "the bandwidths differ by direction; save the output again");
      }
      boolean pcie = types.filter(table -> table.cell(row, column).equals("PCIE")).isPresent();
      return most > 0 && !pcie
          ? Optional.of(new Interconnect(Interconnect.Kind.XGMI, most))
          : Optional.empty();
    }
    double weight =
        weights
            .map(table -> table.cell(row, column))
            .filter(cell -> !cell.equals("N/A"))
            .map(Double::valueOf)
            .orElse(0.0);
    return types
        .filter(table -> table.cell(row, column).equals("XGMI"))
        .map(_ ->
            new Interconnect(
                Interconnect.Kind.XGMI,
                Interconnect.XGMI_EACH / Math.max(1, weight / WEIGHT_OF_A_HOP)));
  }

  // Some drivers print 0-0 for every pair.
  private boolean listsBandwidths() {
    return bandwidths.stream()
        .flatMap(table -> table.rows().stream())
        .flatMap(row -> row.cells().stream())
        .anyMatch(cell -> !cell.equals("N/A") && !cell.equals("0-0"));
  }

  private double mostBandwidth(int row, int column) {
    String cell = bandwidths.orElseThrow().cell(row, column);
    return cell.equals("N/A") ? 0 : Long.parseLong(cell.substring(cell.indexOf('-') + 1)) / 1e3;
  }
}
