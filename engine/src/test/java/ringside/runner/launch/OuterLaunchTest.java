package ringside.runner.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import ringside.fault.BadInput;
import ringside.machine.placement.Zentorch;
import ringside.machine.survey.GpuViews;
import ringside.machine.survey.HostSurvey;
import ringside.machine.survey.LauncherVariables;
import ringside.machine.topology.Sysfs;
import ringside.plan.CpuSet;
import ringside.plan.HostList;
import ringside.plan.LauncherKind;
import ringside.plan.Profile;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.runner.schedule.Layout;

class OuterLaunchTest {
  @Test
  void aShellOrALoneTaskUnderSlurmIsNoLauncher() {
    assertThat(OuterLaunch.in(Map.of("SLURM_JOB_ID", "7", "SLURM_NTASKS", "8"))).isEmpty();
    assertThat(OuterLaunch.in(Map.of("SLURM_STEP_NUM_TASKS", "1", "PMIX_RANK", "0"))).isEmpty();
    LauncherVariables interactive =
        new LauncherVariables(Map.of("SLURM_STEP_NUM_TASKS", "8", "SLURM_PTY_PORT", "4"));
    assertThat(interactive.underSrun(() -> true)).isFalse();
    assertThat(interactive.underSrun(() -> false)).as("a step started from that shell").isTrue();
    assertThat(OuterLaunch.in(Map.of("SLURM_STEP_NUM_TASKS", "8", "PMIX_RANK", "0")))
        .contains(LauncherKind.SRUN);
  }

  @Test
  void anotherMpisLauncherIsRefused() {
    assertThatThrownBy(() -> OuterLaunch.in(Map.of("PMI_SIZE", "2")))
        .hasMessageContaining("not Open MPI's");
  }

  @Test
  void whatMpirunPutsBeforeAnArgumentIsTakenOff() {
    assertThat(OuterLaunch.asTyped(List.of("/w:--out", "/w:/usr/lib/mpi.jar:x", "/w/a:b"), "/w"))
        .containsExactly("--out", "x", "/w/a:b");
  }

  private static RunningWorld world(String... hostsAndCpus) {
    return new RunningWorld(
        LauncherKind.MPIRUN,
        Stream.of(hostsAndCpus)
            .map(rank ->
                new HostSurvey(
                    rank.substring(0, 1),
                    Sysfs.read(),
                    CpuSet.parse(rank.substring(1)),
                    1,
                    new Zentorch(null),
                    GpuViews.NONE,
                    List.of(),
                    false))
            .toList());
  }

  @Test
  void aHostHasAllTheCpusOfItsRanks() {
    Layout layout = world("a0", "b0-3", "a2").layout(Settings.NONE);

    assertThat(layout.hostOfRank()).containsExactly("a", "b", "a");
    assertThat(layout.survey(0).allowed()).hasToString("0,2");
    assertThat(layout.alreadyBound()).isTrue();
    assertThat(world("a0-3", "a0-3").layout(Settings.NONE).alreadyBound()).isFalse();
  }

  @Test
  void wordsThatRunningRanksCannotFollowAreRefused() {
    RunningWorld world = world("a0", "a1", "b0");
    Map.of(
            Settings.NONE.with(Words.RANKS, 4),
            "ranks is 4, but the launcher has 3",
            Settings.NONE.with(Words.RANKS_PER_HOST, 2),
            "the launcher has 1 and 2",
            Settings.NONE.with(Words.HOSTS, HostList.parse("b,a")),
            "the launcher has a,b",
            Settings.NONE.with(Words.PROFILE, Profile.ZENTORCH),
            "profile cannot change",
            new Settings(Map.of("env.UCX_TLS", "tcp")),
            "env UCX_TLS cannot change")
        .forEach((asked, message) ->
            assertThatThrownBy(() -> world.layout(asked))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message));
  }
}
