package ringside.machine.placement;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import ringside.machine.ffi.CFunction;
import ringside.plan.CpuSet;

/** The C library's calls for a thread's CPUs and memory. Thread 0 is the calling one. */
final class KernelAffinity {
  private static final long MASK_BYTES = CpuSet.LIMIT / Byte.SIZE;
  private static final long MPOL_PREFERRED = 1;
  private static final CFunction GET = CFunction.ofLibc("sched_getaffinity");
  private static final CFunction SET = CFunction.ofLibc("sched_setaffinity");

  private KernelAffinity() {}

  /** Empty if the thread has ended. */
  static Optional<CpuSet> cpusOf(int thread) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
      return (int) GET.call(thread, MASK_BYTES, mask.address()) == 0
          ? Optional.of(CpuSet.ofMask(mask.toArray(JAVA_LONG)))
          : Optional.empty();
    }
  }

  /** False if the kernel refuses, or the thread has ended. */
  static boolean setCpus(int thread, CpuSet cpus) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocateFrom(JAVA_LONG, cpus.mask());
      return (int) SET.call(thread, mask.byteSize(), mask.address()) == 0;
    }
  }

  /**
   * Makes the calling thread, and those that it starts, take memory from a node while it has any.
   * The kernel may refuse, as containers do by default.
   */
  static void preferNode(int node) {
    // Only libnuma wraps set_mempolicy, and it need not be installed.
    long setMempolicy =
        switch (System.getProperty("os.arch")) {
          case "amd64" -> 238;
          case "aarch64", "riscv64" -> 237;
          case "ppc64le" -> 261;
          default -> -1;
        };
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment nodes = arena.allocateFrom(JAVA_LONG, CpuSet.of(node).mask());
      // The kernel reads one bit fewer than it is told.
      long bits = nodes.byteSize() * Byte.SIZE + 1;
      CFunction.ofLibc("syscall").call(setMempolicy, MPOL_PREFERRED, nodes.address(), bits);
    }
  }
}
