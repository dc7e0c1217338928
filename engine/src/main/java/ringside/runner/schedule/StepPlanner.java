package ringside.runner.schedule;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.plan.Experiment;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.plan.TrafficMatrix;
import ringside.plan.Word;
import ringside.plan.Words;

/** Fits an experiment's steps to a launch. */
final class StepPlanner {
  private StepPlanner() {}

  /** Finds what is wrong for any machine. */
  static void validate(Experiment experiment) {
    for (int ranks : Spread.rankCounts(experiment)) {
      experiment
          .steps()
          .forEach((name, step) ->
              step.parts().stream()
                  .filter(part -> !part.computes())
                  .forEach(part ->
                      naming(
                          name,
                          part,
                          () -> {
                            Map<String, List<String>> axes = new HashMap<>(experiment.axes());
                            part.words()
                                .columns()
                                .forEach((word, text) -> axes.put(word, List.of(text)));
                            SeriesPlanner.validateGroups(experiment.withAxes(axes), ranks);
                            return part;
                          })));
    }
  }

  /**
   * A series for each step, and each combination of the words that it takes.
   *
   * @param resolve settles every {@code auto}
   */
  static List<Series> series(
      Experiment experiment,
      Settings launch,
      List<String> hostOfRank,
      UnaryOperator<Settings> resolve) {
    Map<String, List<String>> axes = new HashMap<>(experiment.axes());
    axes.put(Words.OP.column(), List.of(Names.of(Op.STEP)));
    Map<Settings, Series> series = new LinkedHashMap<>();
    experiment
        .steps()
        .forEach((name, step) -> {
          for (Settings asked : experiment.withAxes(axes).sweep(Word.Scope.SERIES, launch)) {
            Settings words = withoutIdleWords(resolve.apply(asked), step).with(Words.STEP, name);
            series.computeIfAbsent(
                words, _ -> fitted(step, words, hostOfRank, experiment.matrices()));
          }
        });
    return List.copyOf(series.values());
  }

  // A word that every part gives itself, or has no use for, would sweep the same step.
  private static Settings withoutIdleWords(Settings all, Step step) {
    Settings words =
        SeriesPlanner.withoutIdleTiming(all).without(Words.IN_PLACE).without(Words.NON_BLOCKING);
    for (Word<?> word : Step.OPTIONS) {
      boolean taken =
          step.parts().stream()
              .anyMatch(part ->
                  !part.computes()
                      && part.words().get(Words.OP).takes(word)
                      && part.words().find(word).isEmpty());
      words = taken ? words : words.without(word);
    }
    return words;
  }

  static Series fitted(
      Step asked, Settings words, List<String> hostOfRank, List<TrafficMatrix> matrices) {
    Step step =
        asked.withParts(part ->
            part.computes()
                ? part
                : naming(
                    words.get(Words.STEP), part, () -> fitted(part, words, hostOfRank, matrices)));
    return new Series(
        words.with(Words.STEP_DIGEST, step.digest()),
        List.of(0L),
        List.of(IntStream.range(0, hostOfRank.size()).boxed().toList()),
        step,
        step.parts().stream()
            .flatMap(part -> TrafficMatrix.askedBy(part.words(), matrices).stream())
            .distinct()
            .toList());
  }

  private static Step.Part fitted(
      Step.Part part, Settings ofStep, List<String> hostOfRank, List<TrafficMatrix> matrices) {
    Settings all = ofStep.with(part.words());
    Op op = all.get(Words.OP);
    Settings own = Settings.NONE.with(Words.OP, op);
    for (Word<?> word : Step.OPTIONS) {
      own = op.takes(word) ? withValue(own, word, all) : own;
    }
    List<List<Integer>> groups = SeriesPlanner.groups(own, hostOfRank);
    Optional<TrafficMatrix> matrix = TrafficMatrix.askedBy(own, matrices);
    long size =
        matrix.isPresent()
            ? matrix.get().sizeBytes(groups)
            : Series.rounded(
                part.sizeBytes(), own.with(Words.DEVICE, all.get(Words.DEVICE)), groups);
    if (size == 0 && !op.has(Op.Trait.NO_DATA)) {
      throw new BadInput("that is too little for each rank to have a share; choose a larger size");
    }
    return new Step.Part(own, size, 0, groups);
  }

  private static <T> Settings withValue(Settings own, Word<T> word, Settings from) {
    return own.with(word, from.get(word));
  }

  private static Step.Part naming(String step, Step.Part part, Supplier<Step.Part> fitting) {
    try {
      return fitting.get();
    } catch (BadInput fault) {
      throw new BadInput("step '%s', %s: %s".formatted(step, part.text(), fault.getMessage()));
    }
  }
}
