package ringside.runner.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import ringside.plan.HostList;
import ringside.plan.LauncherKind;
import ringside.plan.Settings;
import ringside.plan.Words;

class LauncherLinesTest {
  private static final Program PROGRAM = new Program(Map.of("MY_TOKEN", "hush"), List.of("rank"));
  private static final OpenMpi MPI =
      new OpenMpi(Path.of("mpirun"), "4.1.4", Path.of("libmpi.so.40"), Optional.empty());

  private static Map<String, String> job(String nodes, String tasks) {
    return Map.of(
        "SLURM_JOB_ID",
        "7",
        "SLURM_NTASKS",
        "9",
        "SLURM_JOB_NODELIST",
        nodes,
        "SLURM_TASKS_PER_NODE",
        tasks);
  }

  private static Route route(Map<String, String> environment, LauncherKind kind, String arguments) {
    Settings settings = Settings.NONE.with(Words.LAUNCHER_ARGS.column(), arguments);
    return new Route(new HostPool(environment, "n1"), kind, settings, () -> MPI);
  }

  private static String line(Map<String, String> environment, LauncherKind kind, String hosts) {
    return String.join(
        " ", route(environment, kind, "").forRanks(HostList.parse(hosts), PROGRAM).arguments());
  }

  @Test
  void aThousandRanksTakeACountForEachHost() {
    assertThat(line(Map.of(), LauncherKind.MPIRUN, "n[1-128]:8"))
        .contains("-n 1024 --host n1:8,n2:8,")
        .hasSizeLessThan(1_100);
    assertThat(line(job("n[1-128]", "1(x128)"), LauncherKind.SRUN, "n[1-128]:8"))
        .contains("--mpi=pmix --ntasks=1024", "--nodes=128 --ntasks-per-node=8")
        .hasSizeLessThan(1_100);
  }

  @Test
  void anOrderThatTheLauncherWouldNotChooseIsSpelledOut() {
    assertThat(line(Map.of(), LauncherKind.MPIRUN, "n2:2 n1:1"))
        .contains("--host n2,n2,n1 --map-by seq");
    assertThat(line(job("n[1-3]", "2(x3)"), LauncherKind.SRUN, "n3:1 n2:1"))
        .contains("--distribution=arbitrary --nodelist=n3,n2");
  }

  @Test
  void noLineShowsASecret() {
    for (LauncherKind kind : List.of(LauncherKind.MPIRUN, LauncherKind.SRUN)) {
      LauncherCommand command =
          route(job("n1", "2"), kind, "").forRanks(HostList.parse("n1:2"), PROGRAM);

      assertThat(command.arguments()).noneMatch(word -> word.contains("hush"));
      assertThat(command.changes()).containsEntry("MY_TOKEN", "hush");
    }
  }

  @Test
  void aSurveyKeepsTheArgumentsThatReachHostsButNotThoseThatBind() {
    Route route =
        route(Map.of(), LauncherKind.MPIRUN, "--map-by ppr:4:node --mca a b --bind-to core");

    assertThat(String.join(" ", route.forOneOnEach(HostList.parse("n2:8"), PROGRAM).arguments()))
        .contains("-n 1 --host n2:1 --bind-to none --mca a b -x");
  }

  @Test
  void tuningVariablesTravelOnlyWhereSshWouldDropThem() {
    Route route =
        route(
            Map.of("NCCL_ALGO", "Tree", "HOME", "/h", "CUDA_VISIBLE_DEVICES", "GPU-1f"),
            LauncherKind.MPIRUN,
            "");

    assertThat(route.inherited(HostList.parse("n1 n2"))).isEqualTo(Map.of("NCCL_ALGO", "Tree"));
    assertThat(route.inherited(HostList.parse("n1"))).isEmpty();
  }

  @Test
  void aJobsTasksAreSlotsUnlessItHasOneForEachNode() {
    assertThat(HostList.text(new HostPool(job("n[1-3]", "4(x2),1"), "n1").hosts(Settings.NONE)))
        .isEqualTo("n1:4 n2:4 n3:1");
    assertThat(HostList.text(new HostPool(job("n[1-2]", "1(x2)"), "n1").hosts(Settings.NONE)))
        .isEqualTo("n1 n2");
  }

  @Test
  void whatSlurmHasNotGivenIsRefused() {
    Settings other = Settings.NONE.with(Words.HOSTS, HostList.parse("n9"));
    Settings srun = Settings.NONE.with(Words.LAUNCHER, LauncherKind.SRUN);

    assertThatThrownBy(() -> new HostPool(job("n[1-2]", "2(x2)"), "n1").hosts(other))
        .hasMessageContaining("n9 is not in this Slurm allocation");
    assertThatThrownBy(() -> new HostPool(Map.of(), "n1").launcher(srun))
        .hasMessageContaining("needs a Slurm allocation");
  }

  @Test
  void theJobsOwnOptionsDoNotReachOurSteps() {
    for (LauncherKind kind : List.of(LauncherKind.MPIRUN, LauncherKind.SRUN)) {
      assertThat(
              route(job("n[1-2]", "1(x2)"), kind, "")
                  .forRanks(HostList.parse("n2:1"), PROGRAM)
                  .changes())
          .containsEntry("SLURM_EXPORT_ENV", "ALL")
          .containsEntry("SLURM_GPUS", Words.UNSET)
          .containsEntry("SLURM_NTASKS_PER_GPU", Words.UNSET);
    }
  }

  @Test
  void onlyNamesWithADomainKeepIt() {
    Route route = route(Map.of(), LauncherKind.MPIRUN, "");
    String keep = "PRTE_MCA_prte_keep_fqdn_hostnames";

    assertThat(route.forRanks(HostList.parse("w-0.job.svc:1"), PROGRAM).defaults())
        .containsKey(keep);
    assertThat(route.forRanks(HostList.parse("n2:1 10.0.0.1:1"), PROGRAM).defaults())
        .doesNotContainKey(keep);
  }

  @Test
  void aHeterogeneousJobIsWarnedOf() {
    Map<String, String> job = new HashMap<>(job("n1", "1"));
    assertThat(new HostPool(job, "n1").warnings(Settings.NONE)).isEmpty();

    job.put("SLURM_JOB_NODELIST_HET_GROUP_1", "n2");
    assertThat(new HostPool(job, "n1").warnings(Settings.NONE))
        .singleElement()
        .asString()
        .contains("heterogeneous");
  }

  @Test
  void aContainersImageGetsTheWholeTimeoutToBeImported() {
    Duration timeout = Duration.ofMinutes(5);

    assertThat(new Reachability(route(Map.of(), LauncherKind.SRUN, ""), timeout).patience())
        .hasSeconds(10);
    assertThat(
            new Reachability(route(Map.of(), LauncherKind.SRUN, "--container-image=x"), timeout)
                .patience())
        .isEqualTo(timeout);
  }
}
