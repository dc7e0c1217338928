package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.coordinator.tuning.OpenMpiAlgorithms;
import ringside.coordinator.tuning.OpenMpiSafety;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.TuningColumns;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.render.export.OpenMpiRules;
import ringside.run.StoredRun;
import ringside.runner.launch.McaVariables;
import ringside.runner.launch.OpenMpi;

/** Runs {@code legal_calls.c} under rules files, on real Open MPI 4.1 and 5. */
class OpenMpiSafetyIT {
  private static final int MIN_RANKS = 2;
  private static final int MAX_RANKS = 7;

  /** Each candidate gets a size range of its own, above the largest segment size. */
  private static final int FIRST_BYTES = 160 * 1024;

  private static final int RANGE_BYTES = 1024;

  /** A program's timeout, in seconds: where a hang is expected, and where none is. */
  private static final int SHORT_TIMEOUT = 5;

  private static final int LONG_TIMEOUT = 240;

  /** The shim adds a second to every other all-reduce algorithm. */
  private static final String SEGMENTED_RING_WINS =
      "device host; ranks 2; sizes 64.KiB; trials 3; warmups 0\n" + MpiShim.line("even");

  @TempDir Path directory;

  private record Case(Op op, Candidate candidate, int bytes) {
    OpenMpiSafety classify() {
      return OpenMpiSafety.classify(op, candidate);
    }

    Rule toRule(int rankCount) {
      return new Rule(new Target(op, rankCount, 1), bytes, bytes + RANGE_BYTES - 1, candidate);
    }

    String formatResult(int rankCount, String verdict) {
      return "%s %s %s %s".formatted(Names.of(op), bytes, rankCount, verdict);
    }
  }

  /** One Open MPI, with the test program compiled against it. */
  private final class Installation {
    private final int majorVersion;
    private final Runner runner = new Runner(directory);
    private final OpenMpi mpi;
    private final List<Case> cases = new ArrayList<>();

    Installation(int majorVersion) {
      this.majorVersion = majorVersion;
      String path =
          majorVersion == 5 ? OpenMpi5.prefix().resolve("bin").toString() : System.getenv("PATH");
      mpi = OpenMpi.find(Map.of("PATH", path));
      McaVariables mca = McaVariables.of(mpi);
      for (Op op : OpenMpiRules.COLLECTIVES.keySet()) {
        int bytes = FIRST_BYTES;
        for (Candidate candidate : OpenMpiAlgorithms.listCandidates(mca, op)) {
          cases.add(new Case(op, candidate, bytes));
          bytes += RANGE_BYTES;
        }
      }
      runner
          .env("OMPI_CC", "gcc")
          .env("OMPI_MCA_coll_tuned_use_dynamic_rules", "1")
          .program(mpi.mpirun().resolveSibling("mpicc").toString())
          .command(
              "-Wall",
              "-Wextra",
              "-Werror",
              "-O2",
              Runner.ROOT.resolve("cli/src/test/c/legal_calls.c").toString(),
              "-o",
              "legal_calls")
          .expectExit(0);
      runner.program(mpi.mpirun().toString(), "--allow-run-as-root", "--oversubscribe");
    }

    List<Case> listCases(OpenMpiSafety safety) {
      return cases.stream().filter(one -> one.classify() == safety).toList();
    }

    Case findCase(Op op, String name) {
      return cases.stream()
          .filter(one -> one.op == op && one.candidate.name().equals(name))
          .findAny()
          .orElseThrow();
    }

