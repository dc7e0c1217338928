package ringside.rank;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import ringside.fault.Warning;
import ringside.machine.survey.LockedMemory;
import ringside.plan.DeviceKind;
import ringside.plan.LinkPlan;
import ringside.plan.Series;
import ringside.plan.Step;
import ringside.plan.Task;
import ringside.plan.Words;
import ringside.plan.Workload.Transfer;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.measure.GroupCommunicators;
import ringside.rank.measure.PauseMeter;
import ringside.rank.measure.Prober;
import ringside.rank.verify.Verifier;
import ringside.run.Measurement;
import ringside.run.Probe;
import ringside.wire.Job;
import ringside.wire.Message;
import ringside.wire.Serial;

/** Takes a rank through a job's points, in step with the other ranks and with the runner. */
final class JobRunner {
  private final Job job;
  private final RankResources resources;
  private final RunnerLink runner;
  private final RankPlacement placement;
  private final Communicator world;
  private byte[] introduced = {};
  private final Prober prober;
  private List<List<Integer>> groups = List.of();
  private Optional<GroupCommunicators> joined = Optional.empty();

  JobRunner(Job job, RankResources resources, RunnerLink runner, RankPlacement placement) {
    this.job = job;
    this.resources = resources;
    this.runner = runner;
    this.placement = placement;
    this.world = resources.world();
    // A network's time does not follow the CPUs' state, which would then excuse a slower link.
    boolean sharesMemory =
        job.settings().get(Words.DEVICE) == DeviceKind.HOST && job.settings().get(Words.NODES) == 1;
    this.prober = new Prober(world, sharesMemory);
  }

  void run() {
    introduce();
    Consumer<Warning> warn = warning -> runner.tell(new Message.Warned(warning));
    if (job.settings().get(Words.NODES) > 1) {
      LockedMemory.warning(Path.of("/"), job.buffers() * job.bufferBytes()).ifPresent(warn);
    }
    RankBuffers buffers = new RankBuffers(resources, job);
    try (Verifier verifier = new Verifier(resources.device(), warn);
        PauseMeter pauses = job.isBurnIn() ? new PauseMeter() : null) {
      for (Task task : job.tasks()) {
        PointRunner points = pointsOf(task, buffers, verifier);
        switch (task) {
          case LinkPlan links -> new LinkRunner(job, world, points, runner).run(links);
          case Series series -> measure(series, points, Optional.empty());
        }
        introduce();
      }
      if (goesRoundAgain()) {
        burnIn(buffers, verifier, Objects.requireNonNull(pauses));
      }
      regroup(List.of());
    }
  }

  private PointRunner pointsOf(Task task, RankBuffers buffers, Verifier verifier) {
    if (buffers.mustChangeFor(task.settings())) {
      regroup(List.of());
    }
    return new PointRunner(
        resources, buffers.of(task.settings()), verifier, () -> runner.showProgress(job.timeout()));
  }

  private boolean goesRoundAgain() {
    return world.max(world.rank() == 0 && runner.wantsAnotherPass() ? 1 : 0)[0] == 1;
  }

  /** {@code pauses} has run since the first pass, whose pauses are reported with the next point. */
  private void burnIn(RankBuffers buffers, Verifier verifier, PauseMeter pauses) {
    do {
      for (Task task : job.tasks()) {
        if (task instanceof Series series) {
          measure(series, pointsOf(task, buffers, verifier), Optional.of(pauses));
        }
      }
    } while (goesRoundAgain());
  }

  private void regroup(List<List<Integer>> wanted) {
    if (!wanted.equals(groups)) {
      joined.ifPresent(GroupCommunicators::close);
      groups = wanted;
      joined = groups.isEmpty() ? Optional.empty() : GroupCommunicators.join(world, groups);
    }
  }

  // Told again if a mask has changed: NCCL starts and pins threads of its own at its first calls.
  private void introduce() {
    List<RankDescription> ranks =
        world.gather(RankDescription.of(placement, resources.gpu()), RankDescription.class);
    // The first call of a record's equals would cost every launch a tenth of a second.
    byte[] described = Serial.bytes(new ArrayList<>(ranks));
    if (world.rank() == 0 && !Arrays.equals(described, introduced)) {
      introduced = described;
      runner.tell(RankDescription.join(ranks, resources.libraries(job), placement));
    }
    world.barrier().run(0);
  }

  /** Only the later passes of a burn-in read the meter. */
  private void measure(Series series, PointRunner points, Optional<PauseMeter> pauses) {
    regroup(series.groups());
    boolean someSitOut = series.groups().stream().mapToInt(List::size).sum() < world.size();
    for (long size : series.sizes()) {
      List<Probe> probes = new ArrayList<>(prober.probe());
      PointOutcome own =
          joined
              .map(playing ->
                  switch (series.workload(size)) {
                    case Transfer transfer ->
                        points.run(
                            playing,
                            series.settings(),
                            transfer,
                            size == series.sizes().getFirst());
                    case Step step ->
                        StepRunner.run(points, playing, series, step, pauses.isEmpty());
                  })
              .orElse(PointOutcome.SAT_OUT);
      if (someSitOut) {
        world.awaitQuietly();
      }
      probes.addAll(prober.probe());
      List<PointOutcome> all = world.gather(own, PointOutcome.class);
      Optional<List<Message.Vitals>> vitals = pauses.map(this::gatherVitals);
      if (world.rank() == 0) {
        List<Measurement> measured = PointOutcome.join(job, series, size, all, probes);
        runner.tell(
            vitals.isPresent()
                ? new Message.Repeated(measured, vitals.get())
                : new Message.Measured(measured));
      }
      // Nobody starts the next point while the runner is busy with this one.
      world.barrier().run(0);
    }
  }

  private List<Message.Vitals> gatherVitals(PauseMeter pauses) {
    String throttling = resources.gpu().map(RankGpu::throttling).orElse("");
    return world.gather(new Message.Vitals(pauses.takeNanos(), throttling), Message.Vitals.class);
  }
}
