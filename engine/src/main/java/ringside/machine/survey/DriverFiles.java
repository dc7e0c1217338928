package ringside.machine.survey;

import static ringside.machine.survey.ThisHost.read;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.machine.topology.Kfd;

/** What Linux tells of GPUs, with or without their libraries. */
public record DriverFiles(Path root) {
  public static final DriverFiles LIVE = new DriverFiles(Path.of("/"));

  private static final String PCI_DEVICES = "sys/bus/pci/devices";

  boolean hasGpuOf(GpuStack vendor) {
    try (Stream<Path> devices = Files.list(root.resolve(PCI_DEVICES))) {
      return devices.anyMatch(
          device -> vendor.isGpu(read(device.resolve("vendor")), read(device.resolve("class"))));
    } catch (IOException _) {
      return false;
    }
  }

  public String amdDriverVersion() {
    return read(root.resolve("sys/module/amdgpu/version"));
  }

  /** The properties of an AMD GPU in the compute driver; none where that does not know it. */
  public Map<String, Long> amdProperties(String pci) {
    return new Kfd(root.resolve("sys")).propertiesOf(pci);
  }

  /** {@code totalBytes} is what HIP says of this GPU, which is one of {@code gpus}. */
  public Optional<Long> amdFreeBytes(String pci, long totalBytes, int gpus) {
    Path device = root.resolve(PCI_DEVICES).resolve(pci);
    try {
      long vram = Long.parseLong(read(device.resolve("mem_info_vram_total")));
      // An APU such as MI300A has next to no memory of its own, and takes the host's.
      return Optional.of(
          vram < totalBytes / 2
              ? FreeMemory.bytes(root) / gpus
              : vram - Long.parseLong(read(device.resolve("mem_info_vram_used"))));
    } catch (NumberFormatException _) {
      return Optional.empty();
    }
  }
}
