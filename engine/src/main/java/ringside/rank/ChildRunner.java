package ringside.rank;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ringside.wire.JoinRequest;
import ringside.wire.SocketLines;

/** The runner as rank 0's child, with the console of the user's launcher. */
final class ChildRunner {
  private final Path socket;
  private final ServerSocketChannel server;
  private final Process process;
  private volatile boolean inJob;

  ChildRunner(List<String> arguments) throws IOException {
    socket = Files.createTempDirectory("ringside").resolve("ranks");
    server =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(socket));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-D" + JoinRequest.SOCKET + "=" + socket,
                "-jar",
                System.getProperty("java.class.path")));
    command.addAll(arguments);
    process = new ProcessBuilder(command).inheritIO().start();
    Thread.ofPlatform().daemon().start(this::watch);
    // At a signal, the launcher must wait for the reports.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              process.destroy();
              exitCode();
            }));
  }

  /** Empty if it ends without needing ranks, as for a bad script. */
  Optional<SocketLines> connection() throws IOException {
    try (server) {
      return Optional.of(new SocketLines(server.accept()));
    } catch (IOException ended) {
      return Optional.empty();
    } finally {
      Files.delete(socket);
      Files.delete(socket.getParent());
    }
  }

  /** While this holds, the ranks may hang, so the runner's end is rank 0's too. */
  void inJob(boolean now) {
    inJob = now;
  }

  /** Waits for its end. */
  int exitCode() {
    return process.onExit().join().exitValue();
  }

  private void watch() {
    int exitCode = exitCode();
    if (inJob) {
      Runtime.getRuntime().halt(Math.max(exitCode, RankMain.FAILED));
    }
    try {
      server.close();
    } catch (IOException closed) {
      // Closed either way.
    }
  }
}
