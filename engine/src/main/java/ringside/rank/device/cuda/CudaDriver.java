package ringside.rank.device.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.nio.ByteBuffer;
import java.util.UUID;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CApi;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Prototype;
import ringside.machine.ffi.RawMemory;
import ringside.machine.survey.GpuStack;
import ringside.machine.survey.NoGpu;
import ringside.plan.CudaBinding;
import ringside.rank.device.GpuRuntime;
import ringside.rank.device.RuntimeApi;
import ringside.rank.device.StreamCalls;
import ringside.run.LaunchInfo;

/** NVIDIA's driver API. */
public final class CudaDriver extends GpuRuntime {
  static final CApi API = new CApi();

  private static final RuntimeApi COMMON = new RuntimeApi(API, GpuStack.NVIDIA);
  private static final int STUB = API.constant("CUDA_ERROR_STUB_LIBRARY", 34);
  private static final Prototype INIT = API.function("cuInit", JAVA_INT);
  private static final Prototype VERSION = API.function("cuDriverGetVersion", ADDRESS);
  private static final Prototype ERROR_NAME = API.function("cuGetErrorName", JAVA_INT, ADDRESS);
  private static final Prototype RETAIN =
      API.function("cuDevicePrimaryCtxRetain", ADDRESS, JAVA_INT);
  private static final Prototype SET_CURRENT = API.function("cuCtxSetCurrent", JAVA_LONG);

  /** The first with cuGraphInstantiateWithFlags and cuDeviceGetUuid_v2. */
  private static final int OLDEST_VERSION = 11_040;

  private CudaDriver(CLibrary library) {
    super(library, COMMON);
  }

  /** Starts the driver in {@code libcuda.so.1}. */
  public static CudaDriver start(CLibrary library) throws NoGpu {
    int status = library.call(INIT, 0);
    if (status == RuntimeApi.NO_DEVICE) {
      throw NoGpu.noneFound(
          "NVIDIA's driver finds no GPU.",
          "See whether nvidia-smi lists one; under Slurm, ask for GPUs with --gpus.");
    }
    if (status == STUB) {
      throw NoGpu.noLibrary(
          library.pathOf(INIT) + " is the CUDA toolkit's stub, not a driver.",
          "Take its folder out of LD_LIBRARY_PATH.");
    }
    CudaDriver driver = new CudaDriver(library);
    driver.check(status, INIT.name());
    if (driver.version() < OLDEST_VERSION) {
      throw new CannotRun(
          "NVIDIA's driver is too old: it offers CUDA %s, and Ringside needs %s. Install driver 470 or later."
              .formatted(dotted(driver.version()), dotted(OLDEST_VERSION)));
    }
    return driver;
  }

  @Override
  public LaunchInfo.Library library() {
    return new LaunchInfo.Library("CUDA", dotted(version()), library.pathOf(INIT));
  }

  @Override
  public void select(int index) {
    call(SET_CURRENT, CLibrary.outLong(out -> call(RETAIN, out, device(index))));
  }

  @Override
  public StreamCalls streamCalls(CudaBinding binding) {
    boolean jcuda =
        binding == CudaBinding.AUTO ? JCudaNatives.exist() : binding == CudaBinding.JCUDA;
    if (!jcuda) {
      return directCalls(0);
    }
    JCudaNatives.load();
    return new JCudaCalls(this);
  }

  @Override
  protected CannotRun failure(int status, String function) {
    long text = CLibrary.outLong(out -> library.call(ERROR_NAME, status, out));
    String name = text == 0 ? "error " + status : RawMemory.ALL.getString(text);
    return new CannotRun("CUDA's " + function + " failed with " + name + ". " + fix(name));
  }

  @Override
  protected String uuidText(byte[] uuid) {
    ByteBuffer halves = ByteBuffer.wrap(uuid);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }

  // The driver compiles PTX for whichever GPU it has.
  @Override
  protected byte[] kernelImage(String name) {
    return resource(name + ".ptx");
  }

  private int version() {
    return CLibrary.outInt(out -> call(VERSION, out));
  }

  private static String fix(String error) {
    return switch (error.replace("CUDA_ERROR_", "")) {
      case "SYSTEM_DRIVER_MISMATCH", "COMPAT_NOT_SUPPORTED_ON_DEVICE" ->
          "libcuda does not match the kernel's driver: reboot after a driver update, or take"
              + " CUDA's compat folder out of LD_LIBRARY_PATH.";
      case "SYSTEM_NOT_READY" -> "Start the nvidia-fabricmanager service.";
      case "OUT_OF_MEMORY", "DEVICE_UNAVAILABLE" ->
          "The GPU is full, or admits one process only: see nvidia-smi, and free it.";
      case "INVALID_DEVICE" -> "Check CUDA_VISIBLE_DEVICES.";
      case "JIT_COMPILER_NOT_FOUND", "JIT_COMPILATION_DISABLED" ->
          "Install the driver's libnvidia-ptxjitcompiler, and unset CUDA_DISABLE_PTX_JIT.";
      default -> "Look at the GPU with nvidia-smi, and for Xid errors in dmesg.";
    };
  }

  private static String dotted(int version) {
    return version / 1000 + "." + version % 1000 / 10;
  }
}
