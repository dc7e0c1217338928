package ringside.rank.backend.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static ringside.machine.ffi.RawMemory.ALL;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;
import ringside.plan.DType;
import ringside.plan.Reduction;
import ringside.rank.backend.Call;

/** Reductions of {@code float16} and {@code bfloat16}, which MPI lacks, as user-defined MPI ops. */
final class HalfFloatOps {
  private static final FunctionDescriptor USER_FUNCTION =
      FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final int CALLS_TO_COMPILE = 12_000;
  private static final int ELEMENTS_TO_COMPILE = 64;
  private static final Map<Kernel, Long> HANDLES = new HashMap<>();

  private HalfFloatOps() {}

  static boolean covers(DType dtype) {
    return dtype.family() == DType.Family.FLOAT && dtype.bytes() == 2;
  }

  static long handle(DType dtype, Reduction reduction) {
    return HANDLES.computeIfAbsent(
        new Kernel(dtype == DType.BFLOAT16, MpiTypes.asked(dtype, reduction)),
        HalfFloatOps::create);
  }

  private static long create(Kernel kernel) {
    MethodHandle combine;
    try {
      combine =
          MethodHandles.lookup().findVirtual(Kernel.class, "combine", USER_FUNCTION.toMethodType());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("combine is missing", e);
    }
    long function =
        Linker.nativeLinker()
            .upcallStub(combine.bindTo(kernel), USER_FUNCTION, Arena.global())
            .address();
    long op = LibMpi.handleResult("MPI_Op_create", function, 1);
    compile(op);
    return op;
  }

  // A rehearsal moves no data, so it would leave the kernel to be compiled inside the timings.
  private static void compile(long op) {
    try (Arena arena = Arena.ofConfined()) {
      long in = arena.allocate(JAVA_SHORT_UNALIGNED, ELEMENTS_TO_COMPILE).address();
      long inOut = arena.allocate(JAVA_SHORT_UNALIGNED, ELEMENTS_TO_COMPILE).address();
      long type = LibMpi.getHandle(MpiHandle.UINT16_T);
      Call local =
          LibMpi.bind(
              "MPI_Reduce_local", 1, _ -> new long[] {in, inOut, ELEMENTS_TO_COMPILE, type, op});
      for (int call = 0; call < CALLS_TO_COMPILE; call++) {
        local.run(0);
      }
    }
  }

  static float widen(short bits, boolean brain) {
    return brain ? Float.intBitsToFloat(bits << 16) : Float.float16ToFloat(bits);
  }

  /** Rounds to the nearest, and a tie to even. */
  static short narrow(float value, boolean brain) {
    if (!brain) {
      return Float.floatToFloat16(value);
    }
    // A NaN stays one: it comes from bfloat16 operands, so its low bits are clear and cannot carry.
    int bits = Float.floatToRawIntBits(value);
    return (short) ((bits + 0x7FFF + ((bits >>> 16) & 1)) >>> 16);
  }

  /** Its {@code combine} is an {@code MPI_User_function}. */
  record Kernel(boolean brain, Reduction reduction) {
    void combine(long in, long inOut, long countAddress, long datatypeAddress) {
      int count = ALL.get(JAVA_INT, countAddress);
      for (int index = 0; index < count; index++) {
        long offset = 2L * index;
        float a = widen(ALL.get(JAVA_SHORT_UNALIGNED, in + offset), brain);
        float b = widen(ALL.get(JAVA_SHORT_UNALIGNED, inOut + offset), brain);
        ALL.set(JAVA_SHORT_UNALIGNED, inOut + offset, narrow(apply(a, b), brain));
      }
    }

    private float apply(float a, float b) {
      if (reduction == Reduction.SUM) {
        return a + b;
      }
      if (reduction == Reduction.PROD) {
        return a * b;
      }
      return reduction == Reduction.MIN ? Math.min(a, b) : Math.max(a, b);
    }
  }
}
