package ringside.run;

import java.io.Serializable;

/**
 * What one launch measured of one part of a step. Each time is a median.
 *
 * @param aloneNanos one call, with nothing beside it
 * @param stageNanos the overlap that it stands in; outside any, the same as alone
 * @param withoutNanos that overlap without any of its calls; else 0
 */
public record PartTime(double aloneNanos, double stageNanos, double withoutNanos)
    implements Serializable {}
