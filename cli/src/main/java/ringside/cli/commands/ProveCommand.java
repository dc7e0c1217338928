package ringside.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import ringside.api.Ringside;
import ringside.api.Run;
import ringside.cli.console.Columns;
import ringside.cli.console.RunConsole;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.survey.GpuSurvey.Platform;
import ringside.machine.survey.GpuSurvey.State;
import ringside.plan.BackendKind;
import ringside.plan.Bytes;
import ringside.plan.CudaBinding;
import ringside.plan.DeviceKind;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Registration;
import ringside.plan.Words;
import ringside.reports.text.Figures;
import ringside.run.LaunchInfo;
import ringside.run.StoredRun;
import ringside.runner.launch.OpenMpi;

@Command(
    name = "prove",
    customSynopsis = CommandName.IN_HELP + " prove [OPTION...]",
    description = "Checks every op and dtype on this machine's GPUs, and times beside nccl-tests.")
final class ProveCommand implements Callable<Integer> {
  private static final int USUAL_LAUNCHES = 8;
  private static final int MOST_SHARING = 64;

  @Option(names = "--out", paramLabel = "DIR", description = "A new folder for the run.")
  private @Nullable Path out;

  @Option(names = "--strict", description = "Exit 1 also if anything is skipped.")
  private boolean strict;

  @Option(
      names = "--share-gpu",
      paramLabel = "N",
      description = "Runs N ranks of NCCL on one GPU, and checks their data only.")
  private @Nullable Integer sharing;

  @Option(
      names = "--launches",
      paramLabel = "N",
      description = "How often Ringside and nccl-tests take turns (default: 8).")
  private @Nullable Integer launches;

  /**
   * What this machine lets be proven.
   *
   * @param noMpi why there is no Open MPI, if there is none
   */
  private record Testbed(Platform gpus, Optional<String> noMpi, int ranks) {
    boolean hasNccl() {
      return gpus.collectives() != null;
    }

    long freeBytes() {
      return gpus.gpus().stream().mapToLong(gpu -> gpu.freeBytes()).min().orElseThrow();
    }

    // Small GPUs get smaller sizes.
    long largest() {
      return Math.min(64 * Bytes.MIB, Long.highestOneBit(freeBytes() / 4));
    }
  }

  @Override
  public Integer call() throws IOException {
    checkOptions();
    Testbed machine = machine();
    List<PeerComparison> peers =
        Stream.of(Op.ALL_REDUCE, Op.ALL_GATHER, Op.ALL_TO_ALL)
            .filter(_ -> machine.hasNccl() && sharing == null)
            .map(op -> new PeerComparison(op, PerfProgram.onPath(op)))
            .toList();
    Ringside script = script(machine, peers.stream().anyMatch(PeerComparison::hasProgram));
    Optional.ofNullable(out).ifPresent(script::out);
    System.err.println("Checking every op and dtype. This takes a few minutes.");
    Run run;
    try (RunConsole console = new TakingTurns(peers, machine.largest())) {
      run = script.listener(console).run();
    }
    StoredRun stored = StoredRun.open(run.folder());
    Checklist list = new Checklist(strict);
    DataCoverage data = new DataCoverage(stored, list);
    listData(machine, data, list);
    List<String> rows = new ArrayList<>();
    peers.forEach(peer -> rows.addAll(peer.judge(stored, list)));
    data.listUnsupported();

    System.out.printf(
        "Data: %s. Report: %s%n%n", data.totals(), run.folder().resolve("report.html"));
    if (!rows.isEmpty()) {
      System.out.println(PeerComparison.HEADING + "\n" + String.join("\n", rows) + "\n");
    }
    list.lines().forEach(System.out::println);
    return Math.max(run.exitCode(), list.exitCode());
  }

  private void checkOptions() {
    if (sharing != null && (sharing < 2 || sharing > MOST_SHARING)) {
      throw new BadInput("--share-gpu takes 2 to " + MOST_SHARING + " ranks, not " + sharing);
    }
    if (launches != null && sharing != null) {
      throw new BadInput("--share-gpu times nothing, so leave out --launches.");
    }
    if (launches != null && (launches < 2 || launches > 1000)) {
      throw new BadInput("--launches takes 2 to 1000, not " + launches);
    }
  }

  private Testbed machine() {
    GpuSurvey survey = GpuSurvey.take();
    Platform gpus =
        survey
            .first(State.READY)
            .orElseThrow(() ->
                new CannotRun(
                    survey
                        .first(State.UNUSABLE)
                        .map(Platform::problem)
                        .orElse(
                            "prove needs a GPU, and finds none. Try: "
                                + CommandName.TYPED
                                + " doctor")));
    if (sharing != null && gpus.collectives() == null) {
      throw new CannotRun("--share-gpu needs NCCL. " + gpus.collectivesProblem());
    }
    try {
      OpenMpi.find(System.getenv());
      return new Testbed(gpus, Optional.empty(), sharing == null ? gpus.gpus().size() : sharing);
    } catch (CannotRun missing) {
      if (sharing != null) {
        throw new CannotRun("--share-gpu needs Open MPI: " + missing.getMessage(), missing);
      }
      return new Testbed(gpus, Optional.of(String.valueOf(missing.getMessage())), 1);
    }
  }

