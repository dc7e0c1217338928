package ringside.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A way into or out of a device, as it came up.
 *
 * @param device a NIC's name, or a GPU's PCI address
 * @param peer for links to one other GPU, its address; for NVLink-C2C, {@link #CPU_PEER}; else
 *     empty
 * @param rateGBps nominal, in one direction; 0 if it is down, NaN if unknown
 * @param state the kernel's words for it, such as {@code 16.0 GT/s x8}
 * @param nvLinkDomain for links to the switches of a multi-node NVLink domain, its ID
 * @param physicalFunction for an SR-IOV NIC, the PCI address of the function whose port it shares
 */
public record Port(
    String device,
    Medium medium,
    String peer,
    double rateGBps,
    String state,
    @Nullable String nvLinkDomain,
    @Nullable String physicalFunction)
    implements Serializable {
  public static final String CPU_PEER = "cpu";

  public Port(String device, Medium medium, String peer, double rateGBps, String state) {
    this(device, medium, peer, rateGBps, state, null, null);
  }

  /** A PCIe link of {@code laneCount} lanes at {@code gigatransfers} per second each. */
  public static Port ofPcie(String device, double gigatransfers, long laneCount) {
    // The line codes: 8b/10b, then 128b/130b from PCIe 3, and flits from PCIe 6.
    double payload = gigatransfers < 8 ? 0.8 : gigatransfers < 64 ? 128.0 / 130 : 242.0 / 256;
    return new Port(
        device,
        Medium.PCIE,
        "",
        gigatransfers * payload / 8 * laneCount,
        gigatransfers + " GT/s x" + laneCount);
  }

  /** What carries its data. */
  public enum Medium {
    @JsonProperty("rdma")
    RDMA,
    @JsonProperty("ethernet")
    ETHERNET,
    @JsonProperty("pcie")
    PCIE,
    /** NVLink or xGMI. */
    @JsonProperty("gpu_link")
    GPU_LINK
  }
}
