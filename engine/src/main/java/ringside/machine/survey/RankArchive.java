package ringside.machine.survey;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The ranks' classes, loaded and linked ahead of time. The jar's entry makes the archive, and names
 * it in a property; or else a folder for the lists of classes from which to make it.
 */
public final class RankArchive {
  private static final String FILE = "ringside.rank.archive";
  private static final String LISTS = "ringside.rank.lists";

  /** Each rank writes a list, and one is enough. */
  private static final int MOST_LISTS = 64;

  private RankArchive() {}

  /** A JVM that is sent to a missing archive does without the JDK's own too. */
  static boolean isHere() {
    try {
      String file = System.getProperty(FILE);
      return file != null && owner(file).equals(owner("/proc/self")) && new File(file).canRead();
    } catch (IOException missing) {
      return false;
    }
  }

  // An archive is code, so another user's is never loaded.
  private static Object owner(String path) throws IOException {
    return Files.getAttribute(Path.of(path), "unix:uid");
  }

  /** For the process that surveys a host. */
  public static List<String> surveyOptions() {
    return Stream.ofNullable(System.getProperty(FILE))
        .map(file -> "-D" + FILE + "=" + file)
        .toList();
  }

  /** For so many ranks on these hosts. */
  public static List<String> options(List<HostSurvey> hosts, int ranks) {
    if (hosts.stream().allMatch(HostSurvey::hasRankArchive)) {
      return List.of(
          "-XX:SharedArchiveFile=" + System.getProperty(FILE),
          "-XX:+VerifySharedSpaces",
          "-Xlog:cds*=off,aot*=off");
    }
    String folder = System.getProperty(LISTS);
    String[] lists = folder == null ? null : new File(folder).list();
    return lists != null && lists.length == 0 && ranks <= MOST_LISTS
        ? List.of("-XX:DumpLoadedClassList=" + folder + "/%p")
        : List.of();
  }
}
