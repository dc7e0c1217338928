package ringside.plan;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import ringside.fault.LimitExceeded;

/** Counts the bytes that are read, and throws {@link LimitExceeded} past a movable limit. */
public final class LimitedInput extends ProxyInputStream {
  /** Traces and samples compress 5 to 50 times; deflate's maximum is 1,032. */
  private static final int MAX_COMPRESSION_RATIO = 250;

  /** Up to this size any ratio is accepted. */
  private static final long MIN_CHECKED_BYTES = 64 * Bytes.MIB;

  private static final int BUFFER_BYTES = 1 << 16;

  private long byteCount;
  private long decompressedByteCount;
  private long limitStart;
  private long maxBytes = Long.MAX_VALUE;
  private String message = "";

  public LimitedInput(InputStream input) {
    super(input);
  }

  /** Throws with {@code message} once more than {@code maxBytes} further bytes are read. */
  public void limitNextBytes(long maxBytes, String message) {
    this.limitStart = byteCount;
    this.maxBytes = maxBytes;
    this.message = message;
  }

  /**
   * Decompresses gzip data, and limits its size relative to the bytes read from this stream.
   *
   * @param compressed this stream, or an archive entry inside it
   */
  public InputStream decompress(InputStream compressed, String fileName) throws IOException {
    InputStream output =
        new ProxyInputStream(new GZIPInputStream(compressed, BUFFER_BYTES)) {
          @Override
          protected void afterRead(int count) {
            decompressedByteCount += Math.max(0, count);
            if (decompressedByteCount
                > Math.max(MIN_CHECKED_BYTES, MAX_COMPRESSION_RATIO * byteCount)) {
              throw new LimitExceeded(
                  "%s expands over %s times, the limit for a compressed file. Check its source; if it is valid, decompress it first."
                      .formatted(fileName, MAX_COMPRESSION_RATIO));
            }
          }

          @Override
          public long skip(long count) throws IOException {
            return IOUtils.skip(this, count);
          }
        };
    return new BufferedInputStream(output, BUFFER_BYTES);
  }

  /** Reads, so that skipped bytes are counted too. */
  @Override
  public long skip(long count) throws IOException {
    return IOUtils.skip(this, count);
  }

  @Override
  protected void afterRead(int count) {
    byteCount += Math.max(0, count);
    if (byteCount - limitStart > maxBytes) {
      throw new LimitExceeded(message);
    }
  }
}
