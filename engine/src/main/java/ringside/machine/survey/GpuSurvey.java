package ringside.machine.survey;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import ringside.machine.topology.VisibleGpu;
import ringside.plan.DeviceKind;
import ringside.run.LaunchInfo.Library;

/** The GPUs that a process on one host can see, and their libraries, as plain data. */
public record GpuSurvey(List<Platform> platforms) implements Serializable {
  /** Looks with this process's variables. It makes no context on a GPU. */
  public static GpuSurvey take() {
    return under(Map.of());
  }

  /**
   * Looks as a process would that had these variables changed, as a script's {@code env} does. A
   * value may be {@link ringside.plan.Words#UNSET}.
   */
  public static GpuSurvey under(Map<String, String> variables) {
    return SurveyProcess.run(variables);
  }

  /** How a vendor's GPUs were found. */
  public enum State {
    READY,
    /** There are none, or a variable hides them all on purpose. */
    ABSENT,
    UNUSABLE
  }

  /**
   * One vendor's side of a host.
   *
   * @param problem why it is not ready, with the fix
   * @param gpus in the runtime's order
   * @param driver the kernel driver's version; empty where NVML or Linux does not tell
   * @param runtime CUDA or HIP
   * @param collectives NCCL or RCCL
   * @param collectivesProblem why those cannot be used, with the fix
   * @param hasJcuda whether JCuda has natives for the host
   */
  public record Platform(
      DeviceKind kind,
      State state,
      String problem,
      List<VisibleGpu> gpus,
      String driver,
      @Nullable Library runtime,
      @Nullable Library collectives,
      String collectivesProblem,
      boolean hasJcuda)
      implements Serializable {

    public static Platform without(DeviceKind kind, State state, String problem) {
      return new Platform(kind, state, problem, List.of(), "", null, null, "", false);
    }

    private Platform with(List<VisibleGpu> others) {
      return new Platform(
          kind, state, problem, others, driver, runtime, collectives, collectivesProblem, hasJcuda);
    }
  }

  /** With only the GPU that this local rank takes. */
  public GpuSurvey ownOf(int localRank) {
    return new GpuSurvey(
        platforms.stream()
            .map(one ->
                one.gpus.isEmpty()
                    ? one
                    : one.with(List.of(one.gpus.get(localRank % one.gpus.size()))))
            .toList());
  }

  /** All the GPUs that processes of one host see, counted anew. One's fault is the host's. */
  public static GpuSurvey joined(List<GpuSurvey> views) {
    List<Platform> joined = new ArrayList<>();
    for (Platform first : views.getFirst().platforms) {
      List<Platform> seen = views.stream().map(view -> view.platform(first.kind)).toList();
      Map<String, VisibleGpu> byUuid = new LinkedHashMap<>();
      seen.stream()
          .flatMap(one -> one.gpus.stream())
          .forEach(gpu -> byUuid.putIfAbsent(gpu.pci() + gpu.uuid(), gpu.numbered(byUuid.size())));
      joined.add(
          seen.stream()
              .filter(one -> one.state == State.UNUSABLE)
              .findFirst()
              .orElseGet(() -> first.with(List.copyOf(byUuid.values()))));
    }
    return new GpuSurvey(joined);
  }

  /** Takes {@code CUDA} or {@code HIP}. */
  public Platform platform(DeviceKind kind) {
    return platforms.stream().filter(platform -> platform.kind == kind).findAny().orElseThrow();
  }

  /** The first platform in that state; NVIDIA's comes before AMD's. */
  public Optional<Platform> first(State state) {
    return platforms.stream().filter(platform -> platform.state == state).findFirst();
  }

  /** The usable GPUs, if any. */
  public List<VisibleGpu> gpus() {
    return first(State.READY).map(Platform::gpus).orElse(List.of());
  }
}
