package ringside.plan;

import java.io.Serializable;
import java.util.Map;

/**
 * How a rank's GPU is connected, which decides the classes of its links.
 *
 * @param gpu its index on the host, as {@code nvidia-smi} counts
 * @param rail the NIC nearest to it where the host's GPUs have different ones, else empty
 * @param paths the kind of path to each of the host's other GPUs, by index
 */
public record Wiring(String gpu, String rail, Map<String, String> paths) implements Serializable {
  /** Of a rank on host memory. */
  public static final Wiring NONE = new Wiring("", "", Map.of());
}
