package ringside.run;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What became of a point's data check. */
public enum Check {
  @JsonProperty("ok")
  OK,
  @JsonProperty("wrong")
  WRONG,
  @JsonProperty("off")
  OFF,
  /** The point did not run, so it has no samples. */
  @JsonProperty("unsupported")
  UNSUPPORTED
}
