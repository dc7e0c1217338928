package ringside.reports.importers.trace;

import java.util.List;
import java.util.Optional;

/**
 * What one rank's file tells.
 *
 * @param steps by time; one for the whole trace where it marks none
 * @param calls in the order issued
 * @param work when the rank computed during its calls; empty where the trace holds no compute
 * @param onGpu whether its calls are of NCCL or RCCL
 * @param assumesWorld whether it names no groups, so that calls are taken to span all ranks
 */
public record RankTrace(
    TraceHeader header,
    List<ProfilerStep> steps,
    boolean marksSteps,
    List<TracedCall> calls,
    Optional<Intervals> work,
    boolean onGpu,
    boolean assumesWorld) {

  /** One training step, in microseconds on the rank's clock. */
  public record ProfilerStep(long number, double start, double micros) {
    public double end() {
      return start + micros;
    }
  }

  public int rank() {
    return header.rank();
  }
}
