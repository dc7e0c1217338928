package ringside.cli.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import ringside.fault.ExitCode;

/** What {@code prove} checked, and what it did not and why. It decides the exit code. */
final class Checklist {
  private final boolean strict;
  private final List<String> lines = new ArrayList<>();
  private int exitCode = ExitCode.OK;

  Checklist(boolean strict) {
    this.strict = strict;
  }

  void checked(String what, String evidence) {
    add("checked", what, evidence, ExitCode.OK);
  }

  void skipped(String what, String why) {
    add("skipped", what, why, strict ? ExitCode.GATE_FAILED : ExitCode.OK);
  }

  /** Skipped because it does not exist, or was not asked for, so {@code --strict} lets it pass. */
  void excluded(String what, String why) {
    add("excluded", what, why, ExitCode.OK);
  }

  void failed(String what, String why, int code) {
    add("FAILED", what, why, code);
  }

  private void add(String label, String what, String detail, int code) {
    String line = String.format(Locale.ROOT, "%-9s %s: %s", label, what, detail);
    lines.add(line.replace("\n", "\n" + " ".repeat(12)));
    exitCode = Math.max(exitCode, code);
  }

  List<String> lines() {
    return lines;
  }

  int exitCode() {
    return exitCode;
  }
}
