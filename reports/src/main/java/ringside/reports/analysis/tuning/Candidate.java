package ringside.reports.analysis.tuning;

import ringside.plan.Bytes;

/**
 * One way to run an op.
 *
 * @param number Open MPI's for the algorithm
 * @param segmentBytes Open MPI's; 0 sends a message whole
 * @param protocol NCCL's
 * @param channels NCCL's; 0 leaves them to NCCL
 */
public record Candidate(
    String algorithm, int number, long segmentBytes, String protocol, int channels) {
  /** Whatever the library chooses by itself. */
  public static final Candidate DEFAULT = ofOpenMpi("default", 0, 0);

  public static Candidate ofOpenMpi(String algorithm, int number, long segmentBytes) {
    return new Candidate(algorithm, number, segmentBytes, "", 0);
  }

  public static Candidate ofNccl(String algorithm, String protocol, int channels) {
    return new Candidate(algorithm, 0, 0, protocol, channels);
  }

  public boolean isDefault() {
    return equals(DEFAULT);
  }

  /** Such as {@code pipeline/16KiB} or {@code tree/ll/8ch}. */
  public String name() {
    return algorithm
        + (segmentBytes == 0 ? "" : "/" + Bytes.text(segmentBytes).replace(" ", ""))
        + (protocol.isEmpty() ? "" : "/" + protocol)
        + (channels == 0 ? "" : "/" + channels + "ch");
  }
}
