package ringside.plan;

/** A named set of variables. */
public enum Profile {
  NONE,
  ZENTORCH
}
