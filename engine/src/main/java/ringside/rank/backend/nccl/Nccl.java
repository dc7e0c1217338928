package ringside.rank.backend.nccl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.machine.ffi.CApi;
import ringside.machine.ffi.CFunction;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Environment;
import ringside.machine.ffi.Prototype;
import ringside.machine.survey.GpuStack;
import ringside.machine.survey.LockedMemory;
import ringside.machine.survey.ThisHost;
import ringside.plan.Step;
import ringside.rank.device.Allocator;
import ringside.rank.device.GpuRuntime;
import ringside.run.LaunchInfo;

/** The user's NCCL, or RCCL, whose calls have the same names. */
public final class Nccl {
  static final CApi API = new CApi();

  static final int INVALID_ARGUMENT = API.constant("ncclInvalidArgument", 4);
  private static final int IN_PROGRESS = API.constant("ncclInProgress", 7);
  private static final int ID_BYTES = API.constant("sizeof(ncclUniqueId)", 128);

  /** 2.10 brought bfloat16 and the average, and counts versions as all since do. */
  private static final int OLDEST_VERSION = 2_10_00;

  private static final int FIRST_LAUNCH_ORDER_VERSION = 22600;
  private static final String DETAILS = "For details, add to the script: env NCCL_DEBUG: 'INFO'";

  private static final Prototype VERSION = API.function("ncclGetVersion", ADDRESS);
  private static final Prototype ERROR_TEXT = API.textFunction("ncclGetErrorString", JAVA_INT);
  private static final Prototype LAST_ERROR = API.textFunction("ncclGetLastError", JAVA_LONG);
  private static final Prototype NEW_ID = API.function("ncclGetUniqueId", ADDRESS);
  private static final Prototype JOIN =
      API.function(
          "ncclCommInitRank",
          ADDRESS,
          JAVA_INT,
          MemoryLayout.structLayout(MemoryLayout.sequenceLayout(ID_BYTES, JAVA_BYTE)),
          JAVA_INT);
  private static final Prototype DESTROY = API.function("ncclCommDestroy", JAVA_LONG);
  private static final Prototype ABORT = API.function("ncclCommAbort", JAVA_LONG);
  private static final Prototype ASYNC_ERROR =
      API.function("ncclCommGetAsyncError", JAVA_LONG, JAVA_LONG);
  private static final Prototype RESET_LOG = API.procedure("ncclResetDebugInit");
  static final Prototype GROUP_START = API.function("ncclGroupStart");
  static final Prototype GROUP_END = API.function("ncclGroupEnd");

  // After its buffers and count, each takes one to three ints, the communicator and the stream.
  static final Prototype ALL_GATHER = collective("ncclAllGather", 2, 1);
  private static final Prototype ALL_TO_ALL = collective("ncclAlltoAll", 2, 1);
  static final Prototype ALL_REDUCE = collective("ncclAllReduce", 2, 2);
  static final Prototype REDUCE_SCATTER = collective("ncclReduceScatter", 2, 2);
  static final Prototype BROADCAST = collective("ncclBroadcast", 2, 2);
  static final Prototype GATHER = collective("ncclGather", 2, 2);
  static final Prototype SCATTER = collective("ncclScatter", 2, 2);
  static final Prototype REDUCE = collective("ncclReduce", 2, 3);
  static final Prototype SEND = collective("ncclSend", 1, 2);
  static final Prototype RECEIVE = collective("ncclRecv", 1, 2);

  private final String product;
  private final CLibrary library;
  private final int version;
  private final CFunction asyncError;
  private final MemorySegment scratch = Arena.global().allocate(JAVA_INT);
  private final long[] asyncErrorArguments = ASYNC_ERROR.arguments(0, scratch.address());

  private Nccl(String product, CLibrary library) {
    this.product = product;
    this.library = library;
    version = CLibrary.outInt(out -> library.call(VERSION, out));
    asyncError = library.function(ASYNC_ERROR);
  }

  public static Nccl load(GpuStack vendor, GpuRuntime runtime) {
    return of(vendor.collectivesName(), vendor.openCollectives(Path.of(runtime.library().path())));
  }

  static Nccl of(String product, CLibrary library) {
    Nccl nccl = new Nccl(product, library);
    if (nccl.version < OLDEST_VERSION) {
      throw new CannotRun(
          nccl
              + " in "
              + nccl.library().path()
              + " is too old. Put 2.10 or later first in LD_LIBRARY_PATH, or use backend mpi.");
    }
    return nccl;
  }

  public LaunchInfo.Library library() {
    return new LaunchInfo.Library(product, dottedVersion(), library.pathOf(VERSION));
  }

  @Override
  public String toString() {
    return product + " " + dottedVersion();
  }

  /** Such as 22703 for 2.27.3. */
  int version() {
    return version;
  }

