package ringside.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A {@code java} that starts the jar as the entry would once its archives are made. So the entry
 * hands nothing over; tests that name {@link Runner#JAVA} themselves go the user's way.
 */
final class QuickJava {
  static final List<String> COMMAND = train();

  private QuickJava() {}

  private static List<String> train() {
    try {
      Path cache =
          Runner.ROOT.resolve("cli/target/quick-java/" + Runner.JAR.toFile().lastModified());
      Path classes = cache.resolve("ringside/classes");
      if (!Files.exists(classes)) {
        new Runner(Files.createDirectories(cache))
            .env("XDG_CACHE_HOME", cache.toString())
            .java(Runner.JAVA.toString())
            .experiment(
                "device host; ranks 2; ops all_reduce, all_gather; sizes 8..256; budget 10.ms")
            .expectExit(0);
      }
      try (Stream<Path> files = Files.list(classes)) {
        List<Path> rankThenRunner = files.sorted().toList();
        return List.of(
            Runner.JAVA.toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xlog:cds*=off,aot*=off",
            "-Dringside.rank.archive=" + rankThenRunner.getFirst(),
            "-XX:SharedArchiveFile=" + rankThenRunner.getLast());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
