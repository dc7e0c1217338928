package ringside.machine.topology;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.plan.CpuSet;

/** Reads the output of {@code nvidia-smi topo -m}. */
final class NvidiaSmiText {
  private static final int MOST_NUMA_NODES = 8;

  /** POWER9 numbers the nodes of its GPUs' memory down from 255. */
  private static final int FIRST_POWER9_GPU_NODE = 240;

  /** Some drivers print only 12 characters of a list, which shows where it names single CPUs. */
  private static final Pattern CUT_LIST = Pattern.compile("(?=.{11,12}$)\\d+(,\\d+){3,},?");

  /** Where a tab was lost between two cells that cannot be taken for one. */
  private static final Pattern GLUED =
      Pattern.compile(
          "(?<=\\d|PIX|PXB|PHB|NODE|SYS|SOC|Affinity|\\bX)(?=GPU|NIC|CPU|NUMA|NV\\d|PIX|PXB|PHB|NODE|SYS|SOC|X\\b|N/A|mlx)"
              + "|(?<=PIX|PXB|PHB|NODE|SYS|SOC|\\bX)(?=\\d)");

  private final SavedText asSaved;
  private final SavedText text;
  private final GpuMatrix matrix;
  private final Map<Integer, String> nicNames = new HashMap<>();
  private final Set<String> assumptions = new LinkedHashSet<>();
  private final Set<Warning> warnings = new LinkedHashSet<>();

  private NvidiaSmiText(SavedText asSaved) {
    this.asSaved = asSaved;
    text = withCellsApart(asSaved);
    matrix = GpuMatrix.read(text, text.find(GpuMatrix.HEADER));
  }

  static boolean isIn(SavedText text) {
    return withCellsApart(text).find(GpuMatrix.HEADER) >= 0;
  }

  private static SavedText withCellsApart(SavedText text) {
    return new SavedText(
        text.name(),
        text.lines().stream()
            .map(line -> line.contains(":") ? line : GLUED.matcher(line).replaceAll(" "))
            .toList());
  }

  static SavedTopology read(SavedText text) {
    NvidiaSmiText reader = new NvidiaSmiText(text);
    Topology host = reader.topology();
    return new SavedTopology(host, host.cpus(), List.copyOf(reader.warnings));
  }

  private Topology topology() {
    List<Gpu> gpus = new ArrayList<>();
    Map<Integer, CpuSet> nodes = new TreeMap<>();
    for (int row = 0; row < matrix.gpuCount(); row++) {
      Gpu gpu = gpu(row);
      gpus.add(gpu);
      if (gpu.numa() >= 0) {
        nodes.merge(gpu.numa(), gpu.near(), CpuSet::or);
      }
    }
    List<Topology.Nic> nics = new ArrayList<>();
    for (int column = gpus.size(); column < matrix.devices().size(); column++) {
      String name = nicName(column);
      List<CpuSet> beside =
          gpus.stream()
              .filter(
                  gpu -> !Interconnect.pcie(Interconnect.Kind.SYS).equals(gpu.nicLinks().get(name)))
              .map(Gpu::near)
              .toList();
      nics.add(new Topology.Nic(name, CpuSet.union(beside), true));
    }
    List<CpuSet> near = gpus.stream().map(Gpu::near).toList();
    // A blank list means that the job had none of that GPU's CPUs, so the others may be cut too.
    boolean restricted = near.contains(CpuSet.EMPTY);
    AssumedCpus cpus = AssumedCpus.around("nvidia-smi", near, restricted);
    if (restricted && !cpus.cores().isEmpty()) {
      assumptions.add(
          "A GPU has no CPUs, as in a job that may use only some. Only the named CPUs (%s) were assumed to be allowed."
              .formatted(CpuSet.union(near)));
    }
    assumptions.addAll(cpus.assumptions());
    return new Topology(
        cpus.cores(),
        cpus.packages(),
        nodes.entrySet().stream()
            .map(node -> new Topology.NumaNode(node.getKey(), node.getValue()))
            .toList(),
        gpus,
        nics,
        List.copyOf(assumptions));
  }

  private Gpu gpu(int row) {
    Map<Integer, Interconnect> links = new HashMap<>();
    Map<String, Interconnect> nicLinks = new HashMap<>();
    for (int column = 0; column < matrix.devices().size(); column++) {
      if (column >= matrix.gpuCount()) {
        nicLinks.put(nicName(column), link(row, column));
      } else if (column != row) {
        links.put(matrix.gpuIndex(column), link(row, column));
      }
    }
    List<String> affinity = affinityCells(row);
    return new Gpu(
        matrix.gpuIndex(row),
        Gpu.Vendor.NVIDIA,
        "",
        "",
        cpus(row, affinity.getFirst()),
        numa(row, affinity.get(1), affinity.get(2)),
        links,
        nicLinks);
  }

