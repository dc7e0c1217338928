package ringside.reports.render.page;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import ringside.reports.text.Phrases;

/** Fills the templates that the build compiled from {@code src/main/jte}, which escape all text. */
final class Templates {
  private static final TemplateEngine ENGINE =
      TemplateEngine.createPrecompiled(
          null, ContentType.Html, Templates.class.getClassLoader(), "ringside.reports.templates");

  private Templates() {}

  static String render(String template, Object model) {
    StringOutput output = new StringOutput();
    ENGINE.render(template, model, output);
    return Phrases.printable(output.toString()).strip() + "\n";
  }
}
