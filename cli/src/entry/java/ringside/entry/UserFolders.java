package ringside.entry;

import java.io.File;

/** Where the user's own files are, by the XDG convention. */
final class UserFolders {
  private UserFolders() {}

  static File data() {
    return new File(named("XDG_DATA_HOME", ".local/share"), "ringside");
  }

  static File cache() {
    return new File(named("XDG_CACHE_HOME", ".cache"), "ringside");
  }

  /** The folder that a variable names, or else the default below the home folder. */
  static File named(String name, String belowHome) {
    return variable(name).isEmpty() ? new File(home(), belowHome) : new File(variable(name));
  }

  // HOME comes first, as it does in the set-up scripts.
  static File home() {
    return new File(
        variable("HOME").isEmpty() ? System.getProperty("user.home") : variable("HOME"));
  }

  /** Empty where the variable is not set. */
  static String variable(String name) {
    return System.getenv().getOrDefault(name, "");
  }
}
