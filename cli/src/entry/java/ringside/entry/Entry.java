package ringside.entry;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;

/**
 * The jar's main class. This package is built for Java 8, so that an old {@code java} can hand over
 * to a newer one. It avoids lambdas, whose first use would delay every start.
 */
public final class Entry {
  private static final int CANNOT_RUN = 3;

  private Entry() {}

  public static void main(String[] arguments) throws Throwable {
    String version = System.getProperty("java.specification.version");
    EntryWatch.startIfChild();
    if (AsciiLocale.needsRestart(arguments)) {
      System.exit(AsciiLocale.restart());
    } else if (!NewerJava.isNewEnough(version)) {
      System.exit(handOver(NewerJava.find(), version, arguments));
    } else if (Handover.isWorthIt(arguments)) {
      System.exit(handOver(Optional.of(NewerJava.current()), version, arguments));
    } else {
      runHere(arguments);
    }
  }

  private static void runHere(String[] arguments) throws Throwable {
    try {
      Class.forName("ringside.cli.Main")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static int handOver(Optional<NewerJava> java, String version, String[] arguments)
      throws InterruptedException {
    if (!java.isPresent()) {
      System.err.println(NewerJava.whatToInstall(version));
      return CANNOT_RUN;
    }
    try {
      return new Handover(java.get()).run(arguments);
    } catch (IOException e) {
      System.err.println(
          "cannot start "
              + java.get().program()
              + " ("
              + e.getMessage()
              + "). Set JAVA_HOME to a working Java "
              + NewerJava.RELEASE
              + " or later.");
      return CANNOT_RUN;
    }
  }
}
