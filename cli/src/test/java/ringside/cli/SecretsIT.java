package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No file of a run holds a secret, and the run can still be resumed and compared. */
class SecretsIT {
  private static final String SCRIPT =
      """
      include 'site.groovy'
      def token = param('token', 'none')
      experiment("nightly-$token") {
          description "for $token and $password"
          ranks 2; sizes 8.B; trials 5; warmups 0
          env SSHPASS: 'PLANTEDssh', NCCL_TAG: "id=$token", MODE: [param('mode', 'x'), 'PLANTED=2']
          launcherArgs '-x', 'OTHER=PLANTEDother'
      }
      """;

  @TempDir Path directory;

  private Runner.Result runScript(String mode, String... options) {
    List<String> arguments =
        List.of("secrets.groovy", "-P", "token=PLANTEDparam", "-P", "mode=" + mode);
    return new Runner(directory)
        .command(Stream.concat(arguments.stream(), Stream.of(options)).toArray(String[]::new));
  }

  private void assertNoSecretIn(String run) throws IOException {
    try (Stream<Path> files = Files.walk(directory.resolve(run))) {
      assertThat(files.filter(Files::isRegularFile))
          .contains(directory.resolve(run).resolve("site.groovy"))
          .allSatisfy(file -> assertThat(file).content().doesNotContain("PLANTED"));
    }
  }

  @Test
  void aRedactedRunResumesAndCompares() throws IOException {
    Files.writeString(directory.resolve("secrets.groovy"), SCRIPT);
    Files.writeString(directory.resolve("site.groovy"), "password = /PLANTEDinclude/");

    runScript("PLANTED=1", "--out", "first", "--label", "by PLANTEDparam").expectExit(0);
    assertNoSecretIn("first");

    Files.delete(directory.resolve("first/samples/launch-00002.jsonl"));
    assertThat(runScript("PLANTED=3", "--resume", "first").expectExit(2).err())
        .contains("has changed in env.MODE");
    runScript("PLANTED=1", "--resume", "first").expectExit(0);
    assertNoSecretIn("first");
    assertThat(Files.readAllLines(directory.resolve("first/results.csv"))).hasSize(3);

    runScript("PLANTED=1", "--out", "second", "--baseline", "first", "--tolerance", "9999%")
        .expectExit(0);
    assertNoSecretIn("second");
  }
}
