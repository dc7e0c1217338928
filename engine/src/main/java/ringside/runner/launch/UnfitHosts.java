package ringside.runner.launch;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import ringside.fault.CannotRun;
import ringside.run.Sickness;

/** Some hosts cannot run ranks, and it is known which. */
public final class UnfitHosts extends CannotRun {
  private static final long serialVersionUID = 1;

  private final LinkedHashMap<String, Sickness> byAddress;

  UnfitHosts(String message, Map<String, Sickness> byAddress) {
    super(message);
    this.byAddress = new LinkedHashMap<>(byAddress);
  }

  public Map<String, Sickness> byAddress() {
    return Collections.unmodifiableMap(byAddress);
  }
}
