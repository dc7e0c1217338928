package ringside.rank.device;

/** A source of a GPU's memory. */
public interface Allocator {
  /** Returns 0 where memory is short. */
  long allocate(long bytes);

  void free(long address);
}
