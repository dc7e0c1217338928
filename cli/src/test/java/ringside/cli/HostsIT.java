package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo.Status;

/** Real mpirun over TCP, between hosts that are network namespaces. */
class HostsIT {
  static final String QUICK = "device host; sizes 1.KiB; warmups 0; trials 3\n";

  @TempDir Path folder;

  static List<String> hostOfRank(Runner.Result run) {
    assertThat(run.expectExit(0).measurements()).isNotEmpty().allMatch(m -> m.check() == Check.OK);
    return run.stored().info().launches().getFirst().ranks().stream().map(RankInfo::host).toList();
  }

  @Test
  void ranksGoWhereTheScriptSaysAndTheirVariablesArriveUnchanged() throws IOException {
    String awkward = "a b;'c' \"d\" $HOME `e` \\ *";
    try (TestCluster cluster = new TestCluster(folder, 3)) {
      Runner.Result run =
          cluster
              .runner(folder)
              .env("NCCL_FROM_SHELL", awkward)
              .env("OMPI_MCA_btl_tcp_links", "1")
              .env("CUDA_LAUNCH_BLOCKING", "1")
              .env("SHARP_COLL_ENABLE_SAT", "1")
              .env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")
              .experiment(
                  QUICK
                      + """
                      hosts 'node-c:2', 'node-a:1', 'node-b:1'
                      groups per_host
                      env NCCL_FROM_SCRIPT: System.getenv('NCCL_FROM_SHELL'), NCCL_TOKEN: 'hush-hush'
                      """);

      assertThat(hostOfRank(run)).containsExactly("node-c", "node-c", "node-a", "node-b");
      LaunchInfo launch = run.stored().info().launches().getFirst();
      assertThat(launch.variables())
          .containsEntry("NCCL_FROM_SHELL", awkward)
          .containsEntry("NCCL_FROM_SCRIPT", awkward)
          .containsEntry("OMPI_MCA_btl_tcp_links", "1")
          .containsEntry("CUDA_LAUNCH_BLOCKING", "1")
          .containsEntry("SHARP_COLL_ENABLE_SAT", "1")
          .containsEntry("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")
          .doesNotContainKey("PATH")
          .containsKey("NCCL_TOKEN");
      assertThat(Files.readString(run.runFolder().resolve("run.json"))).doesNotContain("hush-hush");
      assertThat(run.measurements()).hasSize(3);
      assertNothingLeft(cluster, "node-a", "node-b", "node-c");
    }
  }

  // Random sizes keep the job over a pipe's 64 KiB, even when it is compressed.
  @Test
  void aLargeJobReachesARemoteRankZeroUnderOpenMpi5() {
    try (TestCluster cluster = new TestCluster(folder, 2)) {
      Runner.Started started =
          OpenMpi5.first(cluster.runner(folder))
              .startExperiment(
                  """
                  device host; hosts 'node-b'; ranks 1; warmups 0; trials 1; timeout 10.s
                  dtypes int8, uint8
                  sizes new Random(1).ints(8000, 1, 1 << 24).toArray().collect { it.B }
                  """);
      Leftovers.await(
          Duration.ofMinutes(2),
          () -> !started.process().isAlive() || Leftovers.text(started.out()).contains(" KiB"));
      started.process().destroy();

      assertThat(started.await().expectExit(143).measurements())
          .isNotEmpty()
          .allMatch(point -> point.check() == Check.OK);
    }
  }

  @Test
  void hostsThatCannotRunRanksAreNamedBeforeAnyTiming() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 4)) {
      String script = QUICK + "hostfile '" + cluster.hostfile() + "'";
      String otherJar = Files.writeString(folder.resolve("other.jar"), "old").toString();
      cluster.command("on", "node-b", "mount", "-t", "tmpfs", "none", Runner.JAVA.getParent() + "");
      cluster.command("on", "node-c", "mount", "--bind", otherJar, Runner.JAR.toString());
      cluster.command("on", "node-d", "mount", "-t", "tmpfs", "none", Runner.ROOT.toString());

      Runner.Result unfit = cluster.runner(folder).experiment(script).expectExit(3);
      assertThat(unfit.err())
          .contains("on node-b: no " + Runner.JAVA)
          .containsPattern("on node-c: another version of \\S+runner.jar")
          .containsPattern("on node-d: no \\S+runner.jar");
      assertThat(unfit.runFolder()).doesNotExist();

      cluster.command("unplug", "node-c");
      assertThat(cluster.runner(folder).experiment(script).expectExit(3).err())
          .contains("cannot start a process on node-c (", "No route to host")
          .doesNotContain("node-b", "node-d");
    }
  }

  @Test
  void aHostThatDiesIsNamedAndTheOthersAreLeftClean() {
    try (TestCluster cluster = new TestCluster(folder, 3)) {
      Runner.Started started =
          cluster
              .runner(folder)
              .startExperiment(
                  "device host; hosts 'node-a', 'node-b', 'node-c'; warmups 0; trials 20\n"
                      + "sizes 1.KiB..8.MiB, step: 1.KiB");
      Leftovers.await(Duration.ofMinutes(2), () -> Leftovers.text(started.out()).contains("3 KiB"));

      cluster.command("crash", "node-c");

      Runner.Result run = started.await().expectExit(3);
      assertThat(run.err()).contains("lost host node-c in all_reduce");
      assertThat(run.stored().info().status()).isEqualTo(Status.PARTIAL);
      assertThat(run.measurements()).hasSizeGreaterThanOrEqualTo(2);
      assertNothingLeft(cluster, "node-a", "node-b");
    }
  }

  static void assertNothingLeft(TestCluster cluster, String... hosts) {
    for (String host : hosts) {
      Leftovers.await(Duration.ofSeconds(10), () -> cluster.command("pids", host).isEmpty());
      assertThat(cluster.command("pids", host)).as("processes on " + host).isEmpty();
      assertThat(cluster.command("on", host, "ls", "/dev/shm")).as("files on " + host).isEmpty();
    }
  }
}
