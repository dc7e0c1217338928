package ringside.run;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What another tool's log says of a point, in place of samples. A figure that it lacks is null.
 *
 * @param meanNanos the mean time of a call
 * @param rankMeanNanos the mean over the ranks, which for most tools is the same figure
 * @param line where the log says it
 * @param cells the row's figures as printed, by the log's names for them
 */
public record Logged(
    double meanNanos,
    @Nullable Double rankMeanNanos,
    @Nullable Double minNanos,
    @Nullable Double p99Nanos,
    @Nullable Double maxNanos,
    int line,
    Map<String, String> cells)
    implements Serializable {}
