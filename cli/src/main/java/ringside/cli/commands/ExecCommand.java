package ringside.cli.commands;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import ringside.fault.BadInput;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;
import ringside.machine.placement.Affinity;
import ringside.machine.placement.Execve;
import ringside.machine.placement.ThisProcess;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.topology.Topology;
import ringside.plan.AffinityMode;
import ringside.plan.CpuSet;
import ringside.plan.Profile;
import ringside.plan.Words;

@Command(
    name = "exec",
    customSynopsis = CommandName.IN_HELP + " exec [OPTION...] [NAME=value...] -- COMMAND...",
    description = "Runs any command with the best GPUs, an affinity and a profile.",
    preprocessor = ExecCommand.Splitter.class)
final class ExecCommand implements Callable<Integer> {
  // As shells return them.
  private static final int NOT_RUNNABLE = 126;
  private static final int NOT_FOUND = 127;

  @Option(
      names = "--ngpus",
      paramLabel = "N",
      description = "Default: the command's --ngpus, --nproc_per_node or --nproc-per-node.")
  private @Nullable Integer ngpus;

  @Option(names = "--profile", paramLabel = "NAME", description = "zentorch.")
  private String profile = "none";

  @Option(names = "--dry-run", description = "Only prints what it would set.")
  private boolean dryRun;

  @Mixin private final PlacementOptions options = new PlacementOptions();

  @Spec private @Nullable CommandSpec spec;

  private List<String> words = List.of();

  /** Keeps the overrides and the command from picocli, which would read options in them. */
  static final class Splitter implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> arguments, CommandSpec spec, ArgSpec unused, Map<String, Object> info) {
      ExecCommand command = (ExecCommand) spec.userObject();
      command.words = List.copyOf(arguments.reversed());
      arguments.clear();
      arguments.addAll(command.split(command.words).options().reversed());
      return false;
    }
  }

  private ExecLine split(List<String> line) {
    Map<String, OptionSpec> known = Objects.requireNonNull(spec).optionsMap();
    return ExecLine.split(
        line,
        word ->
            Optional.ofNullable(known.get(word))
                .filter(option -> option.arity().min() > 0)
                .isPresent());
  }

  @Override
  public Integer call() {
    Invocation invocation = new Invocation();
    ExecLine line = split(invocation.arguments(words));
    if (line.command().isEmpty()) {
      throw new BadInput("exec needs a command, as in: exec --ngpus 2 -- python train.py");
    }
    ExecPlan plan = plan(line, invocation.environment());
    plan.log().forEach(ExecCommand::log);
    if (dryRun) {
      return ExitCode.OK;
    }
    plan.pinned().ifPresent(ThisProcess::pin);
    if (invocation.wasHandedOver()) {
      ThisProcess.endWithParent();
    }
    int errno = Execve.become(line.command(), plan.changes(), invocation.blockedSignals());
    log("cannot run '" + line.command().getFirst() + "': " + Execve.describe(errno));
    return errno == Execve.NOT_FOUND ? NOT_FOUND : NOT_RUNNABLE;
  }

  private ExecPlan plan(ExecLine line, Map<String, String> environment) {
    boolean zentorch = Words.PROFILE.parse(profile) == Profile.ZENTORCH;
    Affinity affinity = options.affinity(AffinityMode.NONE);
    boolean pins = affinity.mode() != AffinityMode.NONE;
    if (ngpus != null && ngpus < 1) {
      throw new BadInput("--ngpus must be at least 1, not " + ngpus);
    }
    ExecPlan plan = new ExecPlan(environment, line.overrides());
    Optional<Integer> count = Optional.ofNullable(ngpus).or(line::gpuCount);
    CpuSet allowed = ThisProcess.allowedCpus();
    if (count.isPresent() || pins || options.readsFile()) {
      // From another process, so that the command inherits nothing from the GPUs' libraries.
      Map<String, String> overrides = split(words).overrides();
      Topology host = options.host(overrides, () -> GpuSurvey.under(overrides));
      if (count.isPresent()) {
        host =
            ngpus == null
                ? plan.chooseGpusIfEnough(host, count.get())
                : plan.chooseGpus(host, ngpus);
      }
      allowed = dryRun && !host.cores().isEmpty() ? options.allowedOn(host) : allowed;
      if (pins) {
        plan.pin(host, allowed, affinity, count);
      }
    }
    if (zentorch) {
      plan.addZentorch(allowed);
    }
    return plan;
  }

  // One write for each line, as several ranks share the stream.
  private static void log(String line) {
    System.err.writeBytes(("exec: " + line + "\n").getBytes(StandardCharsets.ISO_8859_1));
    System.err.flush();
  }
}
