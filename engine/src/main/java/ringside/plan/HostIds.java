package ringside.plan;

/**
 * NCCL refuses two ranks on one GPU only if it takes them for ranks of one host. With {@code %r} in
 * {@code NCCL_HOSTID}, each rank is a host of its own to NCCL, so they can share one.
 */
public final class HostIds {
  public static final String VARIABLE = "NCCL_HOSTID";
  private static final String RANK = "%r";

  private HostIds() {}

  public static boolean differByRank(String id) {
    return id.contains(RANK);
  }

  public static String ofRank(String id, int rank) {
    return id.replace(RANK, Integer.toString(rank));
  }
}
