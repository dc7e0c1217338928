package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import ringside.fault.BadInput;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.importers.trace.TraceFiles;
import ringside.reports.render.page.HistoryPage;
import ringside.run.StoredRun;

/** A damaged log or run gives a report or a {@link BadInput} that names it, and nothing else. */
class FuzzTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern WORD = Pattern.compile("[\\w.]+");
  private static final List<String> WORDS =
      List.of(
          "",
          "0",
          "0.00",
          "1",
          "-1",
          "65537",
          "9".repeat(13),
          "9".repeat(30),
          "1e99",
          "nan",
          "null",
          "N/A",
          "x",
          "\n",
          "[",
          "{");
  private static final List<String> VALUES =
      List.of("null", "0", "-1", "7", "2147483647", "1e300", "\"\"", "\"x\"", "[]", "{}", "[0]");

  private Path folder;

  @BeforeTry
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("fuzz");
  }

  @AfterTry
  void removeFolder() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private static <T> T any(List<T> items, Random random) {
    return items.get(random.nextInt(items.size()));
  }

  @Property(tries = 300, seed = "1")
  void aLogWithWordsAndLinesAstray(@ForAll Random random) {
    String sample = any(TestLog.samples(), random);
    List<String> lines = new ArrayList<>(TestLog.sample(sample).lines().toList());
    switch (random.nextInt(5)) {
      case 0 -> lines.remove(random.nextInt(lines.size()));
      case 1 -> lines.add(random.nextInt(lines.size()), any(lines, random));
      default -> {}
    }
    String text = String.join("\n", lines);
    MatchResult word = any(WORD.matcher(text).results().toList(), random);
    String damaged =
        text.substring(0, word.start()) + any(WORDS, random) + text.substring(word.end());
    try {
      assertThat(TestLog.of(folder, sample, damaged).reported().rows("results.csv"))
          .as(damaged)
          .isNotEmpty();
    } catch (BadInput refused) {
      assertThat(refused).as(damaged).hasMessageContaining("job.log");
    }
  }

  @Property(tries = 150, seed = "1")
  void aRunWithOneValueAstray(@ForAll Random random) throws IOException {
    Path run =
        random.nextInt(3) > 0
            ? TestRun.withFailedGates(folder).folder
            : new SimulatedLinks(folder.resolve("links"), 4, 1)
                .run((a, b) -> a + b == 5 ? 10 : 20)
                .folder();
    try (Stream<Path> files = Files.walk(run)) {
      damage(
          any(
              files.filter(file -> file.toString().matches(".*\\.jsonl?")).sorted().toList(),
              random),
          random,
          1);
    }
    try {
      assertThat(Reports.write(StoredRun.open(run))).isNotEmpty();
    } catch (BadInput refused) {
      assertThat(refused).hasMessageContaining(run.toString());
    }
    try {
      assertThat(new HistoryPage(folder).write()).isNotEmptyFile();
    } catch (BadInput refused) {
      assertThat(refused).hasMessageContaining(folder.toString());
    }
  }

  @Property(tries = 100, seed = "1")
  void aTraceWithOneValueAstray(@ForAll Random random) throws IOException {
    SimulatedJob job = new SimulatedJob(2, any(List.of(SimulatedJob.TraceLayout.values()), random));
    job.steps(
        2,
        () -> {
          job.compute(rank -> 1000 + 400 * rank);
          job.allReduce(25_000, 100);
        });
    Path traces = job.write(folder.resolve("traces"), List.of(0, 1));
    damage(traces.resolve("rank1.json"), random, Integer.MAX_VALUE);
    try {
      TraceReports.write(
          JobAnalysis.of(TraceFiles.read(List.of(traces)), Optional.empty()),
          folder.resolve("why"));
      assertThat(folder.resolve("why/collectives.csv")).content().doesNotContain("NaN", "Infinity");
    } catch (BadInput refused) {
      assertThat(refused).hasMessageContaining("rank");
    }
  }

  /**
   * Only among the first {@code items} of an array, or a run's samples would draw all the damage.
   */
  private static void damage(Path file, Random random, int items) throws IOException {
    List<JsonNode> records =
        JSON.readerFor(JsonNode.class).<JsonNode>readValues(file.toFile()).readAll();
    List<Consumer<JsonNode>> places = new ArrayList<>();
    records.forEach(record -> addPlaces(record, items, places));
    any(places, random).accept(JSON.readTree(any(VALUES, random)));
    Files.write(file, records.stream().map(JsonNode::toString).toList());
  }

  private static void addPlaces(JsonNode node, int items, List<Consumer<JsonNode>> places) {
    if (node instanceof ObjectNode object) {
      object
          .properties()
          .forEach(field -> {
            places.add(value -> object.set(field.getKey(), value));
            addPlaces(field.getValue(), items, places);
          });
    } else if (node instanceof ArrayNode array) {
      IntStream.range(0, Math.min(items, array.size()))
          .forEach(at -> {
            places.add(value -> array.set(at, value));
            addPlaces(array.get(at), items, places);
          });
    }
  }
}
