package ringside.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Settings;

/** Secrets under names that no list has, and in every form of Groovy string. */
class RedactionTest {
  @TempDir Path directory;

  private static List<RunInfo.PlannedExperiment> createPlan(String column, String... values) {
    List<Series> series =
        Stream.of(values)
            .map(value -> new Series(Settings.NONE.with(column, value), List.of(8L), List.of()))
            .toList();
    return List.of(new RunInfo.PlannedExperiment("x", Settings.NONE, series));
  }

  private static String redactValue(String column, String value) {
    return Secrets.of(createPlan(column, value)).hide(column, value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env.SSHPASS      | planted
          env.DB_PASS1     | planted
          env.LICENSEKEY   | planted
          env.GITHUBTOKEN2 | planted
          env.FOO          | planted123
          env.FOO          | planted with spaces
          env.FOO          | plantedplantedplanted
          env.FOO          | planted!
          env.FOO          | /planted4Fh7Kq2Lm9Xz1Bv6Nc3/x
          env.NCCL_NOTIFY  | https://example.org/ping/planted8f3a1c9e
          launcher_args    | -x FOO=planted123
          launcher_args    | --export=ALL,A=1,FOO=planted,123,B=2
          label.env.FOO    | curl -u ci:planted
          """)
  void sensitiveValuesAreNotStored(String column, String value) {
    assertThat(redactValue(column, value)).contains("(hidden").doesNotContain("planted");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env.FOO                   | 17179869184
          env.FOO                   | -0.25
          env.FOO                   | 0,1,2,3
          env.FOO                   | 1024MiB
          env.FOO                   | round_robin
          env.FOO                   | mlx5_0
          env.FOO                   | /opt/app-1.2/lib:./lib
          env.UCX_IB_PKEY           | 0x7fff
          env.UCX_NET_DEVICES       | mlx5_0:1,mlx5_1:1
          env.NCCL_IB_BYPASS        | some_mode
          env.OMPI_MCA_btl          | ^openib,uct
          launcher_args             | --container-image=nvcr.io/nvidia/pytorch:24.01-py3
          description               | https://github.com/NVIDIA/nccl-tests/blob/master/doc/PERFORMANCE.md
          description               | at 3f786850e387550fdab836ed7e6dc881de23001b
          """)
  void numbersShortWordsPathsAndLibrarySettingsAreStored(String column, String value) {
    assertThat(redactValue(column, value)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "def password = '''planted'''",
        "def password = \"\"\"one\nplanted \"two\" \"\"\"",
        "def routing_key = /planted/",
        "def routing_key = $/planted/x/$",
        "def token =\n    'abc' +\n    'planted'",
        "def tokens = ['first', 'planted']",
        "def t = param('token', 'planted')",
        "def t = System.getenv('API_TOKEN') ?: 'planted'",
        "headers['X-Api-Key'] = 'planted'",
        "request.header('Authorization', 'planted')",
        "['curl', '-u', 'ci:planted', url].execute()",
        "['tool', '--password', 'planted'].execute()",
        "// curl -u ci:planted https://example.org/api",
        "/* don't use FOO: 'planted 123' */",
        "'sshpass -p planted ssh a'.execute()",
        "env FOO: param('foo', 'planted 123')",
        "def url = 'https://api.example.org/bot123456:plantedA1b2C3/sendMessage'",
        "def url = /https:\\/\\/ci:planted@example.org/",
        "def x = 'planted4Fh7Kq2Lm9Xz1Bv6Nc3'"
      })
  void scriptLiteralsAreRedacted(String script) {
    assertThat(ScriptSecrets.redact(script)).contains("(hidden)").doesNotContain("planted");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "def token = param('token', 'none'); ops 'all_reduce'",
        "def token = System.getenv('API_TOKEN')\ndescription 'nightly run'",
        "def key = param('key', 'ring')",
        "def rate = tokens / 2; def half = size / 2",
        "env FOO: \"${root}/lib\", NCCL_ALGO: 'Ring,Tree', BAR: 'fast'",
        "def url = \"https://example.org/${project2Name}/sendMessage\""
      })
  void ordinaryScriptsAreStoredUnchanged(String script) {
    assertThat(ScriptSecrets.redact(script)).isEqualTo(script);
  }

  @Test
  void secretsOfScriptAndParametersAreRedactedInLibraryVariables() {
    Plan.Source source = new Plan.Source("x", "def password = 'planted-1'", List.of("planted-2"));
    String value = "a=planted-1,b=planted-2";

    assertThat(
            Secrets.of(createPlan("env.NCCL_X", value), List.of(source)).hide("env.NCCL_X", value))
        .isEqualTo("a=(hidden 2),b=(hidden 1)");
  }

  @Test
  void opaqueValuesKeepTheirIdentityInAnyOrderAndMatchRunsThatStoredThem() {
    Secrets forward = Secrets.of(createPlan("env.FOO", "a=1;b=2", "a=2;b=1"));
    Secrets backward = Secrets.of(createPlan("env.FOO", "a=2;b=1", "a=1;b=2"));
    String stored = forward.hide("env.FOO", "a=1;b=2");

    assertThat(stored)
        .isEqualTo(backward.hide("env.FOO", "a=1;b=2"))
        .isEqualTo(Secrets.redactOpaqueValues("env.FOO", "a=1;b=2"))
        .isEqualTo(Secrets.redactOpaqueValues("env.FOO", stored))
        .isNotEqualTo(forward.hide("env.FOO", "a=2;b=1"));
  }

  @Test
  void checksumCollisionsKeepSeriesApart() {
    String[] values =
        IntStream.range(0, 1000).mapToObj(i -> "seed=" + i * 7919L * i).toArray(String[]::new);
    Secrets secrets = Secrets.of(createPlan("env.FOO", values));

    assertThat(Stream.of(values).map(value -> secrets.hide("env.FOO", value)))
        .doesNotHaveDuplicates()
        .anyMatch(placeholder -> placeholder.endsWith(".2)"));
  }

  @Test
  void resumingDetectsAChangedOpaqueValue() {
    new RunWriter(
        RunFolders.claimExactly(directory), "x", List.of(), createPlan("env.FOO", "a=1;b=2"));
    RunInfo run = StoredRun.open(directory).info();
    String stored = run.plan().getFirst().series().getFirst().settings().variables().get("FOO");

    assertThat(Secrets.of(createPlan("env.FOO", "a=1;b=2"), run).hide("env.FOO", "a=1;b=2"))
        .isEqualTo(stored);
    assertThat(Secrets.of(createPlan("env.FOO", "a=1;b=3"), run).hide("env.FOO", "a=1;b=3"))
        .isNotEqualTo(stored);
  }

  @Provide
  Arbitrary<String> scriptFragments() {
    return Arbitraries.of(
            "'",
            "\"",
            "'''",
            "/",
            "$/",
            "/$",
            "//",
            "/*",
            "*/",
            "\\",
            "\n",
            " ",
            "=",
            ":",
            ",",
            "(",
            ")",
            "[",
            "]",
            "?:",
            "token",
            "'token'",
            "param",
            "FOO",
            "'abc def'",
            "-u")
        .list()
        .ofMaxSize(30)
        .map(fragments -> String.join("", fragments));
  }

  @Property(tries = 500, seed = "7")
  void aSecretIsRedactedWhateverFollowsIt(@ForAll("scriptFragments") String suffix) {
    assertThat(ScriptSecrets.redact("def password = 'planted';\n" + suffix))
        .startsWith("def password = '(hidden)';\n");
  }
}
