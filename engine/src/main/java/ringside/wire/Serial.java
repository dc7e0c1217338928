package ringside.wire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Base64;
import ringside.fault.CannotRun;

/**
 * Records as bytes, between processes of one launch. Java serialization starts several times faster
 * than a JSON library, both ends are the same jar, and these bytes are never stored.
 */
public final class Serial {
  private static final ObjectInputFilter OUR_RECORDS =
      ObjectInputFilter.Config.createFilter("ringside.**;java.lang.*;java.util.*;java.time.*;!*");

  private Serial() {}

  public static byte[] bytes(Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
    return bytes.toByteArray();
  }

  /** As text without blanks. */
  public static String line(Serializable value) {
    return Base64.getEncoder().encodeToString(bytes(value));
  }

  public static <T> T fromLine(String line, Class<T> type) {
    return value(Base64.getDecoder().decode(line), type);
  }

  public static <T> T value(byte[] bytes, Class<T> type) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      in.setObjectInputFilter(OUR_RECORDS);
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new CannotRun(
          "a record between the ranks and the runner is unreadable (%s). Use the same runner.jar on every host, and do not replace it during a run."
              .formatted(e),
          e);
    }
  }
}
