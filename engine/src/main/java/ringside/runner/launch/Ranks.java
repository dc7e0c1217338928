package ringside.runner.launch;

import java.util.List;
import java.util.function.Consumer;

/** The processes of one launch, as the runner reaches them. */
interface Ranks {
  /** What they do. */
  sealed interface RankEvent {
    record Output(String line) implements RankEvent {}

    record Ended(int exitCode) implements RankEvent {}

    /** Rank 0 of the user's own launcher has ended in the middle of a job. */
    record Lost() implements RankEvent {}
  }

  /** The launcher and its arguments. */
  List<String> command();

  void start(Consumer<RankEvent> events);

  /** To rank 0. Never blocks. */
  void send(String line);

  /** Returns once nothing that {@link #start} began is left. */
  void stop();
}
