package ringside.reports;

import java.util.Locale;

/** Builds the parts of an all_reduce_perf log with the format strings of nccl-tests. */
final class NcclLogBuilder {
  static final long MIB = 1 << 20;
  static final String HEADING =
      """
      #
      #                                      out-of-place                       in-place
      #  size  count  type  redop  root  time  algbw  busbw  #wrong  time  algbw  busbw  #wrong
      #   (B)  (elements)                (us) (GB/s) (GB/s)          (us) (GB/s) (GB/s)
      """;
  static final String FOOTER =
      """
      # Out of bounds values : 0 OK
      # Avg bus bandwidth    : 12.5
      #
      # Collective test concluded: all_reduce_perf
      """;

  private NcclLogBuilder() {}

  /** For sizes of 1, 2 and 4 MiB, with one rank for each item of {@code hosts}. */
  static String formatPreamble(String... hosts) {
    StringBuilder text =
        new StringBuilder(
            """
            # Collective test starting: all_reduce_perf
            # nThread 1 nGpus 1 minBytes 1048576 maxBytes 4194304 step: 2(factor) warmup iters: 1
            # Using devices
            """);
    for (int rank = 0; rank < hosts.length; rank++) {
      text.append(formatRank(rank, hosts[rank]));
    }
    return text.toString();
  }

  static String formatRank(int rank, String host) {
    return "#  Rank %2d Group  0 Pid %6d on %10s device %2d [0000:1b:00] NVIDIA H100 80GB HBM3\n"
        .formatted(rank, 100 + rank, host, rank);
  }

  /** The cells that are printed before a size is timed. */
  static String formatRowStart(long size) {
    return "%12d  %12d  %8s  %6s  %6d".formatted(size, size / 4, "float", "sum", -1);
  }

  static String formatTiming(long size, double micros, int rankCount) {
    double algbw = size / micros / 1e3;
    double busbw = algbw * 2 * (rankCount - 1) / rankCount;
    return String.format(Locale.ROOT, "  %7.2f  %6.2f  %6.2f  %6d", micros, algbw, busbw, 0);
  }

  static String formatRow(long size, double micros, int rankCount) {
    return formatRowStart(size) + formatTiming(size, micros, rankCount).repeat(2) + "\n";
  }

  static String formatSweep(double microsPerMib, int rankCount) {
    return formatRow(MIB, microsPerMib, rankCount)
        + formatRow(2 * MIB, 2 * microsPerMib, rankCount)
        + formatRow(4 * MIB, 4 * microsPerMib, rankCount);
  }

  static String formatTest(double microsPerMib, String... hosts) {
    return formatPreamble(hosts) + HEADING + formatSweep(microsPerMib, hosts.length) + FOOTER;
  }
}