  private Ringside script(Testbed machine, boolean compares) throws IOException {
    int turns = compares ? Objects.requireNonNullElse(launches, USUAL_LAUNCHES) : 1;
    try (InputStream script = ProveCommand.class.getResourceAsStream("prove.groovy")) {
      return Ringside.text(
              "prove.groovy", new String(Objects.requireNonNull(script).readAllBytes(), UTF_8))
          .param("ranks", "" + machine.ranks)
          .param("mpi", "" + machine.noMpi.isEmpty())
          .param("nccl", "" + machine.hasNccl())
          .param("jcuda", "" + machine.gpus.hasJcuda())
          .param("share", "" + (sharing != null))
          .param("size", "" + Math.min(1_000_000, machine.freeBytes() / 1000))
          .param("largest", "" + machine.largest())
          .param("launches", "" + turns)
          .param("warmups", "" + PerfProgram.WARMUPS)
          .param("calls", "" + PerfProgram.CALLS);
    }
  }

  private void listData(Testbed machine, DataCoverage data, Checklist list) {
    boolean cuda = machine.gpus.kind() == DeviceKind.CUDA;
    String nccl = cuda ? "NCCL" : "RCCL";
    if (machine.hasNccl()) {
      String ranks = " on " + Figures.count(machine.ranks, "rank");
      data.list("Every op, dtype and reduction of " + nccl + ranks, "types", _ -> true);
      data.list(
          nccl + " in place, in graphs and timed by events",
          "forms",
          one -> one.find(Words.BACKEND).equals(Optional.of(BackendKind.NCCL)));
      data.list(
          "registration local",
          "registration",
          one -> one.get(Words.REGISTRATION) == Registration.LOCAL);
      data.list("A step on three streams", "step", _ -> true);
      if (sharing == null) {
        data.listSymmetric("registration symmetric", "registration");
      } else {
        list.excluded("registration symmetric", "it needs GPUs that reach each other directly");
      }
    } else {
      list.failed(nccl + " and its times", machine.gpus.collectivesProblem(), ExitCode.CANNOT_RUN);
    }
    data.list("Copies", "forms", one -> one.get(Words.OP).has(Op.Trait.COPIES));
    for (CudaBinding binding : List.of(CudaBinding.JCUDA, CudaBinding.DIRECT)) {
      String what = "cudaBinding " + Names.of(binding);
      if (cuda && (binding == CudaBinding.DIRECT || machine.gpus.hasJcuda())) {
        data.list(what, "forms", one -> one.get(Words.CUDA_BINDING) == binding);
      } else if (cuda) {
        list.excluded(what, "JCuda has no native library for this processor");
      }
    }
    data.listWhereChecked();
    if (sharing != null) {
      list.excluded(
          "Times, MPI, and links between GPUs",
          "the ranks take turns on one GPU, and reach each other through loopback");
      return;
    }
    String mpi = "MPI on the GPUs' buffers";
    machine.noMpi.ifPresentOrElse(
        why -> list.skipped(mpi, why),
        () ->
            data.list(
                mpi, "forms", one -> one.find(Words.BACKEND).equals(Optional.of(BackendKind.MPI))));
    if (machine.ranks == 1) {
      list.skipped(
          "Collectives between GPUs",
          machine.gpus.gpus().size() == 1
              ? "only one GPU is visible, where a collective is a copy. Try prove --share-gpu 2"
              : "without Open MPI there is one rank, where a collective is a copy");
    }
  }

  /** Gives nccl-tests its turn after each timed launch, while no rank of ours is running. */
  private static final class TakingTurns extends RunConsole {
    private final List<PeerComparison> peers;
    private final long largest;
    private Path folder = Path.of("");

    TakingTurns(List<PeerComparison> peers, long largest) {
      super(Columns.USUAL, true);
      this.peers = peers;
      this.largest = largest;
    }

    @Override
    public void started(Path run) {
      super.started(run);
      folder = run;
    }

    @Override
    public void launchEnded(int number) {
      try {
        for (LaunchInfo launch : StoredRun.open(folder).info().launches()) {
          if (launch.number() == number && launch.experiment().equals(PeerComparison.EXPERIMENT)) {
            for (PeerComparison peer : peers) {
              peer.takeTurn(launch, largest, folder);
            }
          }
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
