package ringside.rank;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import ringside.wire.Frames;
import ringside.wire.JobPieces;
import ringside.wire.Message;

/** A rank's line to the runner. Only rank 0 hears from it. */
final class RunnerLink {
  private static final int SIGNS_PER_TIMEOUT = 8;

  private final Consumer<Message> send;
  private final Supplier<Optional<String>> receive;
  private long lastSign = System.nanoTime();

  RunnerLink(Consumer<Message> send, Supplier<Optional<String>> receive) {
    this.send = send;
    this.receive = receive;
  }

  /** Through the launcher's standard streams. */
  static RunnerLink throughLauncher(int rank) {
    LauncherStreams streams = new LauncherStreams();
    return new RunnerLink(
        message -> Frames.lines(rank, message).forEach(streams::write), streams::read);
  }

  byte[] readJob() {
    return JobPieces.join(
        readLine(),
        () -> {
          send.accept(new Message.PieceRead());
          return readLine();
        });
  }

  void tell(Message message) {
    send.accept(message);
    if (message.awaitsAnswer()) {
      readLine();
    }
    lastSign = System.nanoTime();
  }

  boolean wantsAnotherPass() {
    send.accept(new Message.PassEnded());
    return readLine().equals(Message.PassEnded.AGAIN);
  }

  /** Rare, because waking the runner can disturb a timing. */
  void showProgress(Duration timeout) {
    if (System.nanoTime() - lastSign > timeout.toNanos() / SIGNS_PER_TIMEOUT) {
      tell(new Message.Alive());
    }
  }

  private String readLine() {
    return receive.get().orElseThrow(LauncherStreams::closed);
  }
}
