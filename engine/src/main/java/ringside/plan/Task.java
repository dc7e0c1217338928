package ringside.plan;

import java.io.Serializable;
import java.util.List;

/**
 * One combination of an experiment's words, with every {@code auto} resolved: a part of a launch.
 */
public sealed interface Task extends Serializable permits Series, LinkPlan {
  /** The launch's words and the task's own. */
  Settings settings();

  /** In bytes, rising, as {@link Series#rounded} gives them. */
  List<Long> sizes();

  /** The ranks of each group that takes part; other ranks sit out. */
  List<List<Integer>> groups();

  /** The size of each result that the ranks will report, in order. */
  List<Long> reportedSizes();

  /** What it needs of each buffer. */
  default long bufferBytes() {
    return sizes().getLast();
  }

  Task with(Settings settings, List<Long> sizes);
}
