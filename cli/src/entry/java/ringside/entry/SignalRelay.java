package ringside.entry;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.CompletableFuture;

/** For {@code exec}: passes each signal on as it is, and lets the command decide what follows. */
final class SignalRelay implements InvocationHandler {
  /** Tells the child whose arguments and signal mask the command is to get. */
  static final String PID = "ringside.exec.entry";

  // The JVM keeps QUIT and USR2 for itself.
  private static final String[] SIGNALS = {"HUP", "INT", "TERM", "USR1", "ALRM"};

  // Places in /proc/PID/stat, counted from the state.
  private static final int PARENT = 1;
  private static final int GROUP = 2;
  private static final int FOREGROUND_GROUP = 5;

  private final CompletableFuture<String> child = new CompletableFuture<>();

  private SignalRelay() {}

  static int await(ProcessBuilder builder, String ownPid) throws IOException, InterruptedException {
    SignalRelay relay = new SignalRelay();
    relay.listen();
    Process process = builder.start();
    relay.child.complete(childOf(ownPid));
    return process.waitFor();
  }

  // By reflection, as a compiler that builds for Java 8 hides these classes.
  private void listen() throws IOException {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object relay =
          Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {handler}, this);
      for (String name : SIGNALS) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), relay);
      }
    } catch (InvocationTargetException e) {
      throw new IOException("signals cannot be passed on: " + e.getCause(), e);
    } catch (ReflectiveOperationException e) {
      throw new IOException("signals cannot be passed on: " + e, e);
    }
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] signal)
      throws IOException, InterruptedException {
    String name = signal[0].toString().substring("SIG".length());
    String[] own = stat("self");
    // A terminal sends Ctrl-C to the whole foreground group, and twice often means "abort".
    if (name.equals("INT") && own.length > 0 && own[GROUP].equals(own[FOREGROUND_GROUP])) {
      return false;
    }
    String kill = "kill -s " + name + " " + child.join();
    return new ProcessBuilder("/bin/sh", "-c", kill).start().waitFor() == 0;
  }

  // Java 8 does not tell a child's id.
  private static String childOf(String parent) {
    String[] processes = new File("/proc").list();
    for (int at = processes == null ? 0 : processes.length; processes != null && at-- > 0; ) {
      String[] stat = stat(processes[at]);
      if (stat.length > 0 && stat[PARENT].equals(parent)) {
        return processes[at];
      }
    }
    return "";
  }

  private static String[] stat(String process) {
    try {
      byte[] bytes = Files.readAllBytes(Paths.get("/proc", process, "stat"));
      String stat = new String(bytes, StandardCharsets.ISO_8859_1);
      return stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    } catch (IOException notAProcess) {
      return new String[0];
    }
  }
}
