package ringside.reports.analysis.findings;

import java.util.Optional;
import java.util.OptionalInt;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.results.Result;

/** What a case of an expectation saw. A value is in the unit of the expectation's metric. */
public sealed interface Observed {
  record AtSize(long sizeBytes, double value) implements Observed {}

  /** The interval has a width only where the sizes do not pin the figure down. */
  record OfFit(Estimate figure) implements Observed {}

  /** A size that has no point, or an unsound one. */
  record NoFigure(long sizeBytes, Optional<Result> point) implements Observed {}

  record OfGroup(Optional<SlowGroup> slow) implements Observed {}

  /** Under {@code no_slow_links}, the value is the share of its class's bandwidth. */
  record OfLink(Link link, double value) implements Observed {}

  /** A bad host, or one that was to be measured and has no verdict. */
  record OfHost(HostVerdict verdict) implements Observed {}

  record GoodHosts(long count) implements Observed {}

  record HealthyLinks(int count) implements Observed {}

  /** {@code count} is empty where the run never came to the profile. */
  record UnmeasuredLinks(OptionalInt count) implements Observed {}
}
