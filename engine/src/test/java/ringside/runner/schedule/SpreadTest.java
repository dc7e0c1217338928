package ringside.runner.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.machine.survey.HostSurvey;
import ringside.plan.AffinityMode;
import ringside.plan.Bytes;
import ringside.plan.Experiment;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.plan.Sizes;
import ringside.plan.Words;

class SpreadTest {
  private static final TestSite THREE =
      new TestSite(
          Stream.of("a", "b", "c").map(name -> TestSite.host(name, 8, 64 * Bytes.GIB)).toList());

  private static Map<String, String> columns(String words) {
    Map<String, String> columns = new LinkedHashMap<>();
    Stream.of(words.split(" "))
        .filter(word -> word.contains("="))
        .forEach(word -> columns.put(word.split("=", 2)[0], word.split("=", 2)[1]));
    return columns;
  }

  private static String layout(String words, int gpus) {
    return String.join(
        "", THREE.layout(new Settings(columns(words)), Duration.ZERO, _ -> gpus).hostOfRank());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "- | 0 | abc",
        "- | 2 | aabbcc",
        "host_list=a | 0 | aa",
        "host_list=c:1,a:3 | 0 | caaa",
        "host_list=c:1,a:3 | 2 | caa",
        "nodes=1 | 0 | a",
        "nodes=2 | 4 | aaaabbbb",
        "ranks=2 | 0 | ab",
        "ranks=5 | 0 | aabbc",
        "ranks=5 | 4 | aaaab",
        "ranks=3 host_list=a:2,b:2,c:2 | 0 | aab",
        "ranks=4 nodes=2 | 0 | aabb",
        "ranks=4 ranks_per_host=2 | 4 | aabb",
        "nodes=2 ranks_per_host=3 | 0 | aaabbb",
        "ranks_per_host=1 | 4 | abc"
      })
  void ranksCountUpHostByHost(String words, int gpus, String hostOfRank) {
    assertThat(layout(words, gpus)).isEqualTo(hostOfRank);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ranks=5 host_list=a:2,b:2 | 5 ranks need as many slots, but the hosts have 4",
        "ranks_per_host=2 host_list=a:2,b:1 | but b has 1",
        "nodes=4 | needs 4 hosts, but there are 3",
        "ranks=5 nodes=2 | nodes 2 does not divide 5 ranks",
        "ranks=4 nodes=2 ranks_per_host=3 | give only two",
        "host_list=a,a.example | hosts a and a.example are both a"
      })
  void whatCannotFitIsRefused(String words, String message) {
    assertThatThrownBy(() -> layout(words, 0))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  private static PlannedLaunch launch(String words, long size, HostSurvey... hosts) {
    Map<String, List<String>> axes = new LinkedHashMap<>();
    columns(words).forEach((column, value) -> axes.put(column, List.of(value)));
    Experiment experiment = new Experiment("test", axes, new Sizes(List.of(Sizes.Ladder.of(size))));
    return Scheduler.schedule(new Plan("test", List.of(experiment), List.of()), new TestSite(hosts))
        .launches()
        .getFirst();
  }

  @Test
  void eachHostIsPlacedByItsOwnCores() {
    PlannedLaunch launch =
        launch(
            "ranks_per_host=2 groups=across_hosts",
            8,
            TestSite.host("big", 8, Bytes.GIB),
            TestSite.host("small", 2, Bytes.GIB));

    assertThat(launch.assignments())
        .map(one -> one.cpus().toString())
        .containsExactly("0-3", "4-7", "0", "1");
    assertThat(launch.crowded()).isFalse();
    assertThat(launch.job().tasks().getFirst().groups())
        .containsExactly(List.of(0, 2), List.of(1, 3));
  }

  @Test
  void oneCrowdedHostChangesTheModeOfAll() {
    PlannedLaunch launch =
        launch(
            "ranks_per_host=2",
            8,
            TestSite.host("big", 8, Bytes.GIB),
            TestSite.host("small", 1, Bytes.GIB));

    assertThat(launch.job().settings().get(Words.AFFINITY)).isEqualTo(AffinityMode.SOCKET);
    assertThat(launch.assignments())
        .map(one -> one.cpus().toString())
        .containsExactly("0-7", "0-7", "0", "0");
    assertThat(launch.crowded()).isTrue();
  }

  @Test
  void theHostThatIsShortOfMemoryIsNamed() {
    HostSurvey roomy = TestSite.host("roomy", 8, 64 * Bytes.GIB);

    assertThatThrownBy(() -> launch("", Bytes.GIB, roomy, TestSite.host("full", 8, Bytes.GIB)))
        .hasMessageContaining("but full has 1 GiB free");
  }
}
