package ringside.rank.device;

/** Times work. Both methods are in the timed loop, so neither may allocate. */
public interface Clock {
  /** The host's monotonic clock, for calls that return only when their work is done. */
  Clock HOST =
      new Clock() {
        @Override
        public long start() {
          return System.nanoTime();
        }

        @Override
        public long nanosSince(long mark) {
          return System.nanoTime() - mark;
        }
      };

  /** Returns a mark for {@link #nanosSince}. */
  long start();

  /** Waits until the work issued since the mark is done. */
  long nanosSince(long mark);
}
