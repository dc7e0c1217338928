package ringside.rank.backend.nccl;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import ringside.machine.ffi.CFunction;
import ringside.machine.ffi.Prototype;
import ringside.rank.backend.Call;

/** An op as a run of NCCL's functions, with each slot's arguments worked out beforehand. */
final class NcclCall implements Call {
  /** Does nothing and returns 0, which is "to nearest" there and success here. */
  private static final CFunction NOTHING = CFunction.ofLibc("fegetround");

  private final Nccl nccl;
  private final CFunction[] functions;
  private final long[][][] argumentsBySlot;

  record FunctionCall(Prototype function, IntFunction<long[]> argumentsOfSlot) {}

  private NcclCall(Nccl nccl, CFunction[] functions, long[][][] argumentsBySlot) {
    this.nccl = nccl;
    this.functions = functions;
    this.argumentsBySlot = argumentsBySlot;
  }

  static NcclCall of(Nccl nccl, List<FunctionCall> calls, int slots) {
    long[][][] arguments = new long[slots][][];
    Arrays.setAll(
        arguments,
        slot ->
            calls.stream()
                .map(call -> call.function.arguments(call.argumentsOfSlot.apply(slot)))
                .toArray(long[][]::new));
    return new NcclCall(
        nccl,
        calls.stream().map(call -> nccl.function(call.function)).toArray(CFunction[]::new),
        arguments);
  }

  /** The same Java code, without NCCL: there even an empty send waits for its peer. */
  NcclCall rehearsal() {
    CFunction[] idle = new CFunction[functions.length];
    Arrays.fill(idle, NOTHING);
    return new NcclCall(nccl, idle, argumentsBySlot);
  }

  @Override
  public void run(int slot) {
    nccl.check(attempt(slot));
  }

  /** Returns the first status that is not 0. It goes on after one, so as to end an open group. */
  int attempt(int slot) {
    long[][] arguments = argumentsBySlot[slot];
    int failure = 0;
    for (int call = 0; call < functions.length; call++) {
      int status = (int) functions[call].callPadded(arguments[call]);
      failure = failure == 0 ? status : failure;
    }
    return failure;
  }
}
