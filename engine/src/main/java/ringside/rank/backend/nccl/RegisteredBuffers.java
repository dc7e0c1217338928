package ringside.rank.backend.nccl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Prototype;
import ringside.plan.Names;
import ringside.plan.Registration;
import ringside.rank.backend.BufferLayout;

/** A rank's buffers, registered with one communicator as nccl-tests' {@code -R} does it. */
final class RegisteredBuffers {
  private static final int SYMMETRIC = Nccl.API.constant("NCCL_WIN_COLL_SYMMETRIC", 1);
  private static final Prototype REGISTER =
      Nccl.API.function("ncclCommRegister", JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS);
  private static final Prototype DEREGISTER =
      Nccl.API.function("ncclCommDeregister", JAVA_LONG, JAVA_LONG);
  private static final Prototype REGISTER_WINDOW =
      Nccl.API.function(
          "ncclCommWindowRegister", JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_INT);
  private static final Prototype DEREGISTER_WINDOW =
      Nccl.API.function("ncclCommWindowDeregister", JAVA_LONG, JAVA_LONG);

  private final Nccl nccl;
  private final long communicator;
  private final boolean windows;
  private final List<Long> handles = new ArrayList<>();

  /** Every member must call this together. */
  RegisteredBuffers(Nccl nccl, long communicator, Registration kind, BufferLayout.Buffers buffers) {
    this.nccl = nccl;
    this.communicator = communicator;
    windows = kind == Registration.SYMMETRIC;
    if (kind != Registration.NONE) {
      LongStream.of(buffers.send(), buffers.receive())
          .distinct()
          .forEach(address -> handles.add(register(address, buffers.bytes())));
    }
  }

  /** The version that this kind needs, if the library is older. */
  static Optional<String> whyLacking(Nccl nccl, Registration kind) {
    boolean windows = kind == Registration.SYMMETRIC;
    return kind == Registration.NONE || nccl.has(windows ? REGISTER_WINDOW : REGISTER)
        ? Optional.empty()
        : Optional.of(
            "registration %s needs version %s or later, and this is %s"
                .formatted(Names.of(kind), windows ? "2.27" : "2.19", nccl));
  }

  /** Where NCCL cannot register, or is told not to, it reports success and gives no handle. */
  boolean wereSkipped() {
    return handles.contains(0L);
  }

  void deregister() {
    for (long handle : handles) {
      if (handle != 0) {
        nccl.check(nccl.call(windows ? DEREGISTER_WINDOW : DEREGISTER, communicator, handle));
      }
    }
  }

  private long register(long address, long bytes) {
    return CLibrary.outLong(out ->
        nccl.check(
            windows
                ? nccl.call(REGISTER_WINDOW, communicator, address, bytes, out, SYMMETRIC)
                : nccl.call(REGISTER, communicator, address, bytes, out)));
  }
}
