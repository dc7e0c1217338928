package ringside.machine.survey;

import java.util.Map;
import java.util.Optional;
import ringside.machine.survey.GpuSurvey.Platform;
import ringside.machine.survey.GpuSurvey.State;

/** Tells a machine without a vendor's GPUs from one whose GPUs are out of reach. */
public final class MissingGpus {
  private MissingGpus() {}

  public static Platform explain(GpuStack vendor, NoGpu none) {
    return explain(vendor, none, System.getenv(), DriverFiles.LIVE);
  }

  static Platform explain(
      GpuStack vendor, NoGpu none, Map<String, String> environment, DriverFiles files) {
    Optional<Visibility> visibility = Visibility.of(vendor, environment);
    Optional<Visibility> hiding = visibility.filter(Visibility::hidesAllOnPurpose);
    if (hiding.isPresent()) {
      return Platform.without(
          vendor.kind(), State.ABSENT, hiding.get().variable() + " hides every GPU. Unset it.");
    }
    // HIP obeys CUDA's variable too, but where it finds nothing, that one was meant for NVIDIA.
    boolean onBus = files.hasGpuOf(vendor);
    Optional<String> wrongEntry =
        visibility
            .filter(set -> none.hasLibrary() && (onBus || set.belongsTo(vendor)))
            .flatMap(variable -> variable.fault(0));
    return Platform.without(
        vendor.kind(),
        wrongEntry.isPresent() || onBus ? State.UNUSABLE : State.ABSENT,
        wrongEntry.orElse(none.getMessage() + " " + none.fix()));
  }
}
