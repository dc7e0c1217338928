package ringside.cli.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ringside.fault.CannotRun;

/**
 * How the user started this program, before any JVM changed it. Java turns bytes that the locale
 * lacks into question marks, so text here is ISO-8859-1, which stands for bytes as they are.
 */
final class Invocation {
  private static final String SELF = "self";

  /** The process that the user started: an older Java that handed over, or this one. */
  private final String first = System.getProperty("ringside.exec.entry", SELF);

  boolean wasHandedOver() {
    return !first.equals(SELF);
  }

  /** The bytes of the last arguments, which Java gave as {@code decoded}. */
  List<String> arguments(List<String> decoded) {
    List<String> all = entries(first, "cmdline");
    if (all.size() <= decoded.size() || !all.get(all.size() - decoded.size() - 1).equals("exec")) {
      // They came from a file: java @FILE.
      return decoded.stream().map(word -> new String(word.getBytes(UTF_8), ISO_8859_1)).toList();
    }
    List<String> raw = new ArrayList<>(all.subList(all.size() - decoded.size(), all.size()));
    for (int at = 0; at < raw.size(); at++) {
      // The older Java passes on no further descriptors, and names its own for them.
      if (raw.get(at).startsWith("/dev/fd/")) {
        raw.set(at, decoded.get(at));
      }
    }
    return raw;
  }

  Map<String, String> environment() {
    Map<String, String> variables = new HashMap<>();
    for (String entry : entries(SELF, "environ")) {
      String[] pair = entry.split("=", 2);
      variables.putIfAbsent(pair[0], pair[pair.length - 1]);
    }
    return variables;
  }

  // A JVM's first thread only waits for the others, so it keeps the mask that it was given.
  long blockedSignals() {
    return read(first, "status")
        .lines()
        .filter(line -> line.startsWith("SigBlk:"))
        .mapToLong(line -> Long.parseUnsignedLong(line.substring("SigBlk:".length()).strip(), 16))
        .findFirst()
        .orElse(0);
  }

  private static List<String> entries(String process, String file) {
    List<String> entries = List.of(read(process, file).split("\0", -1));
    return entries.subList(0, entries.size() - 1);
  }

  private static String read(String process, String file) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc", process, file)), ISO_8859_1);
    } catch (IOException e) {
      throw new CannotRun(
          "exec cannot read " + e.getMessage() + ". It needs Linux, with /proc.", e);
    }
  }
}
