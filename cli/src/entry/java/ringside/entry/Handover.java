package ringside.entry;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Runs the jar on a newer Java, as if the user had typed that one. */
final class Handover {
  private static final String DONE = "ringside.entry.handedOver";
  private static final String DESCRIPTORS = "/dev/fd/";

  private final NewerJava java;
  private final File jar = ownJar();
  private final String pid = ownPid();

  Handover(NewerJava java) {
    this.java = java;
  }

  /**
   * A jar cannot set its own JVM's options. With ours, a script starts a second sooner, and the
   * memory that traces and logs take does not grow with the machine's.
   */
  static boolean isWorthIt(String[] arguments) {
    return !Boolean.getBoolean(DONE)
        && (ClassArchive.runsScript(arguments) || readsLargeFiles(arguments))
        && mayTune(ManagementFactory.getRuntimeMXBean().getInputArguments());
  }

  private static boolean readsLargeFiles(String[] arguments) {
    return arguments.length > 0 && arguments[0].matches("trace|import");
  }

  int run(String[] arguments) throws IOException, InterruptedException {
    List<String> userOptions = ManagementFactory.getRuntimeMXBean().getInputArguments();
    List<String> command = new ArrayList<>();
    command.add(java.program().getPath());
    // The user's options may name some that the newer Java has dropped.
    command.add("-XX:+IgnoreUnrecognizedVMOptions");
    List<ClassArchive> archives =
        Arrays.asList(new ClassArchive(java, jar, true), new ClassArchive(java, jar, false));
    if (mayTune(userOptions) && readsLargeFiles(arguments)) {
      command.addAll(Arrays.asList("-XX:+UseSerialGC", "-Xms64m", "-Xmn32m"));
    } else if (mayTune(userOptions)) {
      command.addAll(Arrays.asList("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
      for (ClassArchive archive : archives) {
        command.addAll(archive.options(arguments));
      }
    }
    command.addAll(userOptions);
    boolean exec = arguments.length > 0 && arguments[0].equals("exec");
    if (exec) {
      command.add("-D" + SignalRelay.PID + "=" + pid);
    }
    command.addAll(
        Arrays.asList(
            "-D" + DONE + "=true", "-D" + EntryWatch.PID + "=" + pid, "-jar", jar.getPath()));
    for (String argument : arguments) {
      command.add(reachable(argument));
    }
    if (exec) {
      return SignalRelay.await(new ProcessBuilder(command).inheritIO(), pid);
    }
    Children children =
        new Children() {
          @Override
          public void run() {
            super.run();
            for (ClassArchive archive : archives) {
              archive.removeDrafts();
            }
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(children));
    int exit = children.await(new ProcessBuilder(command).inheritIO());
    for (ClassArchive archive : exit == 0 ? archives : Collections.<ClassArchive>emptyList()) {
      archive.makeIfWanted(children);
    }
    return exit;
  }

  // Quick start-up costs peak speed, so a process that may time calls itself must not get it.
  private static boolean mayTune(List<String> userOptions) {
    for (String rank : Arrays.asList("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK")) {
      if (System.getenv(rank) != null) {
        return false;
      }
    }
    // Two collectors, or two class archives, would stop the JVM from starting.
    for (String option : userOptions) {
      if ((option.startsWith("-XX:") && option.matches("-XX:.?(Use.*GC|.*Archive.*|AOT.*)"))
          || option.startsWith("-Xshare")) {
        return false;
      }
    }
    return true;
  }

  // A child inherits only the three standard streams, but the shell's <(…) is a further one.
  private String reachable(String argument) {
    return argument.startsWith(DESCRIPTORS) && !pid.isEmpty()
        ? "/proc/" + pid + "/fd/" + argument.substring(DESCRIPTORS.length())
        : argument;
  }

  private static File ownJar() {
    try {
      return new File(Entry.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  // Empty where there is no /proc. Java 8 has no call for it.
  private static String ownPid() {
    try {
      File self = new File("/proc/self");
      return self.exists() ? self.getCanonicalFile().getName() : "";
    } catch (IOException e) {
      return "";
    }
  }
}
