package ringside.rank.device.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CApi;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.LibrarySearch;
import ringside.machine.ffi.Prototype;
import ringside.machine.topology.VisibleGpu;
import ringside.rank.device.GpuRuntime.Identity;
import ringside.run.GpuInfo;

/** NVIDIA's management library. Any GPU or driver may decline any question, so all are optional. */
public final class Nvml {
  static final CApi API = new CApi();

  private static final int BUFFER_TOO_SMALL = API.constant("NVML_ERROR_INSUFFICIENT_SIZE", 7);
  private static final int ENABLED = API.constant("NVML_FEATURE_ENABLED", 1);
  private static final int SWITCH = API.constant("NVML_NVLINK_DEVICE_TYPE_SWITCH", 2);
  private static final int SM_CLOCK = API.constant("NVML_CLOCK_SM", 1);
  private static final int MEMORY_CLOCK = API.constant("NVML_CLOCK_MEM", 2);
  private static final int MEMORY_BYTES = API.constant("sizeof(nvmlMemory_t)", 24);
  private static final int TOTAL_AT = API.constant("offsetof(nvmlMemory_t, total)", 0);
  private static final int FREE_AT = API.constant("offsetof(nvmlMemory_t, free)", 8);
  private static final int PCI_BYTES = API.constant("sizeof(nvmlPciInfo_t)", 68);
  private static final int BUS_ID_AT = API.constant("offsetof(nvmlPciInfo_t, busId)", 36);
  private static final int LAST_ACTIVE_PSTATE = API.constant("NVML_PSTATE_2", 2);

  private static final int FIELD_BYTES = API.constant("sizeof(nvmlFieldValue_t)", 40);
  private static final int FIELD_ID_OFFSET = API.constant("offsetof(nvmlFieldValue_t, fieldId)", 0);
  private static final int FIELD_SCOPE_OFFSET =
      API.constant("offsetof(nvmlFieldValue_t, scopeId)", 4);
  private static final int FIELD_STATUS_OFFSET =
      API.constant("offsetof(nvmlFieldValue_t, nvmlReturn)", 28);
  private static final int FIELD_VALUE_OFFSET =
      API.constant("offsetof(nvmlFieldValue_t, value)", 32);
  private static final int LINK_STATE_FIELD = API.constant("NVML_FI_DEV_NVLINK_GET_STATE", 165);
  private static final int LINK_SPEED_FIELD = API.constant("NVML_FI_DEV_NVLINK_GET_SPEED", 164);
  private static final int COMMON_LINK_SPEED_FIELD =
      API.constant("NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON", 90);
  private static final int C2C_COUNT_FIELD = API.constant("NVML_FI_DEV_C2C_LINK_COUNT", 170);
  private static final int C2C_STATE_FIELD = API.constant("NVML_FI_DEV_C2C_LINK_GET_STATUS", 171);
  private static final int C2C_SPEED_FIELD = API.constant("NVML_FI_DEV_C2C_LINK_GET_MAX_BW", 172);

  private static final int FABRIC_BYTES = API.constant("sizeof(nvmlGpuFabricInfo_v2_t)", 36);
  private static final int FABRIC_VERSION = API.constant("nvmlGpuFabricInfo_v2", 2 << 24 | 36);
  private static final int FABRIC_UUID_OFFSET =
      API.constant("offsetof(nvmlGpuFabricInfo_v2_t, clusterUuid)", 4);
  private static final int FABRIC_UUID_BYTES = API.constant("NVML_GPU_FABRIC_UUID_LEN", 16);
  private static final int FABRIC_CLIQUE_OFFSET =
      API.constant("offsetof(nvmlGpuFabricInfo_v2_t, cliqueId)", 24);
  private static final int FABRIC_STATE_OFFSET =
      API.constant("offsetof(nvmlGpuFabricInfo_v2_t, state)", 28);
  private static final int FABRIC_COMPLETED = API.constant("NVML_GPU_FABRIC_STATE_COMPLETED", 3);

