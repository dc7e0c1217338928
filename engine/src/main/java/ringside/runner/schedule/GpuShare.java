package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.survey.GpuSurvey.Platform;
import ringside.machine.survey.GpuSurvey.State;
import ringside.machine.topology.Topology;
import ringside.machine.topology.VisibleGpu;
import ringside.plan.BackendKind;
import ringside.plan.Bytes;
import ringside.plan.DeviceKind;
import ringside.plan.HostIds;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.wire.Job;

/**
 * How one launch uses a host's GPUs.
 *
 * @param topology the host with only the GPUs that the launch sees
 * @param gpuOfRank each local rank's place among the platform's GPUs
 */
record GpuShare(String host, Platform platform, Topology topology, List<Integer> gpuOfRank) {
  /** What a rank's context and NCCL's own buffers take; a quarter of a small GPU at most. */
  private static final long RESERVED_BYTES = Bytes.GIB;

  /** The GPUs for this value of {@code device}; none for host memory. */
  static Optional<Platform> platform(DeviceKind asked, GpuSurvey survey) {
    if (asked == DeviceKind.HOST) {
      return Optional.empty();
    }
    Optional<Platform> found =
        asked == DeviceKind.AUTO
            ? survey.first(State.READY).or(() -> survey.first(State.UNUSABLE))
            : Optional.of(survey.platform(asked));
    if (found.isPresent() && found.get().state() != State.READY) {
      throw new CannotRun(
          "device %s cannot run: %s To measure host memory instead, pass --device host."
              .formatted(Names.of(found.get().kind()), found.get().problem()));
    }
    return found;
  }

  /** With a single GPU, {@code auto} takes what can run; with more, only NCCL is what was meant. */
  BackendKind backend(Settings series) {
    BackendKind asked = series.get(Words.BACKEND);
    boolean refused =
        isShared() && !HostIds.differByRank(series.variables().getOrDefault(HostIds.VARIABLE, ""));
    boolean ncclCanRun = !refused && platform.collectives() != null;
    if (asked == BackendKind.MPI
        || (asked == BackendKind.AUTO && platform.gpus().size() == 1 && !ncclCanRun)) {
      return BackendKind.MPI;
    }
    if (refused) {
      throw new BadInput(
          "NCCL needs a GPU for each rank, but %s ranks have %s on %s; use fewer ranks, or backend mpi"
              .formatted(
                  gpuOfRank.size(), used().size() == 1 ? "1 GPU" : used().size() + " GPUs", host));
    }
    if (!ncclCanRun) {
      throw new CannotRun(platform.collectivesProblem());
    }
    return BackendKind.NCCL;
  }

  /** The bytes for a rank's buffers, on the fullest GPU. */
  long sharePerRank(double memoryFactor) {
    return used().stream()
        .mapToLong(gpu -> {
          long free = freePerRank(gpu);
          return Math.min((long) (free * memoryFactor), free - Math.min(RESERVED_BYTES, free / 4));
        })
        .min()
        .orElseThrow();
  }

  /** Returns what each rank needs. */
  long requireRoomFor(Job job) {
    long perRank = job.buffers() * job.bufferBytes();
    for (VisibleGpu gpu : used()) {
      if (perRank >= freePerRank(gpu)) {
        throw new BadInput(
            "size %s needs %s on GPU %s of %s, which has %s free; choose smaller sizes, or write: sizes from: 8.B, to: max"
                .formatted(
                    Bytes.text(job.bufferBytes()),
                    Bytes.text(perRank * ranksOn(gpu)),
                    gpu.index(),
                    host,
                    Bytes.text(gpu.freeBytes())));
      }
    }
    return perRank;
  }

  List<Warning> warnings(Job job) {
    List<Warning> warnings = new ArrayList<>();
    boolean collectives =
        job.tasks().stream().anyMatch(one -> !one.settings().get(Words.OP).has(Op.Trait.COPIES));
    if (isShared()) {
      warnings.add(
          new Warning(
              "%s ranks share GPUs on %s%s."
                  .formatted(
                      gpuOfRank.size(),
                      host,
                      collectives
                          ? ", so this measures the host and copies, not links between GPUs"
                          : ", and so compete for them"),
              "Give each rank a GPU of its own."));
    } else if (job.ranks() == 1 && collectives) {
      warnings.add(
          new Warning(
              "With one rank on one GPU, a collective is a copy: within the GPU under NCCL, to the"
                  + " host and back under staged MPI. Read algbw as that copy's speed and the"
                  + " smallest size's time as its launch cost; busbw means nothing.",
              "Use two or more GPUs to measure links, or experiments/gpu-copies.groovy for PCIe."));
    }
    for (VisibleGpu gpu : used()) {
      if (gpu.otherProcesses() > 0) {
        warnings.add(
            new Warning(
                "Another process is using GPU %s (%s) on %s, which can slow every timing."
                    .formatted(gpu.index(), gpu.pci(), host),
                "Stop it, or leave that GPU out; nvidia-smi names the process."));
      }
    }
    return warnings;
  }

  private List<VisibleGpu> used() {
    return gpuOfRank.stream().distinct().map(platform.gpus()::get).toList();
  }

  private boolean isShared() {
    return used().size() < gpuOfRank.size();
  }

  private int ranksOn(VisibleGpu gpu) {
    return Collections.frequency(gpuOfRank, gpu.index());
  }

  private long freePerRank(VisibleGpu gpu) {
    return gpu.freeBytes() / ranksOn(gpu);
  }
}
