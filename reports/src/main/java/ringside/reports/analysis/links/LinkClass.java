package ringside.reports.analysis.links;

/**
 * Links that should be equally fast.
 *
 * @param name the kind of path, and a tier where speed divides it
 * @param cost what a healthy one of them takes
 * @param oneWayGBps what it reaches in one direction; NaN where that was not measured
 */
public record LinkClass(String name, Cost cost, double oneWayGBps) {}