  private static final int VERSION_BYTES =
      API.constant("NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE", 80);

  /** More than any GPU has; NVML refuses the numbers that it does not know. */
  private static final int MOST_LINKS = 64;

  private static final int CPU_WORDS = 128;

  /** Those that slow a busy GPU. Idling and clocks that someone set are left out. */
  private static final Map<Integer, String> THROTTLES =
      new TreeMap<>(
          Map.of(
              API.constant("nvmlClocksEventReasonSwPowerCap", 0x04), "power cap",
              API.constant("nvmlClocksThrottleReasonHwSlowdown", 0x08), "hardware slowdown",
              API.constant("nvmlClocksEventReasonSyncBoost", 0x10), "sync boost",
              API.constant("nvmlClocksEventReasonSwThermalSlowdown", 0x20), "heat",
              API.constant("nvmlClocksThrottleReasonHwThermalSlowdown", 0x40), "overheating",
              API.constant("nvmlClocksThrottleReasonHwPowerBrakeSlowdown", 0x80), "power brake"));

  private static final Prototype INIT = API.function("nvmlInit_v2");
  private static final Prototype DRIVER =
      API.function("nvmlSystemGetDriverVersion", ADDRESS, JAVA_INT);
  private static final Prototype BY_PCI =
      API.function("nvmlDeviceGetHandleByPciBusId_v2", ADDRESS, ADDRESS);
  private static final Prototype MEMORY = ofGpu("nvmlDeviceGetMemoryInfo");
  private static final Prototype THROTTLE = ofGpu("nvmlDeviceGetCurrentClocksEventReasons");

  /** Its name before driver 535, which CUDA 14 drops. */
  private static final Prototype OLD_THROTTLE = ofGpu("nvmlDeviceGetCurrentClocksThrottleReasons");

  private static final Prototype NUMA_NODE = ofGpu("nvmlDeviceGetNumaNodeId");
  private static final Prototype PROCESSES =
      API.function("nvmlDeviceGetComputeRunningProcesses_v3", JAVA_LONG, ADDRESS, ADDRESS);
  private static final Prototype CPUS = ofPart("nvmlDeviceGetCpuAffinity");
  private static final Prototype CLOCK = ofPart("nvmlDeviceGetClockInfo");
  private static final Prototype MAX_CLOCK = ofPart("nvmlDeviceGetMaxClockInfo");
  private static final Prototype LINK_STATE = ofPart("nvmlDeviceGetNvLinkState");
  private static final Prototype FIELD_VALUES = ofPart("nvmlDeviceGetFieldValues");
  private static final Prototype FABRIC = ofGpu("nvmlDeviceGetGpuFabricInfoV");
  private static final Prototype PSTATE = ofGpu("nvmlDeviceGetPerformanceState");
  private static final Prototype PCIE_GENERATION = ofGpu("nvmlDeviceGetCurrPcieLinkGeneration");
  private static final Prototype MAX_PCIE_GENERATION = ofGpu("nvmlDeviceGetMaxPcieLinkGeneration");
  private static final Prototype PCIE_WIDTH = ofGpu("nvmlDeviceGetCurrPcieLinkWidth");
  private static final Prototype MAX_PCIE_WIDTH = ofGpu("nvmlDeviceGetMaxPcieLinkWidth");
  private static final Prototype LINK_PEER = ofPart("nvmlDeviceGetNvLinkRemotePciInfo_v2");
  private static final Prototype LINK_PEER_TYPE = ofPart("nvmlDeviceGetNvLinkRemoteDeviceType");

  private static final LibrarySearch SEARCH =
      new LibrarySearch(List.of("libnvidia-ml.so.1"), List.of(LibrarySearch.LINKER));

  private final CLibrary library;

  private Nvml(CLibrary library) {
    this.library = library;
  }

