package ringside.rank.backend.nccl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Prototype;
import ringside.rank.device.Allocator;

/** Memory from NCCL itself, as nccl-tests takes it. NVLS and symmetric windows need it. */
record NcclMemory(Nccl nccl) implements Allocator {
  static final Prototype ALLOCATE = Nccl.API.function("ncclMemAlloc", ADDRESS, JAVA_LONG);
  private static final Prototype FREE = Nccl.API.function("ncclMemFree", JAVA_LONG);

  @Override
  public long allocate(long bytes) {
    return CLibrary.outLong(out -> {
      int status = nccl.call(ALLOCATE, out, bytes);
      if (status != 0 && !nccl.reason(status).contains("out of memory")) {
        throw nccl.failure(status);
      }
    });
  }

  @Override
  public void free(long address) {
    nccl.check(nccl.call(FREE, address));
  }
}
