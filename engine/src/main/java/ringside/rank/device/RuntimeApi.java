package ringside.rank.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemoryLayout;
import ringside.machine.ffi.CApi;
import ringside.machine.ffi.Prototype;
import ringside.machine.survey.GpuStack;

/** The functions that CUDA's driver and HIP both have, alike in all but their names. */
public final class RuntimeApi {
  static final int OUT_OF_MEMORY = 2;
  public static final int NO_DEVICE = 100;
  public static final int NOT_READY = 600;
  static final int NON_BLOCKING = 1;
  static final int THREAD_LOCAL = 1;
  static final int DISABLE_TIMING = 2;
  static final int UUID_BYTES = 16;

  final Prototype count;
  final Prototype device;
  final Prototype pci;
  final Prototype uuid;
  final Prototype name;
  final Prototype totalMemory;
  final Prototype memory;
  final Prototype allocate;
  final Prototype free;
  final Prototype pin;
  final Prototype unpin;
  final Prototype newStream;
  final Prototype newEvent;
  final Prototype beginCapture;
  final Prototype endCapture;
  final Prototype instantiate;
  final Prototype destroyCapture;
  final Prototype destroyGraph;
  final Prototype loadModule;
  final Prototype findKernel;
  final Prototype launchKernel;
  final Prototype copy;
  final Prototype query;
  final Prototype record;
  final Prototype awaitEvent;
  final Prototype elapsed;
  final Prototype launchGraph;

  private final CApi api;
  private final boolean cuda;

  /** Declares them in {@code api}. CUDA's have the versions that its header would choose. */
  public RuntimeApi(CApi api, GpuStack vendor) {
    this.api = api;
    cuda = vendor == GpuStack.NVIDIA;
    constant("CUDA_ERROR_OUT_OF_MEMORY", "hipErrorOutOfMemory", OUT_OF_MEMORY);
    constant("CUDA_ERROR_NO_DEVICE", "hipErrorNoDevice", NO_DEVICE);
    constant("CUDA_ERROR_NOT_READY", "hipErrorNotReady", NOT_READY);
    constant("CU_STREAM_NON_BLOCKING", "hipStreamNonBlocking", NON_BLOCKING);
    constant(
        "CU_STREAM_CAPTURE_MODE_THREAD_LOCAL", "hipStreamCaptureModeThreadLocal", THREAD_LOCAL);
    constant("CU_EVENT_DISABLE_TIMING", "hipEventDisableTiming", DISABLE_TIMING);
    constant("sizeof(CUuuid)", "sizeof(hipUUID)", UUID_BYTES);
    count = function("cuDeviceGetCount", "hipGetDeviceCount", "p");
    device = function("cuDeviceGet", "hipDeviceGet", "pi");
    pci = function("cuDeviceGetPCIBusId", "hipDeviceGetPCIBusId", "pii");
    // The first version gives all MIG instances of a GPU the same UUID.
    uuid = function("cuDeviceGetUuid_v2", "hipDeviceGetUuid", "pi");
    name = function("cuDeviceGetName", "hipDeviceGetName", "pii");
    totalMemory = function("cuDeviceTotalMem_v2", "hipDeviceTotalMem", "pi");
    memory = function("cuMemGetInfo_v2", "hipMemGetInfo", "pp");
    allocate = function("cuMemAlloc_v2", "hipMalloc", "pp");
    free = function("cuMemFree_v2", "hipFree", "p");
    pin = function("cuMemHostAlloc", "hipHostMalloc", "ppi");
    unpin = function("cuMemFreeHost", "hipHostFree", "p");
    newStream = function("cuStreamCreate", "hipStreamCreateWithFlags", "pi");
    newEvent = function("cuEventCreate", "hipEventCreateWithFlags", "pi");
    beginCapture = function("cuStreamBeginCapture_v2", "hipStreamBeginCapture", "pi");
    endCapture = function("cuStreamEndCapture", "hipStreamEndCapture", "pp");
    instantiate = function("cuGraphInstantiateWithFlags", "hipGraphInstantiateWithFlags", "ppp");
    destroyCapture = function("cuGraphDestroy", "hipGraphDestroy", "p");
    destroyGraph = function("cuGraphExecDestroy", "hipGraphExecDestroy", "p");
    loadModule = function("cuModuleLoadData", "hipModuleLoadData", "pp");
    findKernel = function("cuModuleGetFunction", "hipModuleGetFunction", "ppp");
    launchKernel = function("cuLaunchKernel", "hipModuleLaunchKernel", "piiiiiiippp");
    copy = function("cuMemcpyAsync", "hipMemcpyAsync", cuda ? "pppp" : "pppip");
    query = function("cuStreamQuery", "hipStreamQuery", "p");
    record = function("cuEventRecord", "hipEventRecord", "pp");
    awaitEvent = function("cuStreamWaitEvent", "hipStreamWaitEvent", "ppi");
    elapsed = function("cuEventElapsedTime", "hipEventElapsedTime", "ppp");
    launchGraph = function("cuGraphLaunch", "hipGraphLaunch", "pp");
  }

  private void constant(String inCuda, String inHip, int value) {
    api.constant(cuda ? inCuda : inHip, value);
  }

  /** An argument is {@code i} for an int, or {@code p} for a pointer or a size. */
  private Prototype function(String inCuda, String inHip, String arguments) {
    return api.function(
        cuda ? inCuda : inHip,
        arguments
            .chars()
            .mapToObj(kind -> kind == 'i' ? JAVA_INT : JAVA_LONG)
            .toArray(MemoryLayout[]::new));
  }
}
