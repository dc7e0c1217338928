package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import ringside.dsl.Scripts;
import ringside.plan.Plan;
import ringside.run.Check;
import ringside.run.Measurement;

class ExperimentsIT {
  /** Each is given to the scripts that ask for it. The limits allow for a test beside this one. */
  private static final Map<String, String> QUICK =
      Map.of(
          "budget",
          "5ms",
          "launches",
          "1",
          "sizes",
          "64..1K",
          "busbw",
          "0.000001GBps",
          "alpha",
          "1s");

  /** The others are still checked, and some run in other tests. */
  private static final String SHORT_FORM = "nightly.groovy";

  @TempDir Path folder;

  private static List<Path> all() throws IOException {
    try (Stream<Path> files = Files.list(Runner.ROOT.resolve("experiments"))) {
      return files.filter(file -> file.toString().endsWith(".groovy")).sorted().toList();
    }
  }

  static List<Path> scripts() throws IOException {
    return all().stream().filter(file -> Runner.THOROUGH || file.endsWith(SHORT_FORM)).toList();
  }

  @Test
  void everyScriptPassesCheck() throws IOException {
    Stream<String> words = Stream.concat(Stream.of("check"), all().stream().map(Path::toString));
    new Runner(folder).command(words.toArray(String[]::new)).expectExit(0);
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void theScriptRunsWithRightData(Path script) {
    List<Plan.Source> sources = Scripts.load(script, Map.of()).sources();
    List<String> options = new ArrayList<>();
    QUICK.forEach((name, value) -> {
      if (sources.stream().anyMatch(source -> source.text().contains("param('" + name + "'"))) {
        options.add("-P" + name + "=" + value);
      }
    });

    boolean needsGpus = script.getFileName().toString().startsWith("gpu-");
    Runner.Result result =
        (needsGpus ? GpuDoubles.onCuda(folder, 2) : new Runner(folder))
            .startScript(script, options.toArray(String[]::new))
            .await()
            .expectExit(0);
    List<Check> checks =
        new ArrayList<>(result.measurements().stream().map(Measurement::check).toList());
    result
        .stored()
        .forEachLinkRound(round ->
            checks.add(round.faults().isEmpty() ? Check.OK : round.faults().getFirst().check()));
    assertThat(checks).isNotEmpty().containsOnly(Check.OK);
  }
}
