package ringside.rank.device.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.HexFormat;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CApi;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Prototype;
import ringside.machine.survey.GpuStack;
import ringside.machine.survey.NoGpu;
import ringside.plan.CudaBinding;
import ringside.rank.device.GpuRuntime;
import ringside.rank.device.RuntimeApi;
import ringside.rank.device.StreamCalls;
import ringside.run.LaunchInfo;

/** AMD's HIP runtime. It uses no struct, as HIP's change between releases. */
public final class HipRuntime extends GpuRuntime {
  static final CApi API = new CApi();

  private static final RuntimeApi COMMON = new RuntimeApi(API, GpuStack.AMD);
  private static final int BY_ADDRESS = API.constant("hipMemcpyDefault", 4);
  private static final Prototype ERROR_NAME = API.textFunction("hipGetErrorName", JAVA_INT);
  private static final Prototype VERSION = API.function("hipRuntimeGetVersion", ADDRESS);
  private static final Prototype SELECT = API.function("hipSetDevice", JAVA_INT);

  private HipRuntime(CLibrary library) {
    super(library, COMMON);
  }

  /** Starts the runtime in {@code libamdhip64}. */
  public static HipRuntime start(CLibrary library) throws NoGpu {
    HipRuntime hip = new HipRuntime(library);
    int status = hip.statusOfCounting();
    if (status == RuntimeApi.NO_DEVICE) {
      throw NoGpu.noneFound(
          "HIP finds no GPU.",
          "See whether rocminfo lists one, and that you may open /dev/kfd (the render group).");
    }
    hip.check(status, "hipGetDeviceCount");
    return hip;
  }

  /** Such as 60443484 for 6.4.43484. */
  public int version() {
    return CLibrary.outInt(out -> call(VERSION, out));
  }

  @Override
  public LaunchInfo.Library library() {
    int version = version();
    return new LaunchInfo.Library(
        "HIP",
        version / 10_000_000 + "." + version / 100_000 % 100 + "." + version % 100_000,
        library.pathOf(VERSION));
  }

  @Override
  public void select(int index) {
    call(SELECT, index);
  }

  @Override
  public StreamCalls streamCalls(CudaBinding unused) {
    return directCalls(BY_ADDRESS);
  }

  @Override
  protected CannotRun failure(int status, String function) {
    return new CannotRun(
        "HIP's %s failed with %s. Look at the GPU with amd-smi or rocm-smi, and for amdgpu errors in dmesg."
            .formatted(function, library.text(ERROR_NAME, status)));
  }

  // HIP's "UUID" is text already.
  @Override
  protected String uuidText(byte[] uuid) {
    String text = new String(uuid, UTF_8).split("\0", 2)[0];
    return text.matches("\\p{Alnum}+") ? text : HexFormat.of().formatHex(uuid);
  }

  @Override
  protected byte[] kernelImage(String name) {
    return Hiprtc.beside(library, Path.of(library.pathOf(VERSION)))
        .compile(name, new String(resource(name + ".hip"), UTF_8));
  }
}
