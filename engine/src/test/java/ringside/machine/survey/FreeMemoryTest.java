package ringside.machine.survey;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreeMemoryTest {
  @TempDir Path root;

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text + "\n");
  }

  @BeforeEach
  void host() throws IOException {
    write("proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:    8000 kB");
  }

  @Test
  void withoutALimitItIsWhatTheKernelCallsAvailable() throws IOException {
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/memory.max", "max");

    assertThat(FreeMemory.bytes(root)).isEqualTo(8000 * 1024);
  }

  @Test
  void aSlurmJobsLimitHoldsForItsStepsLessTheFileCache() throws IOException {
    write("proc/self/cgroup", "0::/job/step");
    write("sys/fs/cgroup/job/memory.max", "5000");
    write("sys/fs/cgroup/job/memory.current", "3000");
    write("sys/fs/cgroup/job/memory.stat", "anon 2300\ninactive_file 500\nactive_file 200");

    assertThat(FreeMemory.bytes(root)).isEqualTo(2700);
  }

  @Test
  void theOlderCgroupsCountToo() throws IOException {
    write("proc/self/cgroup", "5:cpu,cpuacct:/box\n4:memory:/box");
    write("sys/fs/cgroup/memory/box/memory.limit_in_bytes", "5000");
    write("sys/fs/cgroup/memory/box/memory.usage_in_bytes", "1000");

    assertThat(FreeMemory.bytes(root)).isEqualTo(4000);
  }
}
