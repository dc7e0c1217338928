package ringside.entry;

import java.io.File;
import java.io.IOException;

/**
 * Under cron's plain C locale, a JVM turns every accent in a path, argument or variable into a
 * question mark, and nothing can change that once it runs. So it starts again, in UTF-8.
 */
final class AsciiLocale {
  private static final String UTF_8 = "C.UTF-8";
  private static final String BASH = "/bin/bash";

  // Only the kernel still has the arguments' bytes. A child reaches the shell's <(…) through /proc.
  private static final String SAME_ARGUMENTS =
      "mapfile -d '' -t -s 1 words </proc/$PPID/cmdline"
          + " && exec /proc/$PPID/exe \"$0=$PPID\" \"${words[@]/#\\/dev\\/fd\\///proc/$PPID/fd/}\"";

  private AsciiLocale() {}

  /** Not for {@code exec}, which reads the bytes itself and must leave the environment alone. */
  static boolean needsRestart(String[] arguments) {
    return "ANSI_X3.4-1968".equals(System.getProperty("sun.jnu.encoding"))
        && !UTF_8.equals(System.getenv("LC_ALL"))
        && !(arguments.length > 0 && arguments[0].equals("exec"))
        && new File(BASH).canExecute();
  }

  static int restart() throws IOException, InterruptedException {
    ProcessBuilder again = new ProcessBuilder(BASH, "-c", SAME_ARGUMENTS, "-D" + EntryWatch.PID);
    again.environment().put("LC_ALL", UTF_8);
    Children children = new Children();
    Runtime.getRuntime().addShutdownHook(new Thread(children));
    return children.await(again.inheritIO());
  }
}