    Runner.Result run(List<Rule> rules, List<Case> calls, int minRanks, int maxRanks, int timeout) {
      Path file = runner.write("openmpi.rules", OpenMpiRules.format(rules, majorVersion));
      List<String> arguments =
          new ArrayList<>(List.of("--bind-to", "none", "-n", "" + maxRanks, "./legal_calls"));
      arguments.addAll(List.of("" + timeout, "" + minRanks));
      calls.forEach(call -> arguments.addAll(List.of(Names.of(call.op), "" + call.bytes)));
      return runner
          .env("OMPI_MCA_coll_tuned_dynamic_rules_filename", file.toString())
          .command(arguments.toArray(String[]::new));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void everyDeployableAlgorithmIsCorrectOnTwoToSevenRanks(int majorVersion) {
    Installation installation = new Installation(majorVersion);
    List<Case> deployable = installation.listCases(OpenMpiSafety.ALWAYS_CORRECT);
    List<Rule> rules = new ArrayList<>();
    for (int rankCount = MIN_RANKS; rankCount <= MAX_RANKS; rankCount++) {
      for (Case one : deployable) {
        if (one.op != Op.BARRIER) {
          rules.add(one.toRule(rankCount));
        }
      }
      // A barrier has no size, so each rank count gets one algorithm.
      String barrier =
          List.of("two_proc", "linear", "double_ring", "recursive_doubling", "bruck", "tree")
              .get(rankCount - MIN_RANKS);
      Candidate candidate = installation.findCase(Op.BARRIER, barrier).candidate;
      rules.add(new Rule(new Target(Op.BARRIER, rankCount, 1), 0, 0, candidate));
    }
    // The ops without rules must work with the file too, which also shows that their calls are
    // legal.
    List<Case> calls = new ArrayList<>(deployable);
    calls.addAll(installation.listCases(OpenMpiSafety.NEEDS_SEND_ARGUMENTS));

    Runner.Result result = installation.run(rules, calls, MIN_RANKS, MAX_RANKS, LONG_TIMEOUT);

    assertThat(installation.listCases(OpenMpiSafety.UNKNOWN)).isEmpty();
    assertThat(deployable)
        .contains(
            installation.findCase(Op.ALL_REDUCE, "rabenseifner"),
            installation.findCase(Op.BROADCAST, "basic_linear"));
    assertThat(result.expectExit(0).out().lines())
        .containsExactlyElementsOf(
            IntStream.rangeClosed(MIN_RANKS, MAX_RANKS)
                .boxed()
                .flatMap(ranks -> calls.stream().map(call -> call.formatResult(ranks, "correct")))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void everyExcludedReductionComputesWrongData(int majorVersion) {
    Installation installation = new Installation(majorVersion);
    List<Case> excluded = installation.listCases(OpenMpiSafety.NEEDS_COMMUTATIVITY);
    List<Rule> rules = excluded.stream().map(one -> one.toRule(4)).toList();

    Runner.Result result = installation.run(rules, excluded, 4, 4, LONG_TIMEOUT);

    assertThat(excluded).contains(installation.findCase(Op.ALL_REDUCE, "ring"));
    assertThat(result.out().lines())
        .containsAll(excluded.stream().map(one -> one.formatResult(4, "wrong")).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void excludedTransfersFailOnLegalArguments(int majorVersion) {
    Installation installation = new Installation(majorVersion);
    List<Case> excluded =
        List.of(
            installation.findCase(Op.BROADCAST, "chain/16KiB"),
            installation.findCase(Op.BROADCAST, "scatter_allgather"),
            installation.findCase(Op.GATHER, "binomial"),
            installation.findCase(Op.SCATTER, "binomial"),
            installation.findCase(Op.ALL_GATHER, "ring"),
            installation.findCase(Op.ALL_TO_ALL, "pairwise"));

    assertThat(excluded)
        .allSatisfy(one -> {
          Runner.Result result =
              installation.run(List.of(one.toRule(4)), List.of(one), 4, 4, SHORT_TIMEOUT);

          assertThat(one.classify().findRejectionReason(false)).isPresent();
          assertThat(one.classify().findRejectionReason(true)).isEmpty();
          assertThat(result.exit()).isNotZero();
          assertThat(result.out()).doesNotContain(one.formatResult(4, "correct"));
        });
  }

  @Test
  void defaultTuningNeverRunsAnExcludedAlgorithm() throws IOException {
    Runner runner = new Runner(directory);
    TuneIT.script(runner, SEGMENTED_RING_WINS + "ops all_reduce, gather");

    Runner.Result result = runner.command("tune", "t.groovy", "--out", "t").expectExit(0);

    List<String> measured = new ArrayList<>();
    StoredRun.open(directory.resolve("t/run"))
        .forEachMeasurement(
            one -> measured.add(one.settings().columns().get(TuningColumns.CANDIDATE)));
    assertThat(measured)
        .contains("rabenseifner")
        .doesNotContain("ring", "segmented_ring/16KiB", "binomial");
    assertThat(result.out()).contains("Nothing to gain");
    assertThat(result.err()).contains("gather is not tuned", "--assume-commutative");
    assertThat(Files.readString(directory.resolve("t/openmpi.rules"))).doesNotContain("gather");
    assertThat(Files.readString(directory.resolve("t/report.md")))
        .containsPattern("ring.*requires commutative reduction operations");
  }

  @Test
  void assumeCommutativeDeploysAnExcludedAlgorithmAndNamesItsRequirement() throws IOException {
    Runner runner = new Runner(directory);
    TuneIT.script(runner, SEGMENTED_RING_WINS);

    runner.command("tune", "t.groovy", "--out", "t", "--assume-commutative").expectExit(0);

    assertThat(Files.readString(directory.resolve("t/openmpi.rules"))).contains("65536 5 4 16384");
    assertThat(Files.readString(directory.resolve("t/tuning.env")))
        .contains("the rules for all_reduce require commutative reduction operations");
  }
}
