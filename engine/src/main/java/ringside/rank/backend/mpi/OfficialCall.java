package ringside.rank.backend.mpi;

import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import ringside.machine.ffi.RawMemory;
import ringside.plan.DType;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.rank.backend.Call;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Pending;
import ringside.rank.backend.Unsupported;

/** One method of the official bindings, with its arguments. */
final class OfficialCall implements Call {
  private static final MethodHandle WAIT_FOR = MpiJar.ofRequest("waitFor", void.class);
  private static final MethodHandle TEST = MpiJar.ofRequest("test", boolean.class);

  private final String name;
  private final MethodHandle method;
  private final Object communicator;
  private final ByteBuffer[] send;
  private final ByteBuffer[] receive;
  private final int count;
  private final Object type;
  private final Object reduction;
  private final int root;
  private final int destination;
  private final int source;
  private final int[][] uneven;
  private @Nullable Object request;

  OfficialCall(Exchange x, String name, List<MpiJar.Argument> arguments) {
    Operation operation = x.operation();
    this.name = name;
    method = MpiJar.method(name, arguments);
    communicator = MpiJar.communicator(x.communicator());
    send = buffers(x.layout().slots(), x::send, x.layout().sendBytes());
    receive = buffers(x.layout().slots(), x::receive, x.layout().receiveBytes());
    count = Math.toIntExact(operation.count());
    type = MpiJar.constant(datatypeName(operation.dtype()));
    reduction = x.op().has(Op.Trait.REDUCES) ? reduction(operation) : MpiJar.constant("SUM");
    root = x.root();
    destination = x.destination();
    source = x.source();
    uneven = x.op().has(Op.Trait.UNEVEN) ? x.unevenBlocks().toArray(int[][]::new) : new int[4][0];
  }

  @Override
  public void run(int slot) {
    try {
      request =
          (Object)
              method.invokeExact(
                  communicator,
                  send[slot],
                  receive[slot],
                  count,
                  type,
                  reduction,
                  root,
                  destination,
                  source,
                  Exchange.TAG,
                  uneven[0],
                  uneven[1],
                  uneven[2],
                  uneven[3]);
    } catch (Throwable failure) {
      throw LibMpi.failure(name, failure.toString());
    }
  }

  /** Waits for what the last {@link #run} of a non-blocking method started. */
  Pending pending() {
    return new Pending(_ -> await(), this::isDone);
  }

  private boolean isDone() {
    try {
      return (boolean) TEST.invokeExact(request);
    } catch (Throwable failure) {
      throw LibMpi.failure(name, failure.toString());
    }
  }

  private void await() {
    try {
      WAIT_FOR.invokeExact(request);
    } catch (Throwable failure) {
      throw LibMpi.failure(name, failure.toString());
    }
  }

  private static ByteBuffer[] buffers(int slots, IntToLongFunction address, long bytes) {
    ByteBuffer[] buffers = new ByteBuffer[slots];
    Arrays.setAll(
        buffers, slot -> RawMemory.ALL.asSlice(address.applyAsLong(slot), bytes).asByteBuffer());
    return buffers;
  }

  private static String datatypeName(DType dtype) {
    if (dtype.family() == DType.Family.COMPLEX) {
      return dtype.bytes() == 8 ? "FLOAT_COMPLEX" : "DOUBLE_COMPLEX";
    }
    boolean real = dtype.family() == DType.Family.FLOAT;
    return switch (dtype.bytes()) {
      case 1 -> "BYTE";
      case 2 -> "SHORT";
      case 4 -> real ? "FLOAT" : "INT";
      default -> real ? "DOUBLE" : "LONG";
    };
  }

  private static Object reduction(Operation operation) {
    DType dtype = operation.dtype();
    if (HalfFloatOps.covers(dtype)) {
      return MpiJar.reduction(HalfFloatOps.handle(dtype, operation.reduction()));
    }
    Reduction asked = MpiTypes.asked(dtype, operation.reduction());
    // BYTE is unsigned in C and the wider types are signed. Sums and products have the same bits
    // either way, but the order differs.
    boolean signDiffers =
        dtype.family() == (dtype.bytes() == 1 ? DType.Family.SIGNED : DType.Family.UNSIGNED);
    if (signDiffers && (asked == Reduction.MIN || asked == Reduction.MAX)) {
      throw new Unsupported(
          "the official bindings have no type that orders like %s; use mpiBinding direct"
              .formatted(Names.of(dtype)));
    }
    return MpiJar.constant(asked.name());
  }
}
