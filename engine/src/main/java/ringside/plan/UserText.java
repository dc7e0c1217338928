package ringside.plan;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Decodes the files that users write or save: UTF-8, unless a byte order mark says UTF-16. */
public final class UserText {
  private UserText() {}

  /** {@code onError} says what becomes of bytes that are no text. */
  public static BufferedReader reader(InputStream bytes, CodingErrorAction onError)
      throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = Charset.forName(marked.hasBOM() ? marked.getBOMCharsetName() : "UTF-8");
    return new BufferedReader(
        new InputStreamReader(marked, charset.newDecoder().onMalformedInput(onError)));
  }
}
