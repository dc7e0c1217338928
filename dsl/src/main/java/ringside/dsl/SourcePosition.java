package ringside.dsl;

import java.util.List;
import ringside.fault.BadInput;

/** A character of a script. Lines and columns count from 1, columns in code points. */
record SourcePosition(ScriptFile file, int line, int column) {
  private static final int WIDEST_SIDE = 100;

  /** A fault that already shows its place. */
  static final class Shown extends BadInput {
    private static final long serialVersionUID = 1;

    private Shown(String message) {
      super(message);
    }
  }

  /** The first character of a line that is not blank. */
  static SourcePosition startOf(ScriptFile file, int line) {
    String text = new SourcePosition(file, line, 1).sourceLine();
    return new SourcePosition(file, line, text.length() - text.stripLeading().length() + 1);
  }

  String sourceLine() {
    List<String> lines = file.code().lines().toList();
    return line < 1 || line > lines.size() ? "" : lines.get(line - 1);
  }

  /** The fault under this place's file, line and column, with the line itself and a caret. */
  BadInput show(BadInput fault) {
    int[] characters = sourceLine().codePoints().toArray();
    int caret = Math.clamp(column - 1L, 0, characters.length);
    StringBuilder shown = new StringBuilder();
    StringBuilder indent = new StringBuilder();
    int end = Math.min(characters.length, caret + WIDEST_SIDE);
    for (int at = Math.max(0, caret - WIDEST_SIDE); at < end; at++) {
      boolean tab = characters[at] == '\t';
      shown.appendCodePoint(!tab && Character.isISOControl(characters[at]) ? '?' : characters[at]);
      if (at < caret) {
        indent.append(tab ? '\t' : ' ');
      }
    }
    String hint = fault.suggestion().map(name -> " did you mean " + name + "?").orElse("");
    return new Shown(
        String.join(
            "\n",
            file.path() + ":" + line + ":" + (caret + 1) + ": " + fault.getMessage(),
            shown,
            indent + "^" + hint));
  }
}
