package ringside.machine.topology;

import java.util.Optional;

/** Tells a GPU by its PCI class, vendor and device, each in hex without {@code 0x}. */
final class PciIds {
  static final String NVIDIA = "10de";
  static final String AMD = "1002";

  private PciIds() {}

  // Class 03 is a display controller; AMD's MI300 calls itself a processing accelerator, 12.
  static Optional<Gpu.Vendor> gpuVendor(String kind, String vendor, String device) {
    if (!kind.startsWith("03") && !kind.startsWith("12")) {
      return Optional.empty();
    }
    return switch (vendor) {
      case NVIDIA -> Optional.of(Gpu.Vendor.NVIDIA);
      case AMD -> isConsoleChip(device) ? Optional.empty() : Optional.of(Gpu.Vendor.AMD);
      default -> Optional.empty();
    };
  }

  // ATI's Rage XL, Radeon 7000 and ES1000 drive servers' consoles. No GPU that computes has such an
  // id.
  private static boolean isConsoleChip(String device) {
    return device.matches("[45]\\p{XDigit}{3}");
  }
}
