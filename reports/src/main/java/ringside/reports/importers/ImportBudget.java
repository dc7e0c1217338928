package ringside.reports.importers;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import ringside.fault.LimitExceeded;

/**
 * Bounds what one import holds in memory. Readers charge each object as they create it, so an input
 * that is too large is rejected before the heap is full. The limits grow with the heap.
 */
final class ImportBudget {
  private static final long BASE_HEAP_BYTES = 512L << 20;
  private static final int HEAP_FACTOR =
      Math.clamp(Runtime.getRuntime().maxMemory() / BASE_HEAP_BYTES, 1, 1 << 16);
  private static final ScopedValue<ImportBudget> CURRENT = ScopedValue.newInstance();

  /** What all logs of an import share, with its limit for a heap of {@link #BASE_HEAP_BYTES}. */
  enum Resource {
    POINTS(100_000, "points"),
    CELLS(1_000_000, "table cells"),
    TABLES(10_000, "tables and cycles"),
    LISTED_RANKS(65_536, "listed ranks over all launches"),
    MEMBERS(5_000_000, "points times ranks"),
    WARNINGS(10_000, "warnings");

    private final long baseLimit;
    private final String unit;

    Resource(long baseLimit, String unit) {
      this.baseLimit = baseLimit;
      this.unit = unit;
    }
  }

  private final Map<Resource, Long> used = new EnumMap<>(Resource.class);

  private ImportBudget() {}

  /** Runs {@code task}, which may call {@link #charge}, with an unused budget. */
  static <T> T runWithBudget(Supplier<T> task) {
    return ScopedValue.where(CURRENT, new ImportBudget()).call(task::get);
  }

  static void charge(Resource resource, long amount) {
    requireAvailable(resource, amount);
    CURRENT.get().used.merge(resource, amount, Long::sum);
  }

  /** Fails now if a later {@link #charge} of {@code amount} would. */
  static void requireAvailable(Resource resource, long amount) {
    if (CURRENT.get().used.getOrDefault(resource, 0L) + amount > scaleToHeap(resource.baseLimit)) {
      throw new LimitExceeded(
          "the import exceeds "
              + describeLimit(resource.baseLimit, resource.unit)
              + " Import fewer results at once, or raise the limit with a larger heap (-Xmx).");
    }
  }

  /** Multiplies {@code baseLimit} by the heap size in units of 512 MiB, and by at least 1. */
  static long scaleToHeap(long baseLimit) {
    return baseLimit * HEAP_FACTOR;
  }

  static String describeLimit(long baseLimit, String unit) {
    return String.format(Locale.ROOT, "the limit of %,d %s.", scaleToHeap(baseLimit), unit);
  }
}
