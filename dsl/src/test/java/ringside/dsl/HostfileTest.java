package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;
import ringside.plan.HostList;
import ringside.plan.Words;

class HostfileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a slots=2\nb slots=1\n",
        "\uFEFF# rack 1\r\n\r\na\tslots = 2  # new\r\nb max-slots=1\r\nc slots=0",
        "a:2\rb:1",
        "a\nb\na\n",
        "a 2\nb\u00A0SLOTS=1 max_slots=4\n",
        "a slots=1\nb slots=1\na slots=1\n"
      })
  void everyHabitGivesTheSameHosts(String text) {
    assertThat(HostList.text(Hostfile.parse("hosts", text))).isEqualTo("a:2 b:1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "b slots=two | whole number, not 'two'",
        "b slots=-1 | between 1 and",
        "b slot=2 | 'slot=2' cannot follow a host",
        "b port=2222 slots=4 | launcherArgs '--mca', 'plm_rsh_args', '-p 2222'",
        "b c |  'c' cannot follow a host",
        "b:2 slots=4 | twice",
        "slots=4 | not a host's name"
      })
  void aBadLineIsNamed(String line, String message) {
    assertThatThrownBy(() -> Hostfile.parse("hosts", "a\n" + line))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("hosts:2: ")
        .hasMessageContaining(message);
  }

  @Test
  void aUserMayFollowTheHost() {
    assertThat(HostList.text(Hostfile.parse("hosts", "a username=me slots=2\nb:1 user=you")))
        .isEqualTo("me@a:2 you@b:1");
  }

  @Test
  void filesLieBesideTheScriptAndSeveralAreASweep() throws IOException {
    Files.writeString(folder.resolve("rack1"), "\uFEFFa:2\r\nb:2\r\n", StandardCharsets.UTF_16LE);
    Files.writeString(folder.resolve("rack2"), "c\r\n", StandardCharsets.UTF_16);

    assertThat(hosts("hostfile 'rack1', 'rack2'")).containsExactly("a:2 b:2", "c");
    assertThat(hosts("hosts 'a:2', 'b[1,2]'")).containsExactly("a:2 b1 b2");
  }

  @Test
  void aMissingOrEmptyFileIsRefused() throws IOException {
    Files.writeString(folder.resolve("empty"), "# none yet\n");

    assertThatThrownBy(() -> hosts("hostfile 'gone'")).hasMessageContaining("no hostfile at");
    assertThatThrownBy(() -> hosts("hostfile 'empty'")).hasMessageContaining("names no host");
  }

  private List<String> hosts(String body) {
    return Scripts.load(folder.resolve("s.groovy").toString(), Load.wrap(body), Map.of())
        .experiments()
        .getFirst()
        .values(Words.HOSTS)
        .stream()
        .map(HostList::text)
        .toList();
  }
}
