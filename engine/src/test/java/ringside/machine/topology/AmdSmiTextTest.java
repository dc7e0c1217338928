package ringside.machine.topology;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import ringside.fault.BadInput;

class AmdSmiTextTest {
  private static final String LINKS =
      """
      ACCESS TABLE:
                   0000:c1:00.0 0000:c6:00.0 0001:0e:00.0
      0000:c1:00.0 ENABLED      ENABLED      DISABLED
      0000:c6:00.0 ENABLED      ENABLED      DISABLED
      0001:0e:00.0 DISABLED     DISABLED     ENABLED
      WEIGHT TABLE:
                   0000:c1:00.0 0000:c6:00.0 0001:0e:00.0
      0000:c1:00.0 0            15           40
      0000:c6:00.0 15           0            N/A
      0001:0e:00.0 40           N/A          0

      LINK TYPE TABLE:
                   0000:c1:00.0 0000:c6:00.0 0001:0e:00.0
      0000:c1:00.0 SELF         XGMI         PCIE
      0000:c6:00.0 XGMI         SELF         N/A
      0001:0e:00.0 PCIE         N/A          SELF
      """;
  private static final String BANDWIDTHS =
      """
      NUMA BW TABLE:
                   0000:c1:00.0 0000:c6:00.0 0001:0e:00.0
      0000:c1:00.0 N/A          50000-200000 N/A
      0000:c6:00.0 50000-200000 N/A          N/A
      0001:0e:00.0 N/A          N/A          N/A
      """;
  private static final String WHOLE = LINKS + BANDWIDTHS + "\n\nLegend:\n  SELF = Current GPU\n";

  private static Topology parse(String text, Charset charset) throws IOException {
    return TopologyFile.parse(SavedText.of("saved", text.getBytes(charset))).host();
  }

  @Test
  void gpusAreCountedInOrderAndLinksHaveTheirBandwidth() throws IOException {
    List<Gpu> gpus = parse(WHOLE, UTF_8).gpus();

    assertThat(gpus).extracting(Gpu::index).containsExactly(0, 1, 2);
    assertThat(gpus)
        .extracting(Gpu::pciAddress)
        .containsExactly("0000:c1:00.0", "0000:c6:00.0", "0001:0e:00.0");
    assertThat(gpus.get(1).linkTo(gpus.get(0)))
        .isEqualTo(new Interconnect(Interconnect.Kind.XGMI, 200));
    assertThat(gpus.get(2).links().values())
        .extracting(Interconnect::kind)
        .containsOnly(Interconnect.Kind.NODE);
  }

  @Test
  void withoutBandwidthsTheLinkTypesDecideAndThatIsSaid() throws IOException {
    for (String text : List.of(LINKS, WHOLE.replace("50000-200000", "0-0"))) {
      Topology host = parse(text, UTF_8);

      assertThat(host.gpus().getFirst().links().get(1))
          .isEqualTo(new Interconnect(Interconnect.Kind.XGMI, 50));
      assertThat(host.assumptions()).anyMatch(line -> line.contains("no bandwidths"));
    }
  }

  @Test
  void utf16ReadsWithOrWithoutItsMark() throws IOException {
    for (Charset wide : List.of(UTF_16LE, UTF_16BE)) {
      assertThat(List.of(parse(WHOLE, wide), parse("\uFEFF" + WHOLE, wide)))
          .containsOnly(parse(WHOLE, UTF_8));
    }
  }

  @Test
  void aTableThatIsCutIsRefusedWithItsLine() {
    for (int end = "NUMA BW TABLE:".length(); end < BANDWIDTHS.length() - 1; end++) {
      String cut = LINKS + BANDWIDTHS.substring(0, end);
      assertThatThrownBy(() -> parse(cut, UTF_8), cut)
          .isInstanceOf(BadInput.class)
          .hasMessageMatching("saved: line (1[789]|2[01]): .*");
    }
  }
}
