package ringside.runner.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import ringside.fault.Warning;
import ringside.run.LaunchInfo;

/** NCCL has no list of its variables, but its file holds the name of each that it reads. */
public final class NcclNames {
  private NcclNames() {}

  /** For those of {@code swept} that the launch's library lacks, if this host can read it. */
  public static List<Warning> warnings(LaunchInfo launch, Collection<String> swept) {
    List<Warning> warnings = new ArrayList<>();
    for (LaunchInfo.Library library : launch.libraries()) {
      if (library.name().matches("[NR]CCL") && Files.isReadable(Path.of(library.path()))) {
        swept.stream()
            .filter(name -> name.matches("[NR]CCL_.*") && lacks(library.path(), name))
            .map(name ->
                new Warning(
                    "%s %s has no variable %s, so its values all measure the same, unless a plug-in reads it."
                        .formatted(library.name(), library.version(), name),
                    "Check its spelling in that version's manual."))
            .forEach(warnings::add);
      }
    }
    return warnings;
  }

  // The name ends with a NUL, which -z takes for the end of a line.
  private static boolean lacks(String file, String name) {
    return Tools.output("grep", "-azcm1", "-e", name + "$", "--", file).strip().equals("0");
  }
}
