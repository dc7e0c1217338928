package ringside.machine.survey;

import static ringside.machine.ffi.LibrarySearch.LINKER;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.LibrarySearch;
import ringside.plan.DeviceKind;

/** A vendor's software: where its libraries are, and how its GPUs show on the PCI bus. */
public enum GpuStack {
  NVIDIA(
      DeviceKind.CUDA,
      "NVIDIA's driver library",
      "Install the driver, or start the container with its GPUs.",
      "NCCL") {
    @Override
    LibrarySearch runtime(Map<String, String> environment) {
      return new LibrarySearch(List.of("libcuda.so.1"), List.of(LINKER));
    }

    @Override
    LibrarySearch collectives(Map<String, String> environment, Path runtime) {
      List<String> folders = new ArrayList<>(List.of(LINKER));
      for (String lib : List.of("/lib", "/lib64")) {
        variable(environment, "NCCL_HOME").ifPresent(home -> folders.add(home + lib));
      }
      variable(environment, "CONDA_PREFIX").ifPresent(prefix -> folders.add(prefix + "/lib"));
      folders.addAll(PythonPackages.folders(environment, "nvidia/nccl/lib"));
      return new LibrarySearch(List.of("libnccl.so.2"), folders);
    }

    @Override
    boolean isGpu(String pciVendor, String pciClass) {
      return pciVendor.equals("0x10de") && pciClass.startsWith("0x03");
    }

    @Override
    List<String> visibilityVariables() {
      return List.of("CUDA_VISIBLE_DEVICES");
    }
  },

  AMD(
      DeviceKind.HIP,
      "AMD's HIP library",
      "Install ROCm, or name its folder in ROCM_PATH.",
      "RCCL") {
    // A distribution's MPI may bring an old HIP along, so the linker's own folders come last.
    @Override
    LibrarySearch runtime(Map<String, String> environment) {
      Optional<String> rocm = variable(environment, "ROCM_PATH").map(home -> home + "/lib");
      List<String> folders = new ArrayList<>(rocm.stream().toList());
      folders.addAll(libraryPath(environment));
      folders.addAll(List.of("/opt/rocm/lib", LINKER));
      return new LibrarySearch(
          Stream.of("", ".7", ".6", ".5").map(version -> "libamdhip64.so" + version).toList(),
          folders.stream().distinct().toList());
    }

    // An RCCL of the user's own build wins. Else it is the one that was installed with this HIP.
    @Override
    LibrarySearch collectives(Map<String, String> environment, Path runtime) {
      List<String> folders = new ArrayList<>(libraryPath(environment));
      folders.addAll(List.of(String.valueOf(runtime.getParent()), LINKER));
      return new LibrarySearch(List.of("librccl.so.1"), folders.stream().distinct().toList());
    }

    // Accelerators only: the Radeon inside a laptop's processor is no reason to want ROCm.
    @Override
    boolean isGpu(String pciVendor, String pciClass) {
      return pciVendor.equals("0x1002")
          && (pciClass.startsWith("0x0380") || pciClass.startsWith("0x12"));
    }

    @Override
    List<String> visibilityVariables() {
      return List.of("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES");
    }
  };

  private final DeviceKind kind;
  private final String runtimeName;
  private final String runtimeFix;
  private final String collectivesName;

  GpuStack(DeviceKind kind, String runtimeName, String runtimeFix, String collectivesName) {
    this.kind = kind;
    this.runtimeName = runtimeName;
    this.runtimeFix = runtimeFix;
    this.collectivesName = collectivesName;
  }

  public static GpuStack of(DeviceKind kind) {
    return Stream.of(values()).filter(vendor -> vendor.kind == kind).findAny().orElseThrow();
  }

  public DeviceKind kind() {
    return kind;
  }

  public String collectivesName() {
    return collectivesName;
  }

  /** Loads CUDA's driver library or HIP, and starts neither. */
  public CLibrary openRuntime() throws NoGpu {
    try {
      return runtime(System.getenv()).open();
    } catch (CannotRun missing) {
      throw NoGpu.noLibrary(runtimeName + " " + missing.getMessage(), runtimeFix);
    }
  }

  /** Loads NCCL or RCCL, for the runtime that was loaded from that file. */
  public CLibrary openCollectives(Path runtime) {
    try {
      return collectives(System.getenv(), runtime).open();
    } catch (CannotRun missing) {
      throw new CannotRun(
          "%s's library %s Install it and put its folder in LD_LIBRARY_PATH, or use backend mpi."
              .formatted(collectivesName, missing.getMessage()),
          missing);
    }
  }

  abstract LibrarySearch runtime(Map<String, String> environment);

  abstract LibrarySearch collectives(Map<String, String> environment, Path runtime);

  /** Takes the {@code vendor} and {@code class} of a PCI device as Linux prints them. */
  abstract boolean isGpu(String pciVendor, String pciClass);

  /** Those that hide GPUs. The first that is set has the last word. */
  abstract List<String> visibilityVariables();

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  private static List<String> libraryPath(Map<String, String> environment) {
    return Stream.of(environment.getOrDefault("LD_LIBRARY_PATH", "").split(File.pathSeparator))
        .filter(folder -> !folder.isEmpty())
        .toList();
  }
}