  public static Optional<Nvml> open() {
    try {
      CLibrary library = SEARCH.open();
      return library.has(INIT) && library.call(INIT) == 0
          ? Optional.of(new Nvml(library))
          : Optional.empty();
    } catch (CannotRun _) {
      return Optional.empty();
    }
  }

  public String driverVersion() {
    return CLibrary.out(VERSION_BYTES, out -> library.call(DRIVER, out, VERSION_BYTES))
        .getString(0);
  }

  /** By address, since NVML counts GPUs in another order than CUDA, and sees hidden ones. */
  public Optional<Sensors> at(String pci) {
    return ask(BY_PCI, Long.BYTES, Arena.ofAuto().allocateFrom(pci))
        .map(out -> new Sensors(out.get(JAVA_LONG, 0)));
  }

  /** What NVML knows of one GPU. A clock is in MHz, and 0 if unknown. */
  public final class Sensors {
    private final long gpu;

    private Sensors(long gpu) {
      this.gpu = gpu;
    }

    public Optional<Long> freeBytes() {
      // Where a GPU is a NUMA node, as on GH200, Linux keeps an ended process's pages until needed.
      boolean allFree = ask(NUMA_NODE, Integer.BYTES, gpu).isPresent() && processes() == 0;
      return ask(MEMORY, MEMORY_BYTES, gpu)
          .map(out -> out.get(JAVA_LONG, allFree ? TOTAL_AT : FREE_AT));
    }

    public List<Integer> nearCpus() {
      return ask(CPUS, CPU_WORDS * Long.BYTES, gpu, CPU_WORDS)
          .map(out -> BitSet.valueOf(out.toArray(JAVA_LONG)).stream().boxed().toList())
          .orElse(List.of());
    }

    public List<VisibleGpu.NvLink> nvLinks() {
      List<VisibleGpu.NvLink> links = new ArrayList<>();
      for (int link = 0; link < MOST_LINKS; link++) {
        // Drivers before 525 lack the field, and newer GPUs may refuse the function.
        if (readField(LINK_STATE_FIELD, link).orElse(number(LINK_STATE, link)) == ENABLED) {
          // A switch that this system cannot address is reported as all ones.
          String peer =
              ask(LINK_PEER, PCI_BYTES, gpu, link)
                  .map(out -> Identity.canonicalPci(out.getString(BUS_ID_AT)))
                  .filter(address -> !address.startsWith("ffff"))
                  .orElse("");
          boolean toSwitch = peer.isEmpty() || number(LINK_PEER_TYPE, link) == SWITCH;
          int megabytesPerSecond =
              readField(LINK_SPEED_FIELD, link)
                  .or(() -> readField(COMMON_LINK_SPEED_FIELD, 0))
                  .orElse(0);
          links.add(new VisibleGpu.NvLink(peer, toSwitch, megabytesPerSecond));
        }
      }
      return List.copyOf(links);
    }

    /** The summed rate of the active NVLink-C2C links to the CPU, in MB/s; 0 without any. */
    public int readC2cRate() {
      return IntStream.range(0, readField(C2C_COUNT_FIELD, 0).orElse(0))
          .filter(link -> readField(C2C_STATE_FIELD, link).orElse(0) == ENABLED)
          .map(link -> readField(C2C_SPEED_FIELD, link).orElse(0))
          .sum();
    }

    /** The cluster UUID and clique ID of its multi-node NVLink domain; empty outside any. */
    public String readNvLinkDomain() {
      MemorySegment info = Arena.ofAuto().allocate(FABRIC_BYTES, Integer.BYTES);
      info.set(JAVA_INT, 0, FABRIC_VERSION);
      if (!library.has(FABRIC)
          || library.call(FABRIC, gpu, info) != 0
          || info.get(JAVA_BYTE, FABRIC_STATE_OFFSET) != FABRIC_COMPLETED) {
        return "";
      }
      String cluster =
          HexFormat.of()
              .formatHex(info.asSlice(FABRIC_UUID_OFFSET, FABRIC_UUID_BYTES).toArray(JAVA_BYTE));
      // The NVSwitches of a single host register with a cluster UUID of zero.
      return cluster.matches("0+")
          ? ""
          : cluster + "." + Integer.toUnsignedString(info.get(JAVA_INT, FABRIC_CLIQUE_OFFSET));
    }

