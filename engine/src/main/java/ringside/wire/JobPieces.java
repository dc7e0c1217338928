package ringside.wire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import ringside.fault.CannotRun;

/**
 * A job as lines for rank 0's standard input. Each waits until rank 0 has read the one before, as
 * Open MPI 5 repeats input that finds the rank's pipe full. gzip adds a checksum.
 */
public final class JobPieces {
  /** A line fits the smallest pipe, which is one page. */
  private static final int PIECE_CHARS = 4000;

  private static final String MORE = ",";

  private JobPieces() {}

  public static List<String> split(byte[] job) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(job);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String text = Base64.getEncoder().encodeToString(packed.toByteArray());
    List<String> pieces = new ArrayList<>();
    for (int from = 0; from < text.length(); from += PIECE_CHARS) {
      int to = Math.min(text.length(), from + PIECE_CHARS);
      pieces.add(text.substring(from, to) + (to < text.length() ? MORE : ""));
    }
    return pieces;
  }

  /** {@code next} asks the runner for another piece, and waits for it. */
  public static byte[] join(String first, Supplier<String> next) {
    StringBuilder text = new StringBuilder();
    String piece = first;
    for (; piece.endsWith(MORE); piece = next.get()) {
      text.append(piece, 0, piece.length() - MORE.length());
    }
    try (InputStream gzip =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text + piece)))) {
      return gzip.readAllBytes();
    } catch (IOException | IllegalArgumentException e) {
      throw new CannotRun(
          "the launcher garbled the job on its way to rank 0. Remove launcherArgs that redirect standard input.",
          e);
    }
  }
}
