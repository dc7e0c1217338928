package ringside.cli.commands;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import ringside.fault.BadInput;
import ringside.reports.analysis.compare.SlowdownTest;

/** The least change that a comparison counts. */
final class Tolerance {
  private static final Pattern TEXT =
      Pattern.compile("(\\d{1,4}(?:\\.\\d{1,9})?|\\.\\d{1,9}) *(%?)");

  @Option(
      names = "--tolerance",
      paramLabel = "PERCENT",
      description = "The least slowdown that counts, such as 10%% (default: 5%%).")
  private @Nullable String text;

  boolean isGiven() {
    return text != null;
  }

  /** As a share. Without a percent sign, a number below 1 is one already. */
  double share() {
    if (text == null) {
      return SlowdownTest.DEFAULT_TOLERANCE;
    }
    Matcher parts = TEXT.matcher(text.strip());
    if (!parts.matches()) {
      throw new BadInput("--tolerance takes a percentage such as 10%, not '" + text + "'");
    }
    double number = Double.parseDouble(parts.group(1));
    return number < 1 && parts.group(2).isEmpty() ? number : number / 100;
  }
}
