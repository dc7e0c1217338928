package ringside.rank;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.machine.ffi.Environment;
import ringside.machine.survey.DriverFiles;
import ringside.machine.survey.GpuStack;
import ringside.machine.survey.NoGpu;
import ringside.machine.survey.ScratchReclaim;
import ringside.plan.CudaBinding;
import ringside.plan.DeviceKind;
import ringside.rank.backend.Backend;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Peers;
import ringside.rank.backend.copy.CopyBackend;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.backend.mpi.GpuMpiBackend;
import ringside.rank.backend.mpi.Mpi;
import ringside.rank.backend.mpi.MpiAwareness;
import ringside.rank.backend.nccl.Nccl;
import ringside.rank.backend.nccl.NcclBackend;
import ringside.rank.backend.nccl.NcclLog;
import ringside.rank.device.GpuDevice;
import ringside.rank.device.GpuRuntime;
import ringside.rank.device.GpuRuntime.Identity;
import ringside.rank.device.cuda.Nvml;
import ringside.rank.device.hip.HipRuntime;
import ringside.rank.survey.Discovery;
import ringside.run.GpuInfo;
import ringside.run.LaunchInfo.Library;

/** A rank's GPU: its device, its record, and the backends that run on it. */
public final class RankGpu {
  private final GpuStack vendor;
  private final GpuRuntime runtime;
  private final GpuDevice device;
  private final GpuInfo info;
  private final Optional<Nvml.Sensors> sensors;
  private final Consumer<Warning> warn;
  private final Set<String> throttlesTold = new HashSet<>();
  private @Nullable Nccl nccl;

  private RankGpu(
      GpuStack vendor,
      GpuRuntime runtime,
      CudaBinding binding,
      int index,
      Identity identity,
      Consumer<Warning> warn) {
    this.vendor = vendor;
    this.runtime = runtime;
    this.warn = warn;
    device = new GpuDevice(runtime, index, binding);
    device.practiseWaiting(GpuDevice.Watch.NONE);
    Optional<Nvml> nvml = vendor == GpuStack.NVIDIA ? Nvml.open() : Optional.empty();
    sensors = nvml.flatMap(library -> library.at(identity.pci()));
    info = describe(index, identity, Discovery.driverVersion(vendor, nvml));
  }

  /**
   * Takes one of the visible GPUs, and hides none of the others. Call before MPI starts, which
   * binds itself to the GPU that is current then.
   *
   * @param oneOfSeveral whether other ranks of the host are to have other GPUs
   */
  public static RankGpu open(
      DeviceKind kind,
      CudaBinding binding,
      int planned,
      boolean oneOfSeveral,
      Consumer<Warning> warn) {
    NcclLog.reserve();
    GpuStack vendor = GpuStack.of(kind);
    GpuRuntime runtime;
    try {
      runtime = Discovery.start(vendor);
    } catch (NoGpu none) {
      throw new CannotRun(none.getMessage() + " " + none.fix(), none);
    }
    List<Identity> visible = runtime.visible();
    // A launcher that gives each task one GPU has made the choice.
    int index = visible.size() == 1 ? 0 : planned;
    if (visible.size() == 1 && oneOfSeveral) {
      warn.accept(
          new Warning(
              "The launcher shows each rank only one GPU, which can keep ranks from using the"
                  + " links between their GPUs.",
              "Under Slurm, ask with --gpus-per-node, not --gpus-per-task or --gpu-bind."));
    }
    if (index >= visible.size()) {
      throw new CannotRun(
          "it is to use GPU %s, but sees only %s GPUs. Show every rank all GPUs of its host."
              .formatted(index, visible.size()));
    }
    return new RankGpu(vendor, runtime, binding, index, visible.get(index), warn);
  }

  public GpuDevice device() {
    return device;
  }

  public GpuInfo info() {
    return info;
  }

  private GpuInfo describe(int index, Identity identity, String driver) {
    return new GpuInfo(
        index,
        identity.model(),
        identity.uuid(),
        identity.pci(),
        identity.totalBytes(),
        driver,
        sensors.map(Nvml.Sensors::smClock).orElse(0),
        sensors.map(Nvml.Sensors::maxSmClock).orElse(0),
        sensors.map(Nvml.Sensors::memoryClock).orElse(0),
        throttleReasons(),
        sensors.flatMap(Nvml.Sensors::readPcieLink).orElse(null));
  }

  public List<Library> libraries(boolean withNccl) {
    List<Library> libraries = new ArrayList<>(List.of(runtime.library()));
    if (withNccl) {
      libraries.add(nccl().library());
    }
    return libraries;
  }

  /** Call right after a timing, while the GPU is still under its load. */
  public void warnOfThrottling() {
    for (String reason : throttleReasons()) {
      if (throttlesTold.add(reason)) {
        warn.accept(
            new Warning(
                "The GPU %s lowered its clock during the run (%s).".formatted(info.uuid(), reason),
                "Check its cooling and power limit: nvidia-smi -q -d PERFORMANCE."));
      }
    }
  }

  /** Such as {@code GPU 3: heat}; empty at its full clock. */
  String throttling() {
    List<String> reasons = throttleReasons();
    return reasons.isEmpty() ? "" : "GPU " + info.index() + ": " + String.join(", ", reasons);
  }

  /** Moves the host's end of a copy into pinned memory. */
  public Operation locate(Operation operation) {
    return switch (operation.op()) {
      case HOST_TO_DEVICE ->
          operation.at(device.pinnedTwin(operation.layout().send()), operation.layout().receive());
      case DEVICE_TO_HOST ->
          operation.at(operation.layout().send(), device.pinnedTwin(operation.layout().receive()));
      default -> operation;
    };
  }

  public Backend copyBackend() {
    return new CopyBackend(device);
  }

  public long allocateForNccl(long bytes) {
    return device.allocate(bytes, nccl().memory().orElse(runtime));
  }

  public Backend ncclBackend(
      int lane, Peers group, NcclBackend.Use use, BufferLayout.Buffers buffers, Duration timeout) {
    if (runtime instanceof HipRuntime hip) {
      ScratchReclaim.warning(
              Environment.get(ScratchReclaim.VARIABLE),
              hip.version(),
              DriverFiles.LIVE.amdProperties(info.pci()))
          .ifPresent(warn);
    }
    try {
      return new NcclBackend(nccl(), device, lane, group, use, buffers, timeout);
    } finally {
      nccl().startUpWarnings().forEach(warn);
    }
  }

  boolean needsSerialCollectives() {
    return nccl().needsSerialCollectives();
  }

  public Backend mpiBackend(Mpi mpi, Communicator timed, Communicator group) {
    return new GpuMpiBackend(
        mpi.backend(timed), device, group, MpiAwareness.ofThisProcess(vendor, mpi));
  }

  private List<String> throttleReasons() {
    return sensors.map(Nvml.Sensors::throttleReasons).orElse(List.of());
  }

  private Nccl nccl() {
    if (nccl == null) {
      nccl = Nccl.load(vendor, runtime);
      nccl.watchStartUp();
    }
    return nccl;
  }
}