  /**
   * Whether the caller must keep communicators from running at once, as the library cannot order
   * their launches. An explicit 0 requests the unordered launches that a training job has.
   */
  public boolean needsSerialCollectives() {
    return version < FIRST_LAUNCH_ORDER_VERSION
        && !Environment.get(Step.LAUNCH_ORDER_VARIABLE).equals(Optional.of("0"));
  }

  boolean isRccl() {
    return product.equals("RCCL");
  }

  /** For a rank, before any other call. {@link #startUpWarnings} must follow. */
  public void watchStartUp() {
    NcclLog.catchStartUp();
  }

  /** What there is to say once the first communicator is made, or has failed. */
  public List<Warning> startUpWarnings() {
    List<Warning> warnings = new ArrayList<>();
    for (String line : NcclLog.endStartUp()) {
      // A bus ID names a GPU only together with its host. Other lines repeat on every host.
      String host = line.contains("busId") ? " on " + ThisHost.name() : "";
      warnings.add(new Warning(product + " warns" + host + ": " + line + ".", DETAILS));
    }
    if (isRccl()) {
      NcclVariables.bypassWarning(Environment::get).ifPresent(warnings::add);
    }
    return warnings;
  }

  /** Its own allocator, which it has from 2.19 on. */
  public Optional<Allocator> memory() {
    return has(NcclMemory.ALLOCATE) ? Optional.of(new NcclMemory(this)) : Optional.empty();
  }

  /** RCCL had it first, and spells it otherwise. */
  Prototype allToAll() {
    return has(ALL_TO_ALL) ? ALL_TO_ALL : new Prototype("ncclAllToAll", ALL_TO_ALL.descriptor());
  }

  int call(Prototype function, Object... arguments) {
    return library.call(function, arguments);
  }

  boolean has(Prototype function) {
    return library.has(function);
  }

  CFunction function(Prototype function) {
    return library.function(function);
  }

  boolean canResetLog() {
    return has(RESET_LOG);
  }

  /** Has NCCL read the variables of its log anew. */
  void resetLog() {
    function(RESET_LOG).call();
  }

  byte[] newId() {
    return CLibrary.out(ID_BYTES, out -> check(library.call(NEW_ID, out)))
        .asSlice(0, ID_BYTES)
        .toArray(JAVA_BYTE);
  }

  /** Returns the communicator, on this thread's GPU, once all ranks have called. */
  long join(byte[] id, int rank, int size) {
    MemorySegment byValue = Arena.ofAuto().allocateFrom(JAVA_BYTE, id);
    return CLibrary.outLong(out -> check(library.call(JOIN, out, size, byValue, rank)));
  }

  void destroy(long communicator) {
    check(library.call(DESTROY, communicator));
  }

  void abort(long communicator) {
    library.call(ABORT, communicator);
  }

  /** What went wrong in NCCL's own threads, or 0. Does not allocate. */
  int asyncStatus(long communicator) {
    asyncErrorArguments[0] = communicator;
    check((int) asyncError.callPadded(asyncErrorArguments));
    int status = scratch.get(JAVA_INT, 0);
    return status == IN_PROGRESS ? 0 : status;
  }

  void check(int status) {
    if (status != 0) {
      throw failure(status);
    }
  }

  CannotRun failure(int status) {
    String reason = reason(status);
    return new CannotRun(this + " failed (" + reason + "). " + fix(reason));
  }

  private String fix(String reason) {
    if (reason.contains("Duplicate GPU")) {
      return "Give each rank a GPU of its own, or use backend mpi.";
    }
    if (reason.contains("driver version is insufficient")) {
      return "Update the GPU's driver, or use a " + product + " built for an older one.";
    }
    if (reason.matches("(?s).*ibv_(reg_|create_).*")) {
      return LockedMemory.FIX;
    }
    return reason.contains("out of memory") || reason.contains("Failed to CUDA")
        ? "Leave it more of the GPU's memory: lower memoryFactor or the sizes."
        : DETAILS;
  }

  /** The text of a status ends in advice in brackets; the last warning holds the cause. */
  String reason(int status) {
    String kind = library.text(ERROR_TEXT, status).replaceFirst(" \\(.*", "");
    String cause = has(LAST_ERROR) ? library.text(LAST_ERROR, 0L).strip() : "";
    return cause.isEmpty() ? kind : kind + ": " + cause.replaceFirst("\\.$", "");
  }

  private String dottedVersion() {
    int major = version < 10_000 ? 1_000 : 10_000;
    return version / major + "." + version % major / 100 + "." + version % 100;
  }

  private static Prototype collective(String name, int buffers, int ints) {
    MemoryLayout[] arguments = new MemoryLayout[buffers + 1 + ints + 2];
    Arrays.fill(arguments, JAVA_LONG);
    Arrays.fill(arguments, buffers + 1, buffers + 1 + ints, JAVA_INT);
    return API.function(name, arguments);
  }
}
