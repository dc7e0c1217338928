package ringside.dsl;

import groovy.lang.Closure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Durations;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.plan.Traffic;
import ringside.plan.Word;
import ringside.plan.Words;

/** The parts given so far inside {@code step}. */
final class StepDraft {
  static final String COMPUTE = "compute";
  static final String REPEAT = "repeat";
  static final String OVERLAP = "overlap";
  static final String SEQUENCE = "sequence";
  static final List<String> WORDS = List.of(COMPUTE, REPEAT, OVERLAP, SEQUENCE);

  private static final Duration LONGEST_COMPUTE = Duration.ofSeconds(10);

  private final BiFunction<Word<?>, Arguments, List<String>> valuesOf;
  private final List<Step.Part> parts = new ArrayList<>();

  /** Of the innermost open block: the stages of each of its statements. */
  private List<List<Step.Stage>> statements = new ArrayList<>();

  private boolean inOverlap;

  /** {@code valuesOf} reads an option as the word of its name is read. */
  StepDraft(BiFunction<Word<?>, Arguments, List<String>> valuesOf) {
    this.valuesOf = valuesOf;
  }

  /** The usual spelling of a word that stands only inside a step; an op is one. */
  static Optional<String> word(String typed) {
    return Stream.concat(WORDS.stream(), Words.OP.values().names().stream())
        .filter(word -> Names.fold(word).equals(Names.fold(typed)))
        .findAny();
  }

  Step read(Closure<?> body) {
    List<Step.Stage> stages = inSequence(statementsOf(body));
    if (stages.isEmpty()) {
      throw new BadInput("this step is empty; give it parts, as in: all_reduce 8.MiB");
    }
    return new Step(parts, stages);
  }

  void add(String word, Arguments arguments) {
    List<Step.Stage> stages =
        switch (word) {
          case COMPUTE -> lone(compute(arguments));
          case REPEAT -> repeat(arguments);
          case OVERLAP -> overlap(block(arguments, 1, "overlap { ... }"));
          case SEQUENCE -> inSequence(statementsOf(block(arguments, 1, "sequence { ... }")));
          default -> {
            if (word(word).isEmpty()) {
              throw new BadValue(
                  word,
                  "a step takes ops, compute, repeat, overlap and sequence; move "
                      + word
                      + " out of it");
            }
            yield lone(communication(Op.named(word), arguments));
          }
        };
    statements.add(stages);
  }

  private List<Step.Stage> lone(Step.Part part) {
    if (parts.size() == Step.MOST_PARTS) {
      throw new BadInput(
          "a step may have " + Step.MOST_PARTS + " parts; use repeat in place of a loop");
    }
    parts.add(part);
    return List.of(new Step.Stage(List.of(List.of(parts.size() - 1))));
  }

  private static Step.Part compute(Arguments arguments) {
    arguments.allowOnly(COMPUTE, List.of());
    if (arguments.plain().size() != 1) {
      throw new BadInput("write this as: compute 3.ms");
    }
    Duration alone = Durations.parse(GroovyValues.text(arguments.plain().getFirst()));
    if (alone.compareTo(LONGEST_COMPUTE) > 0) {
      throw new BadInput(
          "compute takes up to " + Durations.text(LONGEST_COMPUTE) + "; repeat a shorter one");
    }
    return new Step.Part(Settings.NONE, 0, alone.toNanos(), List.of());
  }

  private Step.Part communication(Op op, Arguments arguments) {
    String name = Names.of(op);
    if (op.has(Op.Trait.COPIES)) {
      throw new BadValue(name, "a step holds no copies; measure " + name + " with ops");
    }
    List<Word<?>> options = Step.OPTIONS.stream().filter(op::takes).toList();
    arguments.allowOnly(name, options.stream().map(Word::column).toList());
    Settings words = Settings.NONE.with(Words.OP, op);
    for (Word<?> option : options) {
      Object given = arguments.named().get(option.column());
      if (given != null) {
        List<String> values = valuesOf.apply(option, Arguments.of(new Object[] {given}));
        if (values.size() > 1) {
          throw new BadValue(
              option.column(),
              "a part takes one %s; to sweep it, give %s to the experiment"
                  .formatted(option.column(), option.name()));
        }
        words = words.with(option.column(), values.getFirst());
      }
    }
    boolean sized = !op.has(Op.Trait.NO_DATA) && !Traffic.isMatrix(words);
    if (arguments.plain().size() != (sized ? 1 : 0)) {
      throw new BadInput(
          sized
              ? "write this with one size, as in: " + name + " 8.MiB"
              : op == Op.BARRIER
                  ? "a barrier has no size; write barrier()"
                  : "the matrix holds the sizes; leave this one out");
    }
    return new Step.Part(
        words, sized ? SizeArguments.bytes(arguments.plain().getFirst()) : 0, 0, List.of());
  }

  private List<Step.Stage> repeat(Arguments arguments) {
    Closure<?> body = block(arguments, 2, "repeat(4) { ... }");
    String count = GroovyValues.text(arguments.plain().getFirst()).strip();
    if (!count.matches("\\d{1,9}")) {
      throw new BadInput("repeat takes a whole number from 0, not " + count);
    }
    int times = Integer.parseInt(count);
    List<Step.Stage> once = times == 0 ? List.of() : inSequence(statementsOf(body));
    requireFew(times * calls(once));
    return once.isEmpty() ? once : inSequence(Collections.nCopies(times, once));
  }

  private List<Step.Stage> overlap(Closure<?> body) {
    if (inOverlap) {
      throw new BadValue(OVERLAP, "an overlap cannot hold another; list all the lanes in one");
    }
    inOverlap = true;
    List<List<Step.Stage>> lanes;
    try {
      lanes = statementsOf(body).stream().filter(lane -> !lane.isEmpty()).toList();
    } finally {
      inOverlap = false;
    }
    if (lanes.size() > Step.MOST_LANES) {
      throw new BadValue(
          OVERLAP,
          "an overlap may have " + Step.MOST_LANES + " lanes; join some with sequence { ... }");
    }
    if (lanes.size() < 2) {
      return inSequence(lanes);
    }
    return List.of(
        new Step.Stage(
            lanes.stream()
                .map(lane -> lane.stream().flatMap(Step.Stage::calls).toList())
                .sorted(
                    Comparator.comparing(
                        lane -> lane.stream().allMatch(at -> parts.get(at).computes())))
                .toList()));
  }

  private static Closure<?> block(Arguments arguments, int count, String form) {
    if (!arguments.named().isEmpty()
        || arguments.plain().size() != count
        || !(arguments.plain().getLast() instanceof Closure<?> body)) {
      throw new BadInput("write this as: " + form);
    }
    return body;
  }

  private List<List<Step.Stage>> statementsOf(Closure<?> body) {
    List<List<Step.Stage>> outer = statements;
    statements = new ArrayList<>();
    try {
      body.call();
      return statements;
    } finally {
      statements = outer;
    }
  }

  private static List<Step.Stage> inSequence(List<List<Step.Stage>> statements) {
    requireFew(statements.stream().mapToLong(StepDraft::calls).sum());
    return statements.stream().flatMap(List::stream).toList();
  }

  private static long calls(List<Step.Stage> stages) {
    return stages.stream().flatMap(Step.Stage::calls).count();
  }

  private static void requireFew(long calls) {
    if (calls > Step.MOST_CALLS) {
      throw new BadInput(
          "this makes %s calls, and a step may have %s; repeat less"
              .formatted(calls, Step.MOST_CALLS));
    }
  }
}
