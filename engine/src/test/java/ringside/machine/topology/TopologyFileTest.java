package ringside.machine.topology;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.plan.CpuSet;

class TopologyFileTest {
  private static final String NVIDIA =
      """
      \tGPU0\tGPU1\tGPU2\tNIC0\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID
      GPU0\t X \tNV4\tSYS\tPXB\t0-11,24-35\t0\t\tN/A
      GPU1\tNV4\t X \tSYS\tNODE\t0-11,24-35\t0\t\tN/A
      GPU2\tSYS\tSYS\t X \tSYS\t12-23,36-47\t1\t\tN/A
      NIC0\tPXB\tNODE\tSYS\t X\s
      """;
  private static final String LEGEND =
      "\nLegend:\n\n  X    = Self\n  NV#  = A bonded set\n\nNIC Legend:\n\n  NIC0: mlx5_4\n";

  private static final String ROCM =
      """
      ========== ROCm System Management Interface ==========
      ============== Weight between two GPUs ===============
             GPU0         GPU1         GPU2
      GPU0   0            15           30
      GPU1   15           0            15
      GPU2   30           15           0
      ============= Link Type between two GPUs =============
             GPU0         GPU1         GPU2
      GPU0   0            XGMI         XGMI
      GPU1   XGMI         0            XGMI
      GPU2   XGMI         XGMI         0
      ===================== Numa Nodes =====================
      GPU[0]\t\t: (Topology) Numa Node: 3
      GPU[0]\t\t: (Topology) Numa Affinity: 3
      GPU[1]\t\t: (Topology) Numa Node: 3
      GPU[2]\t\t: (Topology) Numa Node: 1
      ================ End of ROCm SMI Log =================
      """;
  private static final String BANDWIDTHS =
      """
      ===================== Bandwidth ======================
             GPU0         GPU1         GPU2
      GPU0   N/A          50000-50000  0-0
      GPU1   50000-50000  N/A          50000-200000
      GPU2   0-0          50000-200000 N/A
      Format: min-max; Units: mps
      """;

