package ringside.dsl;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import ringside.fault.Warning;
import ringside.plan.Plan;

/**
 * A script's plan, and what it wants done once that has run.
 *
 * @param afterRun each takes the table of results, which this module only passes on, and the run's
 *     folder. A fault in one is a {@link ringside.fault.BadInput} at the script's line
 * @param onFinish likewise, but each takes the API's run
 * @param warnings of lines that are valid, but may not mean what their author did
 */
public record LoadedScript(
    Plan plan,
    List<BiConsumer<Object, Path>> afterRun,
    List<Consumer<Object>> onFinish,
    List<Warning> warnings) {}
