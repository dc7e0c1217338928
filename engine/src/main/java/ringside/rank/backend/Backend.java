package ringside.rank.backend;

import java.util.List;
import java.util.Optional;
import ringside.plan.Settings;
import ringside.rank.device.Clock;
import ringside.rank.device.GpuDevice;

/** Runs ops on a device's memory, within one group of ranks. All members make the same calls. */
public interface Backend extends AutoCloseable {
  /**
   * Binds an op, and may try it on whatever the buffers hold. Several may be prepared at once. Each
   * call must be released before the backend closes.
   *
   * @throws Unsupported on every member alike; a first run of the call may also throw it
   */
  Prepared prepare(Operation operation, Settings settings);

  /** What to add to a report of wrong data, where the library is known to give that. */
  default Optional<String> knownFault(Operation operation) {
    return Optional.empty();
  }

  /** What looks after a wait for this backend's work on a GPU's stream. */
  default GpuDevice.Watch watch() {
    return GpuDevice.Watch.NONE;
  }

  @Override
  default void close() {}

  /**
   * An op that is ready to time.
   *
   * @param rehearsal runs the same Java code as {@code call} but at once and without other ranks;
   *     it is run thousands of times, to have that code compiled before any timing
   * @param clock waits for the call's work
   * @param result where the results land, which libraries differ on
   * @param notes for the point's row
   */
  record Prepared(Call call, Call rehearsal, Clock clock, BufferLayout result, List<String> notes) {
    /** Untimed, and done on return. */
    public void runOnce(int slot) {
      long mark = clock.start();
      call.run(slot);
      clock.nanosSince(mark);
    }
  }
}
