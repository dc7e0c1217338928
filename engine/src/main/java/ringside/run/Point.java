package ringside.run;

import java.util.Optional;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.plan.Words;

/**
 * One size of one series: the key by which plans, samples and rechecks find each other. Its groups
 * run at once, so they share it. In a stored run its settings hold no secrets.
 */
public record Point(String experiment, Settings settings, long sizeBytes) {
  /** Such as {@code all_reduce of 1 KiB float32}. */
  public String text() {
    Optional<String> step = settings.find(Words.STEP);
    if (step.isPresent()) {
      return "step " + step.get();
    }
    String op = Names.of(settings.get(Words.OP));
    return settings
        .find(Words.DTYPE)
        .map(dtype -> op + " of " + Bytes.text(sizeBytes) + " " + Names.of(dtype))
        .orElse(op);
  }
}
