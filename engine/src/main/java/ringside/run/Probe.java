package ringside.run;

import java.io.Serializable;

/**
 * How fast the hosts themselves were at one moment, timed without the library under test. Each
 * figure is the slowest rank's.
 *
 * @param handOverNanos a cache line's round trip between two ranks of one host
 * @param arithmeticNanos a fixed loop, which a busy sibling thread or a lower clock slows
 * @param copyNanos a copy through the last cache, which other tenants share
 */
public record Probe(long handOverNanos, long arithmeticNanos, long copyNanos)
    implements Serializable {}
