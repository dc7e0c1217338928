package ringside.machine.survey;

import java.util.Map;
import java.util.Optional;
import ringside.fault.Warning;

/** On MI300 and MI350 with older HIP or firmware, RCCL needs {@code HSA_NO_SCRATCH_RECLAIM=1}. */
public final class ScratchReclaim {
  public static final String VARIABLE = "HSA_NO_SCRATCH_RECLAIM";

  /** RCCL's own limits: HIP 6.4.43484, and the compute firmware by KFD's gfx_target_version. */
  private static final int MENDED_HIP = 60_443_484;

  private static final Map<Long, Long> MENDED_FIRMWARE = Map.of(9_04_02L, 177L, 9_05_00L, 24L);

  private ScratchReclaim() {}

  /** {@code gpu} has the GPU's properties in KFD. */
  public static Optional<Warning> warning(
      Optional<String> value, int hipVersion, Map<String, Long> gpu) {
    Long firmware = MENDED_FIRMWARE.get(gpu.getOrDefault("gfx_target_version", 0L));
    boolean fine =
        firmware == null
            || value.equals(Optional.of("1"))
            || (hipVersion >= MENDED_HIP && gpu.getOrDefault("fw_version", 0L) >= firmware);
    return fine
        ? Optional.empty()
        : Optional.of(
            new Warning(
                "With this GPU's HIP or firmware, RCCL may refuse to start, or be up to twice as slow.",
                "Add to the script: env " + VARIABLE + ": 1"));
  }
}
