package ringside.rank.survey;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CLibrary;
import ringside.machine.survey.DriverFiles;
import ringside.machine.survey.GpuStack;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.survey.GpuSurvey.Platform;
import ringside.machine.survey.GpuSurvey.State;
import ringside.machine.survey.MissingGpus;
import ringside.machine.survey.NoGpu;
import ringside.machine.survey.Visibility;
import ringside.machine.topology.VisibleGpu;
import ringside.rank.backend.nccl.Nccl;
import ringside.rank.device.GpuRuntime;
import ringside.rank.device.GpuRuntime.Identity;
import ringside.rank.device.cuda.CudaDriver;
import ringside.rank.device.cuda.JCudaNatives;
import ringside.rank.device.cuda.Nvml;
import ringside.rank.device.hip.HipRuntime;
import ringside.run.LaunchInfo.Library;

/** Asks each vendor's libraries what this process can see. */
public final class Discovery {
  private Discovery() {}

  /** Writes the survey to the file that the argument names. */
  public static void main(String[] arguments) throws IOException {
    try (var out = new ObjectOutputStream(Files.newOutputStream(Path.of(arguments[0])))) {
      out.writeObject(survey());
    }
  }

  public static GpuRuntime start(GpuStack vendor) throws NoGpu {
    CLibrary library = vendor.openRuntime();
    return vendor == GpuStack.NVIDIA ? CudaDriver.start(library) : HipRuntime.start(library);
  }

  public static GpuSurvey survey() {
    return new GpuSurvey(Stream.of(GpuStack.values()).map(Discovery::platform).toList());
  }

  private static Platform platform(GpuStack vendor) {
    Optional<Visibility> visibility = Visibility.of(vendor, System.getenv());
    try {
      GpuRuntime runtime = start(vendor);
      List<Identity> visible = runtime.visible();
      return visibility
          .flatMap(variable -> variable.fault(visible.size()))
          .map(fault -> Platform.without(vendor.kind(), State.UNUSABLE, fault))
          .orElseGet(() -> ready(vendor, runtime, visible));
    } catch (NoGpu none) {
      return MissingGpus.explain(vendor, none);
    } catch (CannotRun fault) {
      return Platform.without(vendor.kind(), State.UNUSABLE, String.valueOf(fault.getMessage()));
    }
  }

  private static Platform ready(GpuStack vendor, GpuRuntime runtime, List<Identity> visible) {
    Optional<Nvml> nvml = vendor == GpuStack.NVIDIA ? Nvml.open() : Optional.empty();
    List<VisibleGpu> gpus = new ArrayList<>();
    for (Identity gpu : visible) {
      gpus.add(
          describe(
              gpus.size(), visible.size(), gpu, nvml.flatMap(library -> library.at(gpu.pci()))));
    }
    Library collectives = null;
    String collectivesProblem = "";
    try {
      collectives = Nccl.load(vendor, runtime).library();
    } catch (CannotRun fault) {
      collectivesProblem = String.valueOf(fault.getMessage());
    }
    return new Platform(
        vendor.kind(),
        State.READY,
        "",
        List.copyOf(gpus),
        driverVersion(vendor, nvml),
        runtime.library(),
        collectives,
        collectivesProblem,
        vendor == GpuStack.NVIDIA && JCudaNatives.exist());
  }

  public static String driverVersion(GpuStack vendor, Optional<Nvml> nvml) {
    return vendor == GpuStack.AMD
        ? DriverFiles.LIVE.amdDriverVersion()
        : nvml.map(Nvml::driverVersion).orElse("");
  }

  private static VisibleGpu describe(
      int index, int count, Identity gpu, Optional<Nvml.Sensors> sensors) {
    // The runtimes tell free memory only to a context. A partition has less than its whole GPU.
    long free =
        sensors
            .flatMap(Nvml.Sensors::freeBytes)
            .or(() -> DriverFiles.LIVE.amdFreeBytes(gpu.pci(), gpu.totalBytes(), count))
            .map(bytes -> Math.min(bytes, gpu.totalBytes()))
            .orElse(gpu.totalBytes());
    return new VisibleGpu(
        index,
        gpu.pci(),
        gpu.uuid(),
        gpu.model(),
        gpu.totalBytes(),
        free,
        sensors.map(Nvml.Sensors::nearCpus).orElse(List.of()),
        sensors.map(Nvml.Sensors::nvLinks).orElse(List.of()),
        sensors.map(Nvml.Sensors::readNvLinkDomain).orElse(""),
        sensors.map(Nvml.Sensors::readC2cRate).orElse(0),
        sensors.map(Nvml.Sensors::processes).orElse(0));
  }
}
