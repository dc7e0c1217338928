package ringside.machine.ffi;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import ringside.fault.CannotRun;

/**
 * Where a shared library is looked for.
 *
 * @param files the names that it may have
 * @param folders in the order that they are tried; {@link #LINKER} may be one
 */
public record LibrarySearch(List<String> files, List<String> folders) {
  /** Stands for the dynamic linker's own search. */
  public static final String LINKER = "";

  /** Loads the first that is there, or throws {@link CannotRun} with the reasons and the places. */
  public CLibrary open() {
    Set<String> broken = new LinkedHashSet<>();
    String absent = "";
    for (String folder : folders) {
      for (String file : files) {
        String name = folder.equals(LINKER) ? file : folder + "/" + file;
        Optional<String> refusal = Loader.refusalOf(name);
        if (refusal.isEmpty()) {
          return CLibrary.of(name);
        }
        if (!refusal.get().startsWith(name + ": cannot open shared object file: No such file")) {
          broken.add(refusal.get());
        } else if (absent.isEmpty() && folder.equals(LINKER)) {
          absent = refusal.get();
        }
      }
    }
    List<String> places = new ArrayList<>(folders);
    places.replaceAll(folder -> folder.equals(LINKER) ? "the dynamic linker's path" : folder);
    throw new CannotRun(
        "%s cannot be loaded (%s). Searched: %s."
            .formatted(
                files.getFirst(),
                broken.isEmpty() ? absent : String.join("; ", broken),
                String.join(", ", places)));
  }
}
