package ringside.entry;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * An archive in the user's cache, with the classes of the runner or of a rank loaded and linked
 * ahead of time. It holds no compiled code and no profiles, so what is timed compiles as without
 * it.
 *
 * <p>The first script that succeeds lists the classes it loads, and a JVM of its own then makes the
 * archive. The JVM's own way, at exit, would let a full disk change the run's output and exit code,
 * and would let other runs see half a file.
 */
final class ClassArchive {
  private static final int FILES_KEPT = 8;
  private static final String OWN_FILE_NAME =
      "[0-9a-f]{1,8}-[0-9a-f]{1,8}(-rank)?(\\.jsa|-[0-9a-f]{1,16})";

  private final NewerJava java;
  private final File jar;
  private final boolean forRanks;
  private final File folder = new File(UserFolders.cache(), "classes").getAbsoluteFile();
  private final File archive;
  private final File drafts;

  ClassArchive(NewerJava java, File jar, boolean forRanks) {
    this.java = java;
    this.jar = jar;
    this.forRanks = forRanks;
    String name = stamp(jar) + "-" + stamp(java.runtimeImage()) + (forRanks ? "-rank" : "");
    archive = new File(folder, name + ".jsa");
    drafts = new File(folder, name + "-" + Long.toHexString(System.nanoTime()));
  }

  /** The runner's options that use the archive, or that prepare for making it. */
  List<String> options(String[] arguments) {
    if (archive.length() > 0 && isOurs(archive)) {
      return forRanks
          ? Collections.singletonList("-Dringside.rank.archive=" + archive)
          : Arrays.asList(
              "-XX:SharedArchiveFile=" + archive,
              "-XX:+VerifySharedSpaces",
              "-Xlog:cds*=off,aot*=off");
    }
    if (!archive.exists() && runsScript(arguments) && claimDrafts()) {
      return Collections.singletonList(
          forRanks
              ? "-Dringside.rank.lists=" + drafts
              : "-XX:DumpLoadedClassList=" + new File(drafts, "list"));
    }
    return Collections.emptyList();
  }

  void makeIfWanted(Children children) throws InterruptedException {
    File[] lists = drafts.listFiles();
    if (lists == null || lists.length == 0) {
      return;
    }
    File draft = new File(drafts, "archive");
    List<String> command = new ArrayList<>();
    Collections.addAll(command, java.program().getPath(), "-Xshare:dump", "-XX:+AOTClassLinking");
    // Dumping is interpreted by default, which takes half as long again.
    Collections.addAll(command, "-Xmixed", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    if (forRanks) {
      // An archive with linked classes is refused where these differ from its user's.
      Collections.addAll(command, "--enable-native-access=ALL-UNNAMED", "-Xmx1g");
    }
    // Rank 0 loads the most.
    File list = Collections.max(Arrays.asList(lists), Comparator.comparingLong(File::length));
    Collections.addAll(
        command, "-XX:SharedClassListFile=" + list, "-XX:SharedArchiveFile=" + draft);
    Collections.addAll(command, "-cp", jar.getPath());
    ProcessBuilder dump =
        new ProcessBuilder(command)
            .directory(folder)
            .redirectErrorStream(true)
            .redirectOutput(new File("/dev/null"));
    try {
      // On a shared home, other hosts may be running from one that has been made meanwhile.
      if (children.await(dump) != 0 || archive.exists() || !draft.renameTo(archive)) {
        // An empty archive marks a failure, so that later runs do not wait for it again.
        archive.createNewFile();
      }
    } catch (IOException onlySlower) {
      // Ringside runs as well without the archive.
    }
    removeDrafts();
    removeOldest();
  }

  void removeDrafts() {
    remove(drafts);
  }

  private static void remove(File entry) {
    File[] files = Files.isSymbolicLink(entry.toPath()) ? null : entry.listFiles();
    for (File file : files == null ? new File[0] : files) {
      file.delete();
    }
    entry.delete();
  }

  // Other commands load too few of the classes that a run needs.
  static boolean runsScript(String[] arguments) {
    List<String> words = Arrays.asList(arguments);
    return !words.isEmpty()
        && namesAScript(words.get(0))
        && Collections.disjoint(
            words, Arrays.asList("--dry-run", "--print-script", "--help", "-h", "--version", "-V"));
  }

  private static boolean namesAScript(String word) {
    return word.endsWith(".groovy")
        || word.equals("run")
        || word.equals("bench")
        || word.equals("tune")
        || ClassArchive.class.getResource("/experiments/" + word + ".groovy") != null;
  }

  private boolean claimDrafts() {
    // Under sudo with the user's HOME, this must not leave folders that the user cannot write.
    File nearest = folder;
    while (!nearest.exists()) {
      nearest = nearest.getParentFile();
    }
    // The JVM gives these characters a meaning in the names of its files.
    boolean isPlain = !folder.getPath().contains("%") && !folder.getPath().contains(":");
    return isPlain && isOurs(nearest) && drafts.mkdirs();
  }

  private void removeOldest() {
    // The directory may be a symbolic link to one that holds other files too.
    File[] files = folder.listFiles((directory, name) -> name.matches(OWN_FILE_NAME));
    if (files != null) {
      Arrays.sort(files, Comparator.comparingLong(File::lastModified).reversed());
      Arrays.stream(files).skip(FILES_KEPT).forEach(ClassArchive::remove);
    }
  }

  // An archive is code, so another user's is never loaded.
  private static boolean isOurs(File file) {
    try {
      return owner(file.toPath()).equals(owner(Paths.get("/proc/self")));
    } catch (IOException | UnsupportedOperationException | IllegalArgumentException unknown) {
      return false;
    }
  }

  private static Object owner(Path path) throws IOException {
    return Files.getAttribute(path, "unix:uid");
  }

  private static String stamp(File file) {
    return Integer.toHexString(Objects.hash(file.getPath(), file.length(), file.lastModified()));
  }
}