  private CpuSet cpus(int row, String cell) {
    if (!CUT_LIST.matcher(cell).matches()) {
      return list(row, cell);
    }
    warnings.add(
        new Warning(
            "The CPU list %s seems cut short, as some drivers print only 12 characters of it. CPUs past its end are missing here."
                .formatted(cell),
            "Save the machine with lstopo machine.xml."));
    return list(row, cell.replaceFirst(",$", ""));
  }

  // On Grace and POWER9, the list also holds the nodes of the GPU's own memory, after the CPUs'.
  private int numa(int row, String cell, String gpuNode) {
    CpuSet nodes = list(row, cell);
    if (nodes.size() < 2) {
      return nodes.first();
    }
    if (gpuNode.matches("\\d+")
        || nodes.stream().skip(1).allMatch(node -> node >= FIRST_POWER9_GPU_NODE)) {
      assumptions.add(
          "Of a GPU's NUMA nodes, the first was assumed to hold the CPUs, and the others only memory.");
      return nodes.first();
    }
    assumptions.add(
        "A GPU is near several NUMA nodes (%s), so none was chosen for it.".formatted(cell));
    return -1;
  }

  private Interconnect link(int row, int column) {
    String cell = matrix.cell(row, column);
    Interconnect link =
        switch (cell) {
          case "PIX", "PXB", "PHB", "NODE", "SYS" ->
              Interconnect.pcie(Interconnect.Kind.valueOf(cell));
          case "SOC" -> Interconnect.pcie(Interconnect.Kind.SYS);
          default -> {
            if (!cell.matches("NV[1-9]\\d?")) {
              throw fault(row, "'" + cell + "' is not a link such as NV2, PIX or SYS");
            }
            yield Interconnect.nvLinks(Integer.parseInt(cell.substring(2)));
          }
        };
    if (column < row && !cell.equals(matrix.cell(column, row))) {
      throw fault(
          row,
          "the link to %s is %s here, but %s in that row"
              .formatted(matrix.devices().get(column), cell, matrix.cell(column, row)));
    }
    return link;
  }

  /** The CPU and NUMA affinities and the GPU's own node, empty where they are not given. */
  private List<String> affinityCells(int row) {
    List<String> cells = new ArrayList<>(matrix.rows().get(row).more());
    int line = matrix.rows().get(row).line();
    int columns =
        Collections.frequency(matrix.more(), "Affinity")
            + Collections.frequency(matrix.more(), "ID");
    if (cells.size() > columns) {
      throw fault(row, "the row has more cells than the header");
    }
    if (cells.size() < columns) {
      if (!text.words(line).equals(asSaved.words(line))) {
        throw fault(row, "tabs were lost in pasting, and the last cells cannot be told apart");
      }
      boolean endsFile = text.skipBlank(line + 1) == text.lines().size();
      if (endsFile && (row == 0 || cells.size() < matrix.rows().get(row - 1).more().size())) {
        throw text.cutOff(line, "the row ends before its last column");
      }
      // Under Slurm the CPU affinity is blank, so what comes first is the NUMA affinity.
      if (!cells.isEmpty() && list(row, cells.getFirst()).size() <= MOST_NUMA_NODES) {
        cells.addFirst("");
      }
    }
    cells.addAll(List.of("", "", ""));
    return cells;
  }

  private CpuSet list(int row, String cell) {
    CpuSet listed;
    try {
      listed = cell.equals("N/A") ? CpuSet.EMPTY : CpuSet.parse(cell);
    } catch (BadInput notAList) {
      throw fault(row, "'" + cell + "' is not a list such as 0-19,40-59");
    }
    return text.requireFewCpus(matrix.rows().get(row).line(), listed);
  }

  private String nicName(int column) {
    return nicNames.computeIfAbsent(column, this::nameInLegend);
  }

  // Newer drivers head the column NIC0, and give the name in a legend.
  private String nameInLegend(int column) {
    String heading = matrix.devices().get(column);
    int legend = text.find(Pattern.compile("^ *" + Pattern.quote(heading) + ": +\\S"));
    return legend < 0 ? heading : text.words(legend).get(1);
  }

  private BadInput fault(int row, String message) {
    return text.fault(
        matrix.rows().get(row).line(), message + "; save the output of nvidia-smi topo -m again");
  }
}
