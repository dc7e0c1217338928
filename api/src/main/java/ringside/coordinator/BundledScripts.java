package ringside.coordinator;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import ringside.dsl.LoadedScript;
import ringside.dsl.Scripts;
import ringside.fault.BadInput;
import ringside.plan.Names;
import ringside.runner.schedule.Scheduler;

/** The scripts of {@code experiments/}, as files inside the jar, where their includes work too. */
public final class BundledScripts {
  public static final String ENDING = ".groovy";

  private BundledScripts() {}

  // A class of its own, so that the jar is opened once, and not at all for a user's file.
  private static final class Listing {
    static final SortedMap<String, Path> BY_NAME = Collections.unmodifiableSortedMap(list());
  }

  public static SortedMap<String, Path> byName() {
    return Listing.BY_NAME;
  }

  private static SortedMap<String, Path> list() {
    SortedMap<String, Path> scripts = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder())) {
      files
          .filter(file -> file.toString().endsWith(ENDING))
          .forEach(file -> scripts.put(name(file), file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return scripts;
  }

  /** Words that contradict each other are refused here, where the experiment's line is known. */
  public static LoadedScript load(Path given, Map<String, String> params) {
    return Scripts.load(resolve(given), params, Scheduler::validate);
  }

  /**
   * The file that the user named, or for a bare name the bundled script. A path never stands for
   * one, so a job that starts in the wrong folder fails, and does not run another script.
   */
  private static Path resolve(Path given) {
    if (Files.exists(given) && !Files.isDirectory(given)) {
      return given;
    }
    String name = name(given);
    SortedMap<String, Path> scripts = byName();
    Path bundled = scripts.get(name);
    if (Files.exists(Path.of(given + ENDING))) {
      throw new BadInput("no script at " + given, given + ENDING);
    }
    if (!given.toString().equals(name)) {
      if (bundled != null && !Files.exists(given)) {
        throw new BadInput(
            "no script at %s. For the bundled one, give its name alone: %s".formatted(given, name));
      }
      return given;
    }
    Optional<String> near = Names.nearest(name, scripts.keySet());
    if (bundled == null && near.isPresent() && !Files.exists(given)) {
      throw new BadInput("no script at " + given + ", and no bundled one of that name", near.get());
    }
    return bundled == null ? given : bundled;
  }

  /** The first sentence of the comment that a script opens with. */
  public static String summary(Path script) {
    try {
      return Files.readAllLines(script).stream()
          .takeWhile(line -> line.startsWith("// "))
          .map(line -> line.substring(2).strip())
          .collect(joining(" "))
          .replaceFirst("(?<=[.?]) .*", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("\\.groovy$", "");
  }

  // The jar stays open, as a script reads its includes when it comes to them.
  private static Path folder() throws IOException {
    try {
      Path code =
          Path.of(BundledScripts.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return Files.isDirectory(code)
          ? code.resolve("experiments")
          : FileSystems.newFileSystem(code).getPath("experiments");
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }
}
