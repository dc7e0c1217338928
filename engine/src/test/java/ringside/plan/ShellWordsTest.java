package ringside.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import ringside.fault.BadInput;

class ShellWordsTest {
  @Provide
  Arbitrary<List<String>> words() {
    return Arbitraries.strings()
        .withChars("a=-,% \t\n'\"\\$*~#")
        .ofMaxLength(6)
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  @Property(seed = "1")
  void splitUndoesJoin(@ForAll("words") List<String> words) {
    assertThat(ShellWords.split(ShellWords.join(words))).isEqualTo(words);
  }

  @Property(seed = "1", tries = 50)
  void aRealShellAgrees(@ForAll("words") List<String> words) throws IOException {
    Process shell =
        new ProcessBuilder("sh", "-c", "printf '%s|' " + ShellWords.join(words)).start();
    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo(String.join("|", words) + "|");
  }

  @Test
  void quotesGroupAndNothingExpands() {
    assertThat(ShellWords.split(" -x  A=\"b c\"'d' '' $HOME "))
        .containsExactly("-x", "A=b cd", "", "$HOME");
    assertThatThrownBy(() -> ShellWords.split("a 'b"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("never closed");
  }

  @Test
  void aBackslashProtectsAsInAShell() {
    assertThat(ShellWords.split("a\\ b \"c\\\"d\\e\" 'f\\' \\'"))
        .containsExactly("a b", "c\"d\\e", "f\\", "'");
  }
}