    /**
     * Empty in a power-saving state, where the GPU lowers the link's generation by itself, and with
     * C2C, where PCIe carries no data.
     */
    public Optional<GpuInfo.PcieLink> readPcieLink() {
      GpuInfo.PcieLink link =
          new GpuInfo.PcieLink(
              readInt(PCIE_GENERATION).orElse(0),
              readInt(PCIE_WIDTH).orElse(0),
              readInt(MAX_PCIE_GENERATION).orElse(0),
              readInt(MAX_PCIE_WIDTH).orElse(0));
      return readInt(PSTATE)
          .filter(state -> state <= LAST_ACTIVE_PSTATE && readC2cRate() == 0)
          .filter(_ -> link.generation() > 0 && link.width() > 0)
          .map(_ -> link);
    }

    public int processes() {
      // Given no room for the list, NVML answers with its length.
      MemorySegment count = Arena.ofAuto().allocate(JAVA_INT);
      return library.has(PROCESSES)
              && library.call(PROCESSES, gpu, count, MemorySegment.NULL) == BUFFER_TOO_SMALL
          ? count.get(JAVA_INT, 0)
          : 0;
    }

    public int smClock() {
      return number(CLOCK, SM_CLOCK);
    }

    public int maxSmClock() {
      return number(MAX_CLOCK, SM_CLOCK);
    }

    public int memoryClock() {
      return number(CLOCK, MEMORY_CLOCK);
    }

    public List<String> throttleReasons() {
      long mask =
          ask(library.has(THROTTLE) ? THROTTLE : OLD_THROTTLE, Long.BYTES, gpu)
              .map(out -> out.get(JAVA_LONG, 0))
              .orElse(0L);
      return THROTTLES.entrySet().stream()
          .filter(reason -> (mask & reason.getKey()) != 0)
          .map(Map.Entry::getValue)
          .toList();
    }

    private Optional<Integer> readInt(Prototype function) {
      return ask(function, Integer.BYTES, gpu).map(out -> out.get(JAVA_INT, 0));
    }

    /** The call succeeds even where the field is unsupported, so the field has its own status. */
    private Optional<Integer> readField(int fieldId, int scopeId) {
      MemorySegment field = Arena.ofAuto().allocate(FIELD_BYTES, Long.BYTES);
      field.set(JAVA_INT, FIELD_ID_OFFSET, fieldId);
      field.set(JAVA_INT, FIELD_SCOPE_OFFSET, scopeId);
      return library.has(FIELD_VALUES)
              && library.call(FIELD_VALUES, gpu, 1, field) == 0
              && field.get(JAVA_INT, FIELD_STATUS_OFFSET) == 0
          ? Optional.of(field.get(JAVA_INT, FIELD_VALUE_OFFSET))
          : Optional.empty();
    }

    private int number(Prototype function, int part) {
      return ask(function, Integer.BYTES, gpu, part).map(out -> out.get(JAVA_INT, 0)).orElse(0);
    }
  }

  /** Calls a function whose last argument takes the answer. */
  private Optional<MemorySegment> ask(Prototype function, int answerBytes, Object... question) {
    MemorySegment answer = Arena.ofAuto().allocate(answerBytes, Long.BYTES);
    List<Object> arguments = new ArrayList<>(List.of(question));
    arguments.add(answer);
    return library.has(function) && library.call(function, arguments.toArray()) == 0
        ? Optional.of(answer)
        : Optional.empty();
  }

  private static Prototype ofGpu(String name) {
    return API.function(name, JAVA_LONG, ADDRESS);
  }

  private static Prototype ofPart(String name) {
    return API.function(name, JAVA_LONG, JAVA_INT, ADDRESS);
  }
}
