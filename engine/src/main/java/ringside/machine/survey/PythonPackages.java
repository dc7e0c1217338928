package ringside.machine.survey;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where pip puts packages, which is where PyTorch's NCCL lies. No Python is run to ask. */
final class PythonPackages {
  private PythonPackages() {}

  /** The folders of that name that exist, those of the active environment first. */
  static List<String> folders(Map<String, String> environment, String name) {
    List<Path> prefixes = new ArrayList<>();
    Stream.of("VIRTUAL_ENV", "CONDA_PREFIX")
        .filter(environment::containsKey)
        .forEach(variable -> prefixes.add(Path.of(environment.get(variable))));
    prefixes.add(Path.of(environment.getOrDefault("HOME", "/"), ".local"));
    Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
        .filter(folder -> folder.startsWith("/"))
        .forEach(bin -> prefixes.add(Path.of(bin).resolve("..").normalize()));
    return prefixes.stream()
        .flatMap(prefix -> pythons(prefix.resolve("lib")).stream())
        .flatMap(python -> Stream.of("site-packages", "dist-packages").map(python::resolve))
        .map(packages -> packages.resolve(name))
        .filter(Files::isDirectory)
        .map(Path::toString)
        .distinct()
        .toList();
  }

  private static List<Path> pythons(Path lib) {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> versions = Files.newDirectoryStream(lib, "python3*")) {
      versions.forEach(found::add);
    } catch (IOException _) {
      return List.of();
    }
    // 3.12 before 3.9.
    found.sort(
        Comparator.comparingInt((Path python) -> python.toString().length())
            .thenComparing(Comparator.naturalOrder())
            .reversed());
    return found;
  }
}
