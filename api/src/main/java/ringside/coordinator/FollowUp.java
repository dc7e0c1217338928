package ringside.coordinator;

import java.util.List;
import ringside.run.StoredRun;
import ringside.wire.Job;

/** Plans further launches from what a run holds so far. It is asked until it wants no more. */
interface FollowUp {
  /**
   * The launches to append. Each must have the experiment and the settings of a scheduled launch,
   * whose command it is started with; the session numbers them.
   */
  List<Job> next(StoredRun run);
}
