package ringside.machine.topology;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import ringside.plan.CpuSet;

/** Reads sysfs, where a container may hide any file. What is hidden reads as empty. */
final class KernelFiles {
  private KernelFiles() {}

  static String text(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip();
    } catch (IOException hidden) {
      return "";
    }
  }

  static CpuSet cpus(Path file) {
    return CpuSet.parse(text(file));
  }

  /** A folder's entries, sorted by name. */
  static List<Path> list(Path folder) {
    String[] names = folder.toFile().list();
    List<Path> entries = new ArrayList<>();
    if (names != null) {
      Arrays.sort(names);
      for (String name : names) {
        entries.add(folder.resolve(name));
      }
    }
    return entries;
  }

  static Path followed(Path link) {
    try {
      return link.toRealPath();
    } catch (IOException hidden) {
      return link;
    }
  }
}
