import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import ringside.api.PointResult;
import ringside.api.Ringside;
import ringside.api.RingsideException;
import ringside.api.Run;
import ringside.api.RunListener;

/** A user's program. It prints what it sees, for ApiIT to judge. */
public class Embedder {
  public static void main(String[] arguments) throws InterruptedException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Properties properties = (Properties) System.getProperties().clone();

    Run gated =
        Ringside.text(
                "gated",
                """
                experiment('a') {
                    ranks param('ranks', 1); ops all_reduce; sizes 8.B..64.KiB; trials 9
                    links { sizes 8.B, 1.KiB }
                    expect median, size: 8.B, atMost: 1.ns
                }
                afterRun { results -> println "afterRun: ${results.rowCount()}" }
                """)
            .param("ranks", "2")
            .run();
    System.out.println("gated: " + gated.exitCode() + " " + gated.failedGates().size());
    System.out.println("ranks: " + gated.results().intColumn("ranks").unique().asList());
    System.out.println("fits: " + gated.fits().stringColumn("op").unique().asList());
    System.out.println("links: " + gated.links().rowCount());
    gated.findings().stream()
        .filter(finding -> finding.kind().equals("expectation_missed"))
        .forEach(finding -> System.out.println("missed: " + finding.severity()));
    Run opened = Ringside.open(gated.folder());
    System.out.println("opened: " + opened.exitCode() + " " + opened.results().rowCount());

    String script = "experiment('b') { sizes 8.B, 16.B, 32.B; trials 9 }";
    Run cancelled =
        Ringside.text("b", script)
            .out(Path.of("b"))
            .listener(
                new RunListener() {
                  @Override
                  public void measured(String series, List<PointResult> groups) {
                    Thread.currentThread().interrupt();
                  }
                })
            .run();
    System.out.println("cancelled: " + cancelled.exitCode() + " " + Thread.interrupted());
    System.out.println("kept: " + cancelled.results().longColumn("size_bytes").asList());
    System.out.println("opened: " + Ringside.open(Path.of("b")).exitCode());
    Run resumed = Ringside.text("b", script).resume(Path.of("b")).run();
    System.out.println(
        "resumed: "
            + resumed.exitCode()
            + " "
            + resumed.results().longColumn("size_bytes").asList());

    try {
      Ringside.text("c", "experiment('c') { ops all_reduse }").run();
    } catch (RingsideException refusal) {
      System.out.println(
          "refused: " + refusal.exitCode() + " " + refusal.getMessage().contains("all_reduce?"));
    }

    System.out.println("processes: " + ProcessHandle.current().descendants().count());
    System.out.println("properties kept: " + System.getProperties().equals(properties));
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      // These are the JDK's and Groovy's, once for the JVM.
      boolean shared =
          thread.getName().matches("(process reaper|ForkJoinPool.common|PIC-Cleaner).*");
      if (!before.contains(thread) && !shared) {
        thread.join(5_000);
        if (thread.isAlive()) {
          System.out.println("thread: " + thread.getName());
        }
      }
    }
  }
}
