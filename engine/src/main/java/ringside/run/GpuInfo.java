package ringside.run;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rank's GPU, as it was when the launch began. What the driver does not tell is 0 or empty.
 *
 * @param index its number for CUDA or HIP in that rank
 * @param driver the version of the kernel's driver
 * @param pcieLink its link while active; null where that is unknown
 */
public record GpuInfo(
    int index,
    String model,
    String uuid,
    String pci,
    long memoryBytes,
    String driver,
    int clockMhz,
    int maxClockMhz,
    int memoryClockMhz,
    List<String> throttleReasons,
    @Nullable PcieLink pcieLink)
    implements Serializable {

  /** A PCIe link as it trained, and the most that the GPU and its slot both support. */
  public record PcieLink(int generation, int width, int maxGeneration, int maxWidth)
      implements Serializable {
    public Port toTrainedPort(String device) {
      return Port.ofPcie(device, getGigatransfers(generation), width);
    }

    public Port toMaximumPort(String device) {
      return Port.ofPcie(
          device, getGigatransfers(Math.max(generation, maxGeneration)), Math.max(width, maxWidth));
    }

    private static double getGigatransfers(int generation) {
      return generation <= 2 ? 2.5 * generation : 1 << generation;
    }
  }
}
