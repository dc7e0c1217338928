package ringside.rank.device;

/** The calls of a GPU's runtime that are timed. None allocates unless it throws. */
public interface StreamCalls {
  /** Queues a copy; the runtime tells host addresses from a GPU's. */
  void copy(long to, long from, long bytes, long stream);

  /** Whether all queued work is done. */
  boolean isIdle(long stream);

  void recordEvent(long event, long stream);

  /** Holds the stream's later work back until the event, as it was last recorded, has passed. */
  void awaitEvent(long stream, long event);

  /** Both events must have passed. */
  float millisBetween(long start, long end);

  void launch(long graph, long stream);
}
