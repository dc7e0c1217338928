package ringside.machine.topology;

import java.io.Serializable;
import java.util.List;

/**
 * A GPU that this process can see.
 *
 * @param index its number for CUDA or HIP in this process, which is not NVML's
 * @param pci as Linux writes it, such as {@code 0000:3b:00.0}
 * @param uuid as {@code CUDA_VISIBLE_DEVICES} or {@code ROCR_VISIBLE_DEVICES} takes it
 * @param freeBytes all of its memory, where nothing tells what is in use
 * @param nearCpus from NVML, in rising order; empty where it does not say
 * @param nvLinks one for each active link
 * @param nvLinkDomain identifies its multi-node NVLink domain; empty outside any
 * @param c2cMegabytesPerSecond the rate of its NVLink-C2C links to the CPU; 0 without any
 * @param otherProcesses those that compute on it, as far as NVML tells
 */
public record VisibleGpu(
    int index,
    String pci,
    String uuid,
    String model,
    long totalBytes,
    long freeBytes,
    List<Integer> nearCpus,
    List<NvLink> nvLinks,
    String nvLinkDomain,
    int c2cMegabytesPerSecond,
    int otherProcesses)
    implements Serializable {

  public VisibleGpu numbered(int other) {
    return new VisibleGpu(
        other,
        pci,
        uuid,
        model,
        totalBytes,
        freeBytes,
        nearCpus,
        nvLinks,
        nvLinkDomain,
        c2cMegabytesPerSecond,
        otherProcesses);
  }

  /**
   * One NVLink.
   *
   * @param peerPci the GPU, CPU bridge or switch at its other end; empty where NVML hides it
   * @param megabytesPerSecond its rate in one direction; 0 if unknown
   */
  public record NvLink(String peerPci, boolean toSwitch, int megabytesPerSecond)
      implements Serializable {}
}
