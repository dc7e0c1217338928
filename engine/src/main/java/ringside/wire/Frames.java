package ringside.wire;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import ringside.fault.CannotRun;

/**
 * Messages as tagged lines of text, which is all that a launcher carries. Lines are short, so that
 * one write holds each, and the last carries a checksum: a garbled number must never be stored.
 */
public final class Frames {
  private static final String TAG = "@ringside ";
  private static final int PAYLOAD_CHARS = 900;
  private static final String MORE = "+";
  private static final Pattern FRAME =
      Pattern.compile(TAG + "(\\d+) (\\+|[0-9a-f]+) ([A-Za-z0-9+/=]+);");

  private final Map<String, StringBuilder> unfinishedByRank = new HashMap<>();

  public static List<String> lines(int rank, Message message) {
    String payload = Base64.getEncoder().encodeToString(Serial.bytes(message));
    List<String> lines = new ArrayList<>();
    for (int from = 0; from < payload.length(); from += PAYLOAD_CHARS) {
      int to = Math.min(payload.length(), from + PAYLOAD_CHARS);
      String mark = to == payload.length() ? checksum(payload) : MORE;
      lines.add(TAG + rank + " " + mark + " " + payload.substring(from, to) + ";");
    }
    return lines;
  }

  /** Whether a line is ours, whatever prefix the launcher gave it. */
  public static boolean isFrame(String line) {
    return line.contains(TAG);
  }

  /** Takes the next frame, and gives the message that it completes. */
  public Optional<Message> accept(String line) {
    Matcher frame = FRAME.matcher(line);
    if (!frame.find()) {
      throw garbled();
    }
    unfinishedByRank
        .computeIfAbsent(frame.group(1), _ -> new StringBuilder())
        .append(frame.group(3));
    if (frame.group(2).equals(MORE)) {
      return Optional.empty();
    }
    String payload = String.valueOf(unfinishedByRank.remove(frame.group(1)));
    if (!checksum(payload).equals(frame.group(2))) {
      throw garbled();
    }
    return Optional.of(Serial.value(Base64.getDecoder().decode(payload), Message.class));
  }

  private static String checksum(String payload) {
    CRC32 sum = new CRC32();
    sum.update(payload.getBytes(StandardCharsets.US_ASCII));
    return Long.toHexString(sum.getValue());
  }

  private static CannotRun garbled() {
    return new CannotRun(
        "the launcher garbled the ranks' output. Remove launcherArgs that tag or merge it.");
  }
}
