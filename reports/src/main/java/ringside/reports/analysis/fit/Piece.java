package ringside.reports.analysis.fit;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * time = alpha + beta × size, between two measured sizes. Alpha and beta have 95% intervals, unless
 * it is an interpolation.
 *
 * @param sizes how many measured sizes it covers
 */
public record Piece(
    long fromBytes,
    long toBytes,
    int sizes,
    Estimate alphaNanos,
    Estimate betaNanosPerByte,
    RelativeErrors errors) {

  /** Two sizes leave no scatter to judge a line by. */
  static final int FEWEST_FITTED = 3;

  /** By degrees of freedom. One takes longer to find than a whole fit. */
  private static final Map<Integer, Double> T_QUANTILES = new ConcurrentHashMap<>();

  static Piece through(List<Observation> observations) {
    Moments moments = Moments.of(observations);
    Moments.Coefficients line = moments.line();
    double[] errors = observations.stream().mapToDouble(line::errorAt).toArray();
    int freedom = errors.length - 2;
    double reach =
        freedom == 0
            ? Double.NaN
            : T_QUANTILES.computeIfAbsent(
                    freedom,
                    _ -> new TDistribution(null, freedom).inverseCumulativeProbability(0.975))
                * Math.sqrt(StatUtils.sumSq(errors) / freedom);
    return new Piece(
        observations.getFirst().bytes(),
        observations.getLast().bytes(),
        observations.size(),
        Estimate.around(line.alpha(), reach * moments.alphaSensitivity()),
        Estimate.around(line.beta(), reach * moments.betaSensitivity()),
        RelativeErrors.of(errors));
  }

  /** The same line, for some of its observations. */
  Piece covering(List<Observation> observations) {
    return new Piece(
        observations.getFirst().bytes(),
        observations.getLast().bytes(),
        observations.size(),
        alphaNanos,
        betaNanosPerByte,
        RelativeErrors.of(observations.stream().mapToDouble(this::errorAt).toArray()));
  }

  public boolean isInterpolation() {
    return sizes < FEWEST_FITTED;
  }

  public double nanosAt(long bytes) {
    return alphaNanos.value() + betaNanosPerByte.value() * bytes;
  }

  double errorAt(Observation observation) {
    return Math.abs(nanosAt(observation.bytes()) / observation.nanos() - 1);
  }
}
