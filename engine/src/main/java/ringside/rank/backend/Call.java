package ringside.rank.backend;

/** One op with all its arguments bound. */
public interface Call {
  /**
   * Issues the op on one slot of its {@link BufferLayout}. It is timed, so it must not allocate.
   */
  void run(int slot);

  /** Gives back what it holds of a library's. */
  default void release() {}
}
