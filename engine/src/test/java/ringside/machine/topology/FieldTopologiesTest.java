package ringside.machine.topology;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.machine.placement.Affinity;
import ringside.machine.placement.Placer;
import ringside.machine.placement.RankGpus;
import ringside.plan.AffinityMode;
import ringside.plan.GpuChoice;

/** Made-up files with the quirks of real ones. */
class FieldTopologiesTest {
  private static final List<String> FILES =
      List.of(
          "allowed-cpuset.xml",
          "best-across-sockets.txt",
          "blank-cpus-numa.txt",
          "console-vga.xml",
          "cut-cpu-list.txt",
          "glued-cells.txt",
          "nccl-dump.xml",
          "nccl-topo.xml",
          "numa-list.txt",
          "scope-socket-far.xml",
          "uneven-siblings.txt");
  private static final List<String> STRAY_WORDS =
      List.of(
          "",
          "0",
          "-1",
          "8192",
          "65535",
          "0-1023",
          "9".repeat(30),
          "N/A",
          "X",
          "GPU0",
          "NV0",
          "\n",
          "\"",
          "ffffffff,".repeat(300),
          "<pci>".repeat(5000));

  private static String text(String name) throws IOException {
    try (InputStream in = FieldTopologiesTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static SavedTopology parse(String text) throws IOException {
    return TopologyFile.parse(SavedText.of("saved", text.getBytes(UTF_8)));
  }

  /** Each rank as GPU/NUMA/CPUs. */
  private static List<String> placed(SavedTopology saved, Affinity affinity) {
    Topology host = saved.host();
    int ranks = host.gpus().isEmpty() ? 2 : host.gpus().size();
    List<Integer> gpus = RankGpus.choose(host.gpus(), new GpuChoice.ByLocalRank(), ranks);
    return Placer.place(host, saved.allowed(), ranks, gpus, affinity).assignments().stream()
        .map(own -> own.gpu() + "/" + own.numa() + "/" + own.cpus())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scope-socket-far.xml | AUTO                      | true  | 0/3/8-15 1/1/0-7
          scope-socket-far.xml | SOCKET_UNIQUE_INTERLEAVED | true  | 0/3/8-15 1/1/0-7
          scope-socket-far.xml | SINGLE                    | true  | 0/3/12 1/1/4
          scope-socket-far.xml | SINGLE_UNIQUE             | true  | 0/3/12 1/1/4
          numa-list.txt        | AUTO                      | false | 0/0/0-35 1/1/36-71
          uneven-siblings.txt  | AUTO                      | false | 0/0/0-3,16-19 1/0/4-7,20-23 2/1/8-15,24-29
          blank-cpus-numa.txt  | AUTO                      | false | 0/0/9 1/1/9
          console-vga.xml      | AUTO                      | false | -1/0/0-3 -1/1/4-7
          allowed-cpuset.xml   | AUTO                      | false | -1/1/4-5 -1/1/6-7
          glued-cells.txt      | AUTO                      | false | 0/0/0-3 1/0/4-7
          nccl-topo.xml        | AUTO                      | false | 0/0/0-7 1/1/8-15
          nccl-dump.xml        | AUTO                      | false | 0/0/0-1,32-33 1/1/4-7,36-39 2/0/2-3,34-35
          """)
  void eachRankGetsItsOwnCores(String file, AffinityMode mode, boolean socket, String ranks)
      throws IOException {
    assertThat(placed(parse(text(file)), new Affinity(mode, socket, true)))
        .containsExactly(ranks.split(" ", -1));
  }

  @Test
  void amongEqualLinksTheBestGpusShareANode() throws IOException {
    String table = text("best-across-sockets.txt");
    assertThat(RankGpus.choose(parse(table).host().gpus(), new GpuChoice.Best(), 2))
        .containsExactly(1, 2);
    String linked = table.replace("X \tSYS\tSYS", "X \tNV1\tSYS").replace("GPU1\tSYS", "GPU1\tNV1");
    assertThat(RankGpus.choose(parse(linked).host().gpus(), new GpuChoice.Best(), 2))
        .containsExactly(0, 1);
  }

  @Test
  void aListThatSeemsCutIsWarnedOf() throws IOException {
    String table = text("cut-cpu-list.txt");
    assertThat(parse(table.replace("1,3,5,7,9,11", "1,5,9,13,17,")).warnings())
        .hasSize(2)
        .allMatch(warning -> warning.text().matches(".*cut short.*lstopo.*"));
    assertThat(
            parse(table.replace(",10", ",10,12").replace("1,3,5,7,9,11", "32-63,96-127"))
                .warnings())
        .isEmpty();
  }

  @Test
  void severalNodesWithCpusGiveNoneAndANote() throws IOException {
    Topology host =
        parse(
                text("best-across-sockets.txt")
                    .replace("0-11\t0", "0-11\t0,2")
                    .replace("23\t1", "23\t8,252-255"))
            .host();
    assertThat(host.gpus()).map(Gpu::numa).containsExactly(-1, 8, 8);
    assertThat(host.assumptions()).anyMatch(note -> note.contains("several NUMA nodes (0,2)"));
  }

  @Test
  void gluedCellsAreSplitOnlyWhereThatIsSafe() throws IOException {
    String table = text("glued-cells.txt");
    assertThat(parse(table).host().gpus().get(1).nicLinks())
        .isEqualTo(
            Map.of(
                "NIC0",
                Interconnect.pcie(Interconnect.Kind.NODE),
                "NIC1",
                Interconnect.pcie(Interconnect.Kind.PXB)));
    assertThatThrownBy(() -> parse(table.replace("\t", "")))
        .hasMessageContaining("line 2: tabs were lost");
  }

  @Test
  void aRadeonIsAGpuThoughAConsoleChipIsNot() throws IOException {
    assertThat(parse(text("console-vga.xml").replace("515e", "7448")).host().gpus()).hasSize(1);
    String besideNvidia =
        text("scope-socket-far.xml")
            .replaceAll("nvml\\d", "card")
            .replaceFirst("0302 \\[10de:20b0", "0300 [1002:164e");
    assertThat(parse(besideNvidia).host().gpus())
        .map(Gpu::pciAddress)
        .containsExactly("0000:21:00.0");
  }

  @Test
  void ncclsDumpGivesNumbersLinksAndNics() throws IOException {
    Topology host = parse(text("nccl-dump.xml")).host();
    List<Gpu> gpus = host.gpus();
    assertThat(gpus)
        .map(Gpu::pciAddress)
        .containsExactly("0000:20:00.0", "0000:90:00.0", "0000:12:00.0");
    assertThat(gpus.get(0).linkTo(gpus.get(1)))
        .isEqualTo(new Interconnect(Interconnect.Kind.NVLINK, 150));
    assertThat(gpus.get(1).linkTo(gpus.get(2)))
        .isEqualTo(new Interconnect(Interconnect.Kind.NVLINK, 50));
    assertThat(gpus.get(0).linkTo(gpus.get(2)).kind()).isEqualTo(Interconnect.Kind.PHB);
    assertThat(gpus)
        .map(gpu ->
            host.nearestNic(gpu)
                .map(nic -> nic.name() + " " + gpu.linkTo(nic).kind())
                .orElseThrow())
        .containsExactly("mlx5_1 PHB", "mlx5_1 SYS", "mlx5_1 PIX");
    assertThat(host.assumptions()).anyMatch(note -> note.contains("only the first"));
    assertThat(host.assumptions()).anyMatch(note -> note.contains("Each NUMA node was taken"));
    assertThatThrownBy(
            () -> parse("<system><cpu numaid='0'><pci busid='0000:00:16.0'/></cpu></system>"))
        .hasMessageContaining("NCCL_TOPO_DUMP_FILE");
  }

  @Test
  void windowsCopiesReadTheSame() throws IOException {
    for (String file : FILES) {
      String marked = "\uFEFF" + text(file).replace("\n", "\r\n");
      for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
        assertThat(TopologyFile.parse(SavedText.of("saved", marked.getBytes(charset))))
            .as(file + " in " + charset)
            .isEqualTo(parse(text(file)));
      }
    }
  }

  @Test
  void aMachineBeyondAnyRealOneIsRefused() {
    assertThatThrownBy(() ->
            parse("<system><cpu>" + "<pci class='0x0302'/>".repeat(20_000) + "</cpu></system>"))
        .hasMessageContaining("over 512 GPUs or NICs");
    assertThatThrownBy(() -> parse(text("numa-list.txt").replace("36-71", "36-65535")))
        .hasMessageContaining("line 3: 65535 is listed");
  }

  @Property(seed = "1", tries = 400)
  void aWordAstrayGivesAPlacementOrNamesItsLine(@ForAll Random random) throws IOException {
    String whole = text(FILES.get(random.nextInt(FILES.size())));
    List<MatchResult> words = Pattern.compile("[\\w,-]+").matcher(whole).results().toList();
    MatchResult word = words.get(random.nextInt(words.size()));
    String damaged =
        whole.substring(0, word.start())
            + STRAY_WORDS.get(random.nextInt(STRAY_WORDS.size()))
            + whole.substring(word.end());
    try {
      assertThat(
              placed(parse(damaged), new Affinity(AffinityMode.AUTO, random.nextBoolean(), true)))
          .isNotEmpty();
    } catch (BadInput refused) {
      assertThat(refused).as(damaged).hasMessageStartingWith("saved: line ");
    }
  }
}
