package ringside.fault;

import java.io.Serializable;

/**
 * A reason to trust a run less, shown by the console and by both reports.
 *
 * @param message what was seen, as a sentence
 * @param fix what to do about it, as a sentence
 */
public record Warning(String message, String fix) implements Serializable {
  public String text() {
    return message + " " + fix;
  }
}
