package ringside.cli.commands;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import ringside.fault.CommandName;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.survey.GpuSurvey.Platform;
import ringside.machine.survey.GpuSurvey.State;
import ringside.machine.topology.VisibleGpu;
import ringside.plan.Bytes;
import ringside.plan.DeviceKind;
import ringside.plan.Names;
import ringside.run.LaunchInfo.Library;

/**
 * Lists the GPUs and their libraries. What is missing here never keeps host memory from running.
 */
final class GpuExamination {
  private GpuExamination() {}

  static void examine(Consumer<Diagnosis> tell) {
    GpuSurvey survey = GpuSurvey.take();
    boolean none = survey.platforms().stream().allMatch(one -> one.state() == State.ABSENT);
    for (Platform platform : survey.platforms()) {
      String subject = "device " + Names.of(platform.kind());
      if (platform.state() == State.READY) {
        examineReady(subject, platform, tell);
      } else if (platform.state() == State.UNUSABLE) {
        tell.accept(
            Diagnosis.limited(subject, platform.problem() + "\nUntil then, pass --device host."));
      } else if (none) {
        tell.accept(Diagnosis.limited(subject, "no such GPU. " + platform.problem()));
      }
    }
  }

  private static void examineReady(String subject, Platform platform, Consumer<Diagnosis> tell) {
    boolean nvidia = platform.kind() == DeviceKind.CUDA;
    String driver = platform.driver().isEmpty() ? "" : ", driver " + platform.driver();
    tell.accept(Diagnosis.ok(subject, text(platform.runtime()) + driver));
    platform.gpus().forEach(gpu -> tell.accept(examineGpu(gpu)));
    if (nvidia && driver.isEmpty()) {
      tell.accept(
          Diagnosis.limited(
              "NVML",
              "libnvidia-ml.so.1 does not start, so free memory, clocks, NVLinks and other users"
                  + " are unknown.\nInstall the driver's utilities, until nvidia-smi works."));
    }
    String collectives = nvidia ? "NCCL" : "RCCL";
    tell.accept(
        platform.collectives() == null
            ? Diagnosis.limited(collectives, platform.collectivesProblem())
            : Diagnosis.ok(
                collectives,
                text(platform.collectives())
                    + "\nTo run every op: "
                    + CommandName.TYPED
                    + " prove"));
  }

  private static Diagnosis examineGpu(VisibleGpu gpu) {
    String subject = "GPU " + gpu.index();
    String found =
        "%s, %s, %s of %s free"
            .formatted(
                gpu.model(), gpu.pci(), Bytes.text(gpu.freeBytes()), Bytes.text(gpu.totalBytes()));
    return gpu.otherProcesses() == 0
        ? Diagnosis.ok(subject, found)
        : Diagnosis.limited(subject, found + ". Another process uses it; nvidia-smi names it.");
  }

  private static String text(@Nullable Library library) {
    return library == null ? "" : library.version() + ", " + library.path();
  }
}
