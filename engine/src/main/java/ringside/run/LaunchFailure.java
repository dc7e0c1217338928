package ringside.run;

import org.jspecify.annotations.Nullable;

/**
 * Why the test of an imported log failed.
 *
 * @param message the tool's failure line as printed, or a description of where its output stops
 * @param host the host that the failure line names, or null if it names none
 */
public record LaunchFailure(String message, @Nullable String host) {}
