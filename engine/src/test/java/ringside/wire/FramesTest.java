package ringside.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import ringside.fault.CannotRun;

class FramesTest {
  private static final Message LONG = new Message.Failed(0, "a", "0123456789".repeat(500));

  private static List<Message> read(List<String> lines) {
    Frames frames = new Frames();
    return lines.stream().flatMap(line -> frames.accept(line).stream()).toList();
  }

  @Property(seed = "3", tries = 50)
  void messagesSurviveALaunchersPrefixAndCarriageReturn(
      @ForAll @StringLength(max = 5_000) String text) {
    Message message = new Message.Failed(7, "node", text);

    List<String> lines =
        Frames.lines(7, message).stream().map(line -> "[1,7]<stdout>:" + line + "\r").toList();

    assertThat(lines).allMatch(Frames::isFrame).allMatch(line -> line.length() < 1_000);
    assertThat(read(lines)).containsExactly(message);
  }

  @Test
  void twoRanksMayWriteAtOnce() {
    Message other = new Message.Failed(1, "b", "short");
    List<String> lines = new ArrayList<>(Frames.lines(0, LONG));
    lines.addAll(2, Frames.lines(1, other));

    assertThat(read(lines)).containsExactly(other, LONG);
  }

  @Property(seed = "4", tries = 50)
  void aChangedCharacterIsNeverReadAsData(@ForAll @IntRange(min = 14, max = 900) int at) {
    List<String> lines = new ArrayList<>(Frames.lines(0, LONG));
    StringBuilder line = new StringBuilder(lines.get(1));
    line.setCharAt(at, line.charAt(at) == 'A' ? 'B' : 'A');
    lines.set(1, line.toString());

    assertThatThrownBy(() -> read(lines))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("garbled");
  }
}
