package ringside.cli.commands;

import java.util.Locale;

/**
 * One line of {@code doctor}.
 *
 * @param text what was found; for anything but {@code OK} it ends with the fix
 */
record Diagnosis(Grade verdict, String subject, String text) {
  enum Grade {
    OK,
    /** Runs are possible, but not every kind, or not with times to trust. */
    LIMITED,
    /** Nothing could run. */
    FAILED
  }

  static Diagnosis ok(String subject, String found) {
    return new Diagnosis(Grade.OK, subject, found);
  }

  static Diagnosis limited(String subject, String lackAndFix) {
    return new Diagnosis(Grade.LIMITED, subject, lackAndFix);
  }

  static Diagnosis failed(String subject, String lackAndFix) {
    return new Diagnosis(Grade.FAILED, subject, lackAndFix);
  }

  String line() {
    String label =
        String.format(Locale.ROOT, "%-8s %-18s ", verdict.name().toLowerCase(Locale.ROOT), subject);
    return label + text.replace("\n", "\n" + " ".repeat(label.length()));
  }
}
