package ringside.machine.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import ringside.fault.CannotRun;
import ringside.machine.topology.Sysfs;
import ringside.plan.AffinityMode;
import ringside.plan.CpuSet;

class ThisProcessTest {
  private final CpuSet allowed = ThisProcess.allowedCpus();

  @AfterEach
  void unpin() {
    ThisProcess.pin(new Assignment(Assignment.NONE, allowed, Assignment.NONE));
  }

  @Test
  void pinsEveryThreadAsProcShows() throws IOException {
    Assignment single =
        Placer.place(
                Sysfs.read(), allowed, 1, List.of(), new Affinity(AffinityMode.SINGLE, false, true))
            .assignments()
            .getFirst();

    ThisProcess.pin(single);

    assertThat(Files.readAllLines(Path.of("/proc/self/status")))
        .contains("Cpus_allowed_list:\t" + single.cpus().first());
    assertThat(ThisProcess.threadMasks())
        .singleElement()
        .satisfies(mask -> assertThat(mask.cpus()).isEqualTo(single.cpus()))
        .satisfies(mask -> assertThat(mask.threads()).contains("VM Thread"));
  }

  @Test
  void readsBackAThreadThatPinsItselfLater() throws InterruptedException {
    ThisProcess.pin(new Assignment(Assignment.NONE, CpuSet.of(allowed.first()), Assignment.NONE));
    CompletableFuture<List<ThreadMask>> masks = new CompletableFuture<>();
    Runnable stray =
        () -> {
          KernelAffinity.setCpus(0, CpuSet.of(allowed.last()));
          masks.complete(ThisProcess.threadMasks());
        };
    Thread.ofPlatform().name("proxy").start(stray).join();

    assertThat(masks.join())
        .filteredOn(mask -> mask.threads().contains("proxy"))
        .extracting(ThreadMask::cpus)
        .containsExactly(CpuSet.of(allowed.last()));
  }

  @Test
  void aCpuThatDoesNotExistIsRefused() {
    Assignment absent = new Assignment(Assignment.NONE, CpuSet.of(60_000), Assignment.NONE);
    assertThatThrownBy(() -> ThisProcess.pin(absent))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("60000");
  }
}