  private static final String XML =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE topology SYSTEM "hwloc2.dtd">
      <topology version="2.0">
        <object type="Machine">
          <object type="NUMANode" os_index="0"/>
          <object type="Package">
            <object type="MemCache"><object type="NUMANode" os_index="1"/></object>
            <object type="NUMANode" os_index="4" subtype="HBM"/>
            <object type="Core"><object type="PU" os_index="0"/><object type="PU" os_index="1500"/></object>
          </object>
          <object type="Package">
            <object type="NUMANode" os_index="2"/>
            <object type="PU" os_index="1"/>
          </object>
        </object>
      </topology>
      """;

  private static Topology parse(String text) {
    return parse(text.getBytes(UTF_8));
  }

  private static Topology parse(byte[] bytes) {
    try {
      return TopologyFile.parse(SavedText.of("saved", bytes)).host();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  // The near CPUs are hwloc-calc's.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lassen-power9-4xv100.xml | 8-11  | 8-87 8-87 96-175 96-175 | 0 0 8 8
          pascal-2xp100.xml        | 0,36  | 0-17,36-53 0-17,36-53   | 0 0
          power8-smt8-hwloc1.xml   | 0-7   | 0-79 0-79 80-159 80-159 | 0 0 1 1
          tioga-8xmi250x.xml       | 0,64  | 48-55,112-119 56-63,120-127 16-23,80-87 24-31,88-95 0-7,64-71 8-15,72-79 32-39,96-103 40-47,104-111 | 3 3 1 1 0 0 2 2
          dgx-a100.topo.txt        | 0,128 | 48-63,176-191 48-63,176-191 16-31,144-159 16-31,144-159 112-127,240-255 112-127,240-255 80-95,208-223 80-95,208-223 | 3 3 1 1 7 7 5 5
          """)
  void readsRealMachines(String file, String firstCore, String near, String numa) {
    Topology host = RealMachines.read(file);
    assertThat(host.cores().getFirst()).hasToString(firstCore);
    assertThat(host.gpus()).map(gpu -> gpu.near().toString()).containsExactly(near.split(" ", -1));
    assertThat(host.gpus()).map(gpu -> "" + gpu.numa()).containsExactly(numa.split(" ", -1));
  }

  @Test
  void offlineCpusAppearNowhere() {
    assertThat(RealMachines.read("offline-cpus.xml").cpus()).hasToString("0-1,3-4,6,12,15");
  }

  @Test
  void everyPairOfADgx2HasSixNvLinks() {
    List<Gpu> gpus = RealMachines.read("dgx2-trimmed-hwloc3.xml").gpus();
    assertThat(gpus.subList(1, 16))
        .extracting(gpus.getFirst()::linkTo)
        .containsOnly(new Interconnect(Interconnect.Kind.NVLINK, 150));
  }

  @Test
  void theTwoDiesOfAnMi250xShareTheirNic() {
    Topology tioga = RealMachines.read("tioga-8xmi250x.xml");
    assertThat(tioga.gpus())
        .map(gpu -> tioga.nearestNic(gpu).orElseThrow().name())
        .containsExactly("hsi0", "hsi0", "hsi1", "hsi1", "hsi2", "hsi2", "hsi3", "hsi3");
  }

  @Test
  void nodesThatAreOnlyMemoryHoldNoCpus() {
    Topology host = parse(XML);
    assertThat(host.cores()).hasToString("[0,1500, 1]");
    assertThat(host.numaNodes())
        .map(node -> node.id() + ":" + node.cpus())
        .containsExactly("0:", "1:0,1500", "2:1", "4:");
  }

  @Test
  void readsNvidiaSmiAndSaysWhatItAssumed() {
    Topology host = parse(NVIDIA + LEGEND);
    Gpu first = host.gpus().getFirst();
    assertThat(first.linkTo(host.gpus().get(1)))
        .isEqualTo(new Interconnect(Interconnect.Kind.NVLINK, 100));
    assertThat(first.nicLinks()).containsEntry("mlx5_4", Interconnect.pcie(Interconnect.Kind.PXB));
    assertThat(host.cores()).hasSize(24).startsWith(CpuSet.of(0, 24));
    assertThat(host.assumptions()).singleElement().asString().contains("siblings in order");
  }

  @Test
  void aBlankCpuAffinityIsNotTakenFromTheNumaColumn() {
    Gpu gpu = parse(NVIDIA.replace("12-23,36-47", "").replace('\t', ' ')).gpus().get(2);
    assertThat(gpu.near()).isEqualTo(CpuSet.EMPTY);
    assertThat(gpu.numa()).isEqualTo(1);
  }

  @Test
  void rocmBandwidthsComeBeforeWeights() {
    List<Gpu> weighed = parse(ROCM).gpus();
    assertThat(weighed).extracting(Gpu::numa).containsExactly(3, 3, 1);
    assertThat(weighed.get(0).linkTo(weighed.get(2)))
        .isEqualTo(new Interconnect(Interconnect.Kind.XGMI, 25));
    for (String text : List.of(ROCM + BANDWIDTHS, BANDWIDTHS, BANDWIDTHS.split("\n", 2)[1])) {
      List<Gpu> gpus = parse(text).gpus();
      assertThat(gpus.get(1).linkTo(gpus.get(2)))
          .isEqualTo(new Interconnect(Interconnect.Kind.XGMI, 200));
      assertThat(gpus.get(0).linkTo(gpus.get(2)).kind()).isNotEqualTo(Interconnect.Kind.XGMI);
    }
  }

  @Test
  void filesAsPeopleSaveThemReadLikeCleanOnes() {
    for (String clean : List.of(NVIDIA, ROCM + BANDWIDTHS, XML)) {
      List<String> saved =
          List.of(
              clean.replace("\t", "    "),
              clean.replace("\t", "\u00a0"),
              clean.replace("\n", "\r\n"),
              clean.replace("\n", "\n\n"),
              clean.strip(),
              "\ufeff" + clean,
              "\u001b[01;32mme@dgx\u001b[00m:~$ cat topo\n" + clean + "me@dgx:~$ ",
              clean.replace("\tGPU0", "\t\u001b[4mGPU0").replace("ID\n", "ID\u001b[0m\n"),
              clean.replace("\tGPU0", "\t[4mGPU0").replace("ID\n", "ID[0m\n"));
      assertThat(saved).map(TopologyFileTest::parse).containsOnly(parse(clean));
      assertThat(parse(clean.getBytes(UTF_16))).isEqualTo(parse(clean));
      assertThat(parse(("\ufeff" + clean).getBytes(UTF_16LE))).isEqualTo(parse(clean));
    }
  }

  @Test
  void aRealTableCutAnywhereIsRefusedWithItsLine() throws IOException {
    String whole = Files.readString(RealMachines.file("dgx-1v.topo.txt")).stripTrailing();
    for (int end = 0; end < whole.length(); end++) {
      String cut = whole.substring(0, end);
      assertThatThrownBy(() -> parse(cut), cut)
          .isInstanceOf(BadInput.class)
          .hasMessageMatching("saved: line [1-9]: .*");
    }
  }

  @Test
  void faultsNameTheirLine() {
    assertThatThrownBy(() -> parse("$ prompt\n" + NVIDIA.replace("GPU2\tSYS", "GPU2\tQPI")))
        .hasMessageContaining("line 5: 'QPI' is not a link");
    assertThatThrownBy(() -> parse(NVIDIA.replace("GPU1\tNV4", "GPU1\tNV2")))
        .hasMessageContaining("line 3: the link to GPU0 is NV2 here, but NV4");
    assertThatThrownBy(() -> parse("$ prompt\n" + XML.substring(0, XML.indexOf("MemCache"))))
        .hasMessageContaining("line 8: the XML is cut off");
    assertThatThrownBy(() -> parse(ROCM.substring(0, ROCM.indexOf("GPU[2]"))))
        .hasMessageContaining("line 15: not every GPU's NUMA node");
    assertThatThrownBy(() -> parse(BANDWIDTHS.substring(0, BANDWIDTHS.indexOf("GPU2   0"))))
        .hasMessageContaining("line 4: the row of GPU2 is missing");
    assertThatThrownBy(() -> parse("<?xml version=\"1.0\"?>\n<project/>"))
        .hasMessageContaining("line 2: this XML lists no CPUs");
    assertThatThrownBy(() -> parse("name,size\na,1\n"))
        .hasMessageContaining("line 1: this is not a topology");
  }

  @Test
  void externalEntitiesAndDtdsAreNeverOpened(@TempDir Path folder) throws IOException {
    Path other = Files.writeString(folder.resolve("other"), "<object type=\"PU\" os_index=\"9\"/>");
    assertThat(parse(XML.replace("hwloc2.dtd", other.toUri().toString()))).isEqualTo(parse(XML));
    String withEntity =
        XML.replace("SYSTEM \"hwloc2.dtd\"", "[<!ENTITY x SYSTEM \"" + other.toUri() + "\">]")
            .replace("</topology>", "&x;</topology>");
    assertThatThrownBy(() -> parse(withEntity))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("line 2");
  }

  @Property(seed = "1", tries = 600)
  void aDamagedFileIsReadOrRefusedButNeverCrashes(
      @ForAll @IntRange(max = 2) int format,
      @ForAll @IntRange(max = 100_000) int place,
      @ForAll @IntRange(max = 30) int dropped,
      @ForAll @IntRange(min = 9, max = 126) int inserted) {
    StringBuilder text = new StringBuilder(List.of(NVIDIA, ROCM + BANDWIDTHS, XML).get(format));
    int at = place % text.length();
    text.replace(at, at + dropped, Character.toString(inserted));
    try {
      Topology host = parse(text.toString());
      assertThat(host.gpus().size() + host.cores().size()).isPositive();
    } catch (BadInput refused) {
      assertThat(refused).hasMessageStartingWith("saved: line ");
    }
  }
}
