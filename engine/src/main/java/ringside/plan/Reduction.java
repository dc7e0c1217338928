package ringside.plan;

/** How a reducing op combines the ranks' elements. */
public enum Reduction {
  SUM,
  PROD,
  MIN,
  MAX,
  AVG
}
