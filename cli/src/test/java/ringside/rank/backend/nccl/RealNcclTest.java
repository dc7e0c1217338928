package ringside.rank.backend.nccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import ringside.cli.GpuDoubles;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Environment;
import ringside.machine.ffi.LibrarySearch;
import ringside.plan.Registration;

/** What NVIDIA's own library can show without a GPU. */
class RealNcclTest {
  private static CLibrary library;
  private static Nccl nccl;

  @BeforeAll
  static void load() {
    GpuDoubles.make("all");
    Environment.set("NCCL_SOCKET_IFNAME", "lo");
    NcclLog.reserve();
    library = new LibrarySearch(List.of(GpuDoubles.SDK + "/lib/libnccl.so.2"), List.of("")).open();
    nccl = Nccl.of("NCCL", library);
  }

  @Test
  void itExportsEveryFunctionAndHasItsHeadersVersion() throws IOException {
    Matcher version =
        Pattern.compile("(?s)NCCL_MAJOR (\\d+).*?NCCL_MINOR (\\d+).*?NCCL_PATCH (\\d+)")
            .matcher(Files.readString(GpuDoubles.SDK.resolve("include/nccl.h")));

    assertThat(version.find()).isTrue();
    assertThat(nccl.library().version())
        .isEqualTo(version.group(1) + "." + version.group(2) + "." + version.group(3));
    assertThat(nccl.memory()).isPresent();
    assertThat(RegisteredBuffers.whyLacking(nccl, Registration.SYMMETRIC)).isEmpty();
    assertThat(Nccl.API.functions()).allMatch(library::has);
  }

  @Test
  void withoutADriverJoiningFailsWithTheCauseAndTheFix() {
    assumeTrue(Files.notExists(Path.of("/dev/nvidiactl")));

    assertThatThrownBy(() -> nccl.join(new byte[128], 0, 1))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("driver version is insufficient")
        .hasMessageContaining("Update the GPU's driver");
  }

  @Test
  void itsLogCanBeCaughtAgainAndAgain() {
    Runnable withoutCommunicator = () -> nccl.function(Nccl.ALL_REDUCE).call(0, 0, 0, 0, 0, 0, 0);

    for (int round = 0; round < 2; round++) {
      withoutCommunicator.run();
      assertThat(NcclLog.during(nccl, withoutCommunicator))
          .containsOnlyOnce("comm argument is NULL");
    }
  }
}
