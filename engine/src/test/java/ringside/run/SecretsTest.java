package ringside.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.Warning;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Words;

class SecretsTest {
  private static final String TOKEN = "hunter2$'\\\nhunter2";
  private static final String SCRIPT =
      """
      def token = "hunter2\\$'\\\\\\nhunter2"
      // env OLD_TOKEN: 'hunter2-old'
      env API_TOKEN: token, DB_PASSWORD: param('db', 'hunter2-default'), USE_AUTH: true
      env NCCL_ALGO: 'Tree'
      verify true
      """;

  @TempDir Path folder;

  private static List<RunInfo.PlannedExperiment> plan(Settings shared, Settings... all) {
    List<Series> series =
        List.of(all).stream().map(one -> new Series(one, List.of(8L), List.of())).toList();
    return List.of(new RunInfo.PlannedExperiment("x", shared, series));
  }

  @Test
  void noCopyOfASecretIsStored() throws IOException {
    Settings settings =
        Settings.NONE
            .with("env.API_TOKEN", TOKEN)
            .with("env.HEADER", "Bearer " + TOKEN)
            .with("env.USE_AUTH", "true")
            .with("env.REMOTE", "https://hunter2-url@example.org/")
            .with(Words.LAUNCHER_ARGS, List.of("-x", "HF_TOKEN=hunter2's"));
    RunWriter writer =
        new RunWriter(
            RunFolders.claimExactly(folder),
            "x",
            List.of(new Plan.Source("x.groovy", SCRIPT)),
            plan(Settings.NONE.with(Words.DESCRIPTION, "with " + TOKEN), settings));
    writer.record(
        new LaunchInfo(
            1,
            "x",
            settings,
            settings.get(Words.LAUNCHER_ARGS),
            List.of(),
            List.of(),
            List.of(),
            Map.of("NCCL_HEADER", "Bearer " + TOKEN)));
    writer.warn(new Warning("Saw " + TOKEN, "Unset " + TOKEN));
    writer.finish(RunInfo.Status.FAILED, "refused " + TOKEN);

    assertThat(Files.readString(folder.resolve("run.json")))
        .doesNotContain("hunter2")
        .contains(
            "\"env.API_TOKEN\" : \"(hidden 1)\"",
            "\"env.HEADER\" : \"(hidden #",
            "HF_TOKEN=(hidden");
    assertThat(Files.readString(folder.resolve("script.groovy")))
        .doesNotContain("hunter2")
        .contains("param('db', '(hidden)')", "NCCL_ALGO: 'Tree'", "verify true");
  }

  private String stored(String column, String value, String script) throws IOException {
    Settings one = Settings.NONE.with(column, value);
    boolean shared = column.equals("description");
    new RunWriter(
        RunFolders.claimExactly(folder),
        "x",
        List.of(new Plan.Source("x.groovy", script)),
        shared ? plan(one, Settings.NONE) : plan(Settings.NONE, one));
    return Files.readString(folder.resolve("run.json"))
        + Files.readString(folder.resolve("script.groovy"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env.GITLAB_PAT    | hunter2
          env.SIGNING_KEYS  | hunter2
          env.sessionKey    | hunter2
          env.AUTHORIZATION | Basic hunter2
          env.HEADER        | Bearer hunter2hunter2
          env.NOTIFY        | https://hooks.example.org/a/hunter2
          env.STORE         | https://example.org/c?v=1&sig=hunter2&x=2
          env.DATABASE      | Host=h;Pwd=hunter2;Port=1
          env.MIRROR        | ftp://me:a/hunter2@example.org/
          env.CONFIG        | {"password": "hunter2"}
          env.EXTRA         | --verbose --api-key hunter2
          env.HUB           | hf_hunter2ABCDEFGHIJKLMNOP
          launcher_args     | -x A_TOKEN=first,hunter2
          launcher_args     | -x 'A_TOKEN=one, hunter2'
          launcher_args     | --export=ALL,MY_PAT=hunter2,B=1
          launcher_args     | --prtemca a_password hunter2
          launcher_args     | --token hunter2
          description       | from https://me:hunter2@example.org/x
          description       | log in with --password hunter2 first
          description       | the token: hunter2
          """)
  void aSecretIsFoundByItsNameOrItsPlace(String column, String value) throws IOException {
    assertThat(stored(column, value, "word '" + value + "'")).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env.NCCL_ALGO              | allreduce:ring,tree;allgather:PAT
          env.NCCL_PAT_ENABLE        | 1
          env.NCCL_IB_PKEY           | 0x7fff
          env.MAX_TOKENS             | 4096
          env.TOKENIZERS_PARALLELISM | false
          env.HOST_KEYS              | /etc/ssh/known_hosts
          env.LD_LIBRARY_PATH        | /opt/keys/lib:/usr/lib
          env.NCCL_INDEX             | https://example.org:8080/a@b?page=two
          launcher_args              | --mca btl self,tcp -x NCCL_DEBUG=INFO,WARN --bind-to none
          description                | The key result: time per token: lower with --map-by node
          """)
  void ordinaryValuesStayReadable(String column, String value) throws IOException {
    String script = "def key = 'ring'\nword '" + value + "'";
    assertThat(stored(column, value, script)).contains('"' + value + '"', script);
  }

  @Test
  void secretsThatAScriptOnlyMentionsAreCut() throws IOException {
    String script = "def oldPassword = 'hunter2a'\n// export HF_TOKEN=hunter2b\n";
    assertThat(stored("op", "reduce", script))
        .endsWith("def oldPassword = '(hidden)'\n// export HF_TOKEN=(hidden)\n");
  }

  @Test
  void anOlderRunKeepsItsKeysAndItsNumbers() {
    Settings asked = Settings.NONE.with("env.MY_PAT", "hunter2").with("env.TOKEN", "hunter3");
    Settings then = asked.with("env.TOKEN", "(hidden 1)");
    Settings now = then.with("env.MY_PAT", "(hidden 2)");

    assertThat(Secrets.of(plan(Settings.NONE, asked)).hide(asked)).isEqualTo(now);
    for (Settings stored : List.of(then, now)) {
      RunInfo run =
          new RunInfo(
              1,
              RunInfo.Status.PARTIAL,
              "",
              "",
              "",
              null,
              null,
              List.of(),
              plan(Settings.NONE, stored),
              List.of(),
              List.of(),
              null,
              null,
              List.of(),
              false,
              null);
      assertThat(Secrets.of(plan(Settings.NONE, asked), run).hide(asked)).isEqualTo(stored);
    }
    assertThat(Secrets.shownIn("env.MY_PAT", "hunter2")).isEqualTo("(hidden)");
    assertThat(Secrets.shownIn("launcher_args", "-x 'A_TOKEN=(hidden 1),hunter2' -x B=1"))
        .isEqualTo("-x 'A_TOKEN=(hidden 1)' -x B=1");
  }

  @Test
  void seriesThatDifferOnlyInASecretStayApart() {
    Settings one = Settings.NONE.with("launcher_args", "-x TOKEN=first");
    Settings other = Settings.NONE.with("launcher_args", "-x TOKEN=second");
    Secrets secrets = Secrets.of(plan(Settings.NONE, one, other));

    assertThat(secrets.hide(one)).isNotEqualTo(one).isNotEqualTo(secrets.hide(other));
  }
}
