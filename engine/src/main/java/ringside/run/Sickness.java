package ringside.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;

/** Why a host cannot be measured. {@code reason} is what was seen, as a clause. */
public record Sickness(Symptom symptom, String reason) implements Serializable {
  /** How it shows. */
  public enum Symptom {
    /** No rank starts on it, or stays alive. */
    @JsonProperty("unreachable")
    UNREACHABLE,
    @JsonProperty("hung")
    HUNG,
    @JsonProperty("wrong_data")
    WRONG_DATA
  }
}
