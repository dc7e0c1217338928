package ringside.reports.render.page;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.reports.text.Phrases;

/** Builds GitHub's markdown from plain text, which stays plain text. */
final class Markdown {
  /**
   * Marks that format, link, mention or start a formula; an underscore unless inside a word; and
   * what would start a list.
   */
  private static final Pattern ACTIVE =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|~&#$@]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])|:(?=[/\\w+-])|(?<=www)\\."
              + "|^[-+=]|(?<=^\\d{1,9})[.)](?= |$)");

  private final StringBuilder text = new StringBuilder();

  void heading(int level, String title) {
    block("#".repeat(level) + " " + escape(title));
  }

  void paragraph(String plain) {
    block(escape(plain));
  }

  /** {@code lead} is bold, and may be empty. */
  void item(int depth, String lead, String plain) {
    String bold = lead.isBlank() ? "" : "**" + escape(lead) + "** ";
    text.append("  ".repeat(depth))
        .append("- ")
        .append((bold + escape(plain)).strip())
        .append('\n');
  }

  void endList() {
    text.append('\n');
  }

  void image(String description, String path) {
    block("![" + escape(description) + "](" + path + ")");
  }

  void code(String language, String source) {
    String fence = "```";
    while (source.contains(fence)) {
      fence += "`";
    }
    block(fence + language + "\n" + Phrases.printable(source).stripTrailing() + "\n" + fence);
  }

  /** {@code summary} is our own text. */
  void folded(String summary, Runnable content) {
    block("<details><summary>" + summary + "</summary>");
    content.run();
    block("</details>");
  }

  void table(Grid grid) {
    List<Grid.Heading> headings = grid.headings();
    row(headings.stream().map(heading -> escape(heading.name())));
    row(headings.stream().map(heading -> heading.figures() ? "--:" : "---"));
    grid.rows().forEach(cells -> row(cells.stream().map(cell -> escape(cell.text()))));
    text.append('\n');
    if (grid.omitted() > 0) {
      paragraph(grid.omission());
    }
  }

  String text() {
    return text.toString().stripTrailing() + "\n";
  }

  private void row(Stream<String> cells) {
    text.append(cells.collect(joining(" | ", "| ", " |\n")));
  }

  private void block(String markdown) {
    text.append(markdown).append("\n\n");
  }

  private static String escape(String plain) {
    return ACTIVE.matcher(Phrases.oneLine(plain)).replaceAll("\\\\$0");
  }
}
