package ringside.machine.topology;

import java.io.Serializable;

/**
 * The best path between two devices.
 *
 * @param gigabytesPerSecond nominal, in one direction: it ranks paths and measures nothing
 */
public record Interconnect(Kind kind, double gigabytesPerSecond) implements Serializable {
  private static final double NVLINK_EACH = 25;

  /** As on an MI200. */
  static final double XGMI_EACH = 50;

  /** The kinds of path, best first. Those over PCIe have {@code nvidia-smi}'s names. */
  public enum Kind {
    NVLINK,
    XGMI,
    /** Through one PCIe switch. */
    PIX,
    /** Through several PCIe switches. */
    PXB,
    /** Through a host bridge. */
    PHB,
    /** Between host bridges of one NUMA node. */
    NODE,
    /** Between NUMA nodes. */
    SYS
  }

  /** A bond of this many NVLinks. */
  public static Interconnect nvLinks(int count) {
    return new Interconnect(Kind.NVLINK, count * NVLINK_EACH);
  }

  static Interconnect xgmiLinks(int count) {
    return new Interconnect(Kind.XGMI, count * XGMI_EACH);
  }

  /** A path over PCIe. Each further step costs, and all rank below a single NVLink. */
  static Interconnect pcie(Kind kind) {
    return new Interconnect(
        kind,
        switch (kind) {
          case PIX -> 12;
          case PXB -> 11;
          case PHB -> 10;
          case NODE -> 9;
          case SYS -> 6;
          case NVLINK, XGMI -> throw new IllegalArgumentException(kind + " is not PCIe");
        });
  }
}
