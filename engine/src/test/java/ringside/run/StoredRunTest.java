package ringside.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.plan.Plan;

/** Reads format 1 as it is written out here, so that a change to the records cannot hide. */
class StoredRunTest {
  private static final String INFO =
      """
      {"format":1,"status":"partial","ringside":"0.1.0","name":"x","started":"2026-01-01T00:00:00Z",
       "scripts":["script.groovy"],"warnings":[{"message":"m","fix":"f"}],"launches":[],
       "plan":[{"name":"x","settings":{},"series":[{"settings":{},"sizes":[8],"groups":[[0,1]]}]}]}
      """;
  private static final String LINE =
      """
      {"launch":1,"experiment":"x","settings":{"op":"reduce"},"sizeBytes":8,"group":0,\
      "members":[0,1],"check":"ok","notes":["µ"],"batch":1,"nanos":[280.5,290.0],\
      "slowestRanks":[0,1],"ranks":[]}
      """;

  @TempDir Path parent;
  private Path folder;
  private Path samples;

  @BeforeEach
  void writeRun() throws IOException {
    folder = parent.resolve("run");
    samples = Files.createDirectories(folder.resolve("samples")).resolve("launch-00001.jsonl");
    Files.writeString(folder.resolve("run.json"), INFO);
  }

  private List<Measurement> measurements() {
    List<Measurement> all = new ArrayList<>();
    StoredRun.open(folder).forEachMeasurement(all::add);
    return all;
  }

  @Test
  void whatAnEditorOrALaterVersionAddsIsIgnored() throws IOException {
    Files.writeString(
        folder.resolve("run.json"),
        "\uFEFF" + INFO.replace("{", "{\"new\":\"1\",").replace(",}", "}"));
    Files.writeString(
        samples, ("\uFEFF{\"new\":1," + LINE.substring(1) + "\n").replace("\n", "\r\n"));
    Files.writeString(samples.resolveSibling("._launch-00001.jsonl"), "not a record\nnor this\n");
    assertThat(measurements())
        .singleElement()
        .extracting(Measurement::nanos)
        .isEqualTo(new double[] {280.5, 290});
  }

  @Test
  void aLastLineCutAtAnyByteIsLeftOut() throws IOException {
    byte[] whole = (LINE + LINE.strip()).getBytes(UTF_8);
    for (int length = LINE.getBytes(UTF_8).length; length < whole.length; length++) {
      Files.write(samples, Arrays.copyOf(whole, length));
      assertThat(measurements()).hasSize(1);
    }
  }

  @Test
  void aCutLineBeforeTheLastIsDamage() throws IOException {
    Files.writeString(samples, LINE + LINE.substring(0, 40) + "\n" + LINE);
    assertThatThrownBy(this::measurements).hasMessageContaining("launch-00001.jsonl:2 is damaged");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "280.5|-1",
        "280.5|\"NaN\"",
        "280.5|null",
        "\"sizeBytes\":8,|''",
        "\"sizeBytes\":8|\"sizeBytes\":null",
        "\"sizeBytes\":8|\"sizeBytes\":8.5",
        "\"ok\"|\"fine\"",
        "\"reduce\"|null",
        "\"members\":[0,1]|\"members\":[]"
      })
  void aWholeRecordThatMakesNoSenseIsDamageEvenWhenLast(String right, String wrong)
      throws IOException {
    Files.writeString(samples, LINE.replace(right, wrong));
    assertThatThrownBy(this::measurements)
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("launch-00001.jsonl:1 is damaged");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"format\":1|\"format\":2|Use a newer runner.jar",
        "\"format\":1,|''|'format' is missing",
        ",\"fix\":\"f\"|''|'fix' is missing",
        "\"launches\":[]|\"launches\":[null]|'launches' is missing",
        "]}]}|''|run.json is damaged"
      })
  void aBadRunJsonIsExplained(String right, String wrong, String message) throws IOException {
    Files.writeString(folder.resolve("run.json"), INFO.replace(right, wrong));
    assertThatThrownBy(this::measurements)
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void onlyScriptsInsideTheFolderAreRead() throws IOException {
    Files.writeString(parent.resolve("outside.txt"), "mine");
    Files.createSymbolicLink(folder.resolve("link.groovy"), parent.resolve("outside.txt"));
    Files.writeString(folder.resolve("script.groovy"), "ranks 2");
    Files.writeString(
        folder.resolve("run.json"),
        INFO.replace("[\"script", "[\"../outside.txt\",\"link.groovy\",\"\\u0000\",\"script"));
    assertThat(StoredRun.open(folder).sources())
        .containsExactly(new Plan.Source("script.groovy", "ranks 2"));
  }
}
