package ringside.runner.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LauncherOutputTest {
  private final List<String> shown = new ArrayList<>();
  private final LauncherOutput output = new LauncherOutput(shown::add);

  private void notice(String line) {
    List.of("-".repeat(74), line, "-".repeat(74)).forEach(output::accept);
  }

  @Test
  void aDaemonThatEndsNamesNoHost() {
    notice("ORTE was unable to reliably start one or more daemons.");

    assertThat(output.daemonEnded()).isTrue();
    assertThat(output.lostHost()).isEmpty();
    assertThat(shown).isEmpty();
  }

  @Test
  void spoiltNoticesAreExplainedOnceAndOtherErrorsPassAsTheyAre() {
    String log = "[a:1] [[2,0],0] ORTE_ERROR_LOG: ";
    String other = log + "Not found in file ../orte/orted/pmix/pmix_server.c at line 7";

    output.accept(log + "Out of resource in file ../orte/util/show_help.c at line 507");
    output.accept(other);
    output.accept(
        log + "Data unpack would read past end of buffer in file util/show_help.c at line 501");

    assertThat(shown).hasSize(2).endsWith(other);
    assertThat(shown.getFirst()).contains("lost one of its own notices", "Run again");
  }

  @Test
  void aDaemonThatFallsSilentNamesItsHost() {
    notice("  Remote daemon: [[4711,0],2] on node node-c");

    assertThat(output.daemonEnded()).isFalse();
    assertThat(output.lostHost()).hasValue("node-c");
  }
}
