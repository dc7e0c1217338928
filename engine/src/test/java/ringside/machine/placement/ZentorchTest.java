package ringside.machine.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZentorchTest {
  @Test
  void jemallocIsAddedToWhatIsPreloaded(@TempDir Path folder) throws IOException {
    Path library = Files.createFile(folder.resolve("libjemalloc.so.2"));
    var environment = Map.of("LD_PRELOAD", "libother.so", "LD_LIBRARY_PATH", folder.toString());
    Zentorch profile = Zentorch.here(environment, List.of());
    assertThat(profile.commonVariables()).containsEntry("LD_PRELOAD", "libother.so:" + library);
    assertThat(profile.warning(Map.of())).isEmpty();
  }

  @Test
  void aMissingJemallocIsAWarning() {
    Zentorch profile = Zentorch.here(Map.of(), List.of());
    assertThat(profile.commonVariables()).doesNotContainKey("LD_PRELOAD");
    assertThat(profile.warning(Map.of())).get().asString().contains("no jemalloc");
    assertThat(profile.warning(Map.of("LD_PRELOAD", "/mine.so"))).isEmpty();
  }
}
