package ringside.wire;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import ringside.fault.CannotRun;

/**
 * Lines over a Unix socket. A closed or broken one reads as ended, and swallows what is written.
 */
public final class SocketLines {
  private final SocketChannel channel;
  private final BufferedReader input;

  public SocketLines(SocketChannel channel) {
    this.channel = channel;
    input =
        new BufferedReader(
            new InputStreamReader(Channels.newInputStream(channel), StandardCharsets.US_ASCII));
  }

  public static SocketLines connect(Path socket) {
    try {
      return new SocketLines(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    } catch (IOException e) {
      throw new CannotRun("cannot reach rank 0 (" + e.getMessage() + "). See the lines above.", e);
    }
  }

  public Optional<String> read() {
    try {
      return Optional.ofNullable(input.readLine());
    } catch (IOException ended) {
      return Optional.empty();
    }
  }

  public void write(String line) {
    try {
      Channels.newOutputStream(channel).write((line + "\n").getBytes(StandardCharsets.US_ASCII));
    } catch (IOException ended) {
      close();
    }
  }

  public void close() {
    try {
      channel.close();
    } catch (IOException ended) {
      // Closed either way.
    }
  }
}
