package ringside.machine.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.fault.BadInput;
import ringside.fault.Warning;

class MissingGpuLinksTest {
  @TempDir Path directory;

  private SavedTopology readTopology(CharSequence text) throws IOException {
    return TopologyFile.read(Files.writeString(directory.resolve("topology.txt"), text));
  }

  private List<String> findMessages(int gpuCount, BiFunction<Integer, Integer, String> cell)
      throws IOException {
    StringBuilder table = new StringBuilder();
    for (int column = 0; column < gpuCount; column++) {
      table.append("\tGPU").append(column);
    }
    table.append("\tCPU Affinity\tNUMA Affinity\n");
    for (int row = 0; row < gpuCount; row++) {
      table.append("GPU").append(row);
      for (int column = 0; column < gpuCount; column++) {
        table.append('\t').append(row == column ? " X " : cell.apply(row, column));
      }
      table.append("\t0-7\t0\n");
    }
    return MissingGpuLinks.findWarnings(readTopology(table).host().gpus()).stream()
        .map(Warning::message)
        .toList();
  }

  @Test
  void aGpuWithoutNvLinkIsNamed() throws IOException {
    assertThat(findMessages(4, (a, b) -> a == 2 || b == 2 ? "NODE" : "NV18"))
        .containsExactly("GPU 2 has no NVLink, while 3 of the 4 GPUs have.");
  }

  @Test
  void aGpuThatLostSomeLinksIsNamed() throws IOException {
    assertThat(findMessages(8, (a, b) -> a == 5 || b == 5 ? "NV16" : "NV18"))
        .containsExactly("GPU 5 has fewer NVLinks than 7 of the 8 GPUs.");
  }

  @Test
  void validBuildsGetNoWarning() throws IOException {
    assertThat(findMessages(8, (_, _) -> "NV18")).isEmpty();
    assertThat(findMessages(8, (_, _) -> "PHB")).isEmpty();
    assertThat(findMessages(8, (a, b) -> a / 2 == b / 2 ? "NV12" : "SYS")).isEmpty();
    assertThat(findMessages(4, (a, b) -> a + b == 1 ? "NV4" : "SYS")).isEmpty();
  }

  @Test
  void oversizedTopologiesNameTheFileAndTheLimit() {
    assertThatThrownBy(() -> readTopology("a\n".repeat(500_001)))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("topology.txt", "500000 lines");
    assertThatThrownBy(() -> readTopology(" GPU0".repeat(1_000_000)))
        .hasMessageContainingAll("topology.txt", "4 MiB");
    assertThatThrownBy(() -> readTopology("<topology>" + "<a/>".repeat(1_000_000) + "</topology>"))
        .hasMessageContainingAll("topology.txt", "1000000 XML elements");
  }
}
