package ringside.coordinator.tuning;

import java.time.Duration;
import java.util.Map;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;

/**
 * One point to measure.
 *
 * @param name tells it from the others of its round, subject and size
 * @param variables for its launch; attempts with the same take turns in one
 * @param settings in place of the series' own
 * @param mayFail whether a crash, a hang or wrong data is its own lot, and not the tuning's end
 */
record Attempt(
    Subject subject,
    long size,
    String name,
    Map<String, String> variables,
    Settings settings,
    boolean mayFail) {
  /** Enough calls to tell a clear loser. */
  private static final Duration BUDGET = Duration.ofMillis(100);

  /** Its data is always checked, and its budget is short unless the script gives one. */
  static Attempt of(Subject subject, long size, String name, Map<String, String> variables) {
    Settings settings = Settings.NONE.with(Words.VERIFY, true);
    return new Attempt(subject, size, name, variables, settings, false)
        .unlessGiven(Words.BUDGET, BUDGET);
  }

  Attempt with(Settings more) {
    return new Attempt(subject, size, name, variables, settings.with(more), mayFail);
  }

  <T> Attempt unlessGiven(Word<T> word, T value) {
    return subject.scriptGives(word) ? this : with(Settings.NONE.with(word, value));
  }

  /** For a point whose time does not matter. */
  Attempt once() {
    return with(
        Settings.NONE.with(Words.WARMUPS, 0).with(Words.TRIALS, 1).with(Words.VERIFY, false));
  }

  Attempt thatMayFail() {
    return new Attempt(subject, size, name, variables, settings, true);
  }
}
