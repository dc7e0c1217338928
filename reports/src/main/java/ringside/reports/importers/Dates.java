package ringside.reports.importers;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;

/** The times of day that tools print, which name no zone. */
final class Dates {
  private static final DateTimeFormatter FORMS =
      DateTimeFormatter.ofPattern("[uuuu-MM-dd HH:mm:ss][EEE MMM d HH:mm:ss uuuu]", Locale.US);

  private Dates() {}

  static Optional<LocalDateTime> parse(String text) {
    try {
      return Optional.of(LocalDateTime.parse(text.strip().replaceAll("\\s+", " "), FORMS));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
