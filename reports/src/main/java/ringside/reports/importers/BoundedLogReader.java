package ringside.reports.importers;

import java.io.IOException;
import java.io.Reader;
import ringside.fault.LimitExceeded;

/** Enforces the limits on a log's size, line count and line length while it is decoded. */
final class BoundedLogReader extends Reader {
  private static final int MAX_CHARACTERS = 256 << 20;
  private static final int MAX_LINES = 4_000_000;

  /** nccl-tests writes its JSON as one line. */
  private static final int MAX_LINE_LENGTH = 32 << 20;

  private final Reader source;
  private long characterCount;
  private long lineStart;
  private int lineCount;
  private char previous;

  BoundedLogReader(Reader source) {
    this.source = source;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = source.read(buffer, offset, length);
    for (int index = 0; index < count; index++) {
      char character = buffer[offset + index];
      if (character == '\r' || character == '\n') {
        lineCount += character == '\n' && previous == '\r' ? 0 : 1;
        lineStart = characterCount + index + 1;
      }
      previous = character;
    }
    characterCount += Math.max(0, count);
    if (characterCount - lineStart > MAX_LINE_LENGTH) {
      throw new LimitExceeded(
          "line %s exceeds the limit of %s MiB. Check that the file is a log."
              .formatted(lineCount + 1, MAX_LINE_LENGTH >> 20));
    }
    if (characterCount > MAX_CHARACTERS || lineCount > MAX_LINES) {
      throw new LimitExceeded(
          "the log exceeds the limit of %s MiB or %s lines. Filter it first, as with grep -v 'NCCL INFO'."
              .formatted(MAX_CHARACTERS >> 20, MAX_LINES));
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
