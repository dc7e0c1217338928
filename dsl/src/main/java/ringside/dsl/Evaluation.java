package ringside.dsl;

import groovy.lang.Binding;
import groovy.lang.Closure;
import groovy.lang.MissingMethodException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.codehaus.groovy.runtime.GroovyCategorySupport;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.Expectation;
import ringside.plan.Experiment;
import ringside.plan.Links;
import ringside.plan.Plan;
import ringside.plan.SecretPatterns;
import ringside.plan.Word;
import ringside.plan.Words;

/** One run of a script, from its first line to its plan. */
final class Evaluation {
  private static final int DEEPEST_INCLUDE = 16;

  private record Declared(Experiment experiment, SourcePosition place) {}

  // First, as the fields below start Groovy's runtime.
  private final ParserWarmup warmup = new ParserWarmup();

  private final ScriptFile main;
  private final Params params;
  private final ScriptCompiler compiler = new ScriptCompiler();
  private final Binding variables = new Binding();
  private final List<ScriptBase> scripts = new ArrayList<>();
  private final Deque<Path> running = new ArrayDeque<>();
  private final Map<String, Declared> experiments = new LinkedHashMap<>();
  private final Map<Expectation, SourcePosition> expectations = new LinkedHashMap<>();
  private final List<BiConsumer<Object, Path>> afterRun = new ArrayList<>();
  private final List<Consumer<Object>> onFinish = new ArrayList<>();
  private final Map<String, SourcePosition> keywordAssignments = new LinkedHashMap<>();
  private final Limits limits = new Limits();

  /** The words outside any experiment, which hold for the experiments after them. */
  private final Draft shared = new Draft();

  private Draft draft = shared;
  private @Nullable LinksDraft openLinks;
  private @Nullable StepDraft openStep;
  private @Nullable SourcePosition unusedWord;
  private boolean isPlanned;

  Evaluation(ScriptFile main, Map<String, String> params) {
    this.main = main;
    this.params = new Params(params);
  }

  LoadedScript load(Consumer<Plan> check) {
    guarded(() -> {
      warmup.await();
      run(main);
    });
    compiler
        .findMissingClass(variables::hasVariable)
        .ifPresent(error -> {
          throw error;
        });
    keywordAssignments.forEach(this::requireVariableIsRead);
    isPlanned = true;
    return new LoadedScript(
        plan(check), List.copyOf(afterRun), List.copyOf(onFinish), compiler.warnings());
  }

  private Plan plan(Consumer<Plan> check) {
    if (experiments.isEmpty()) {
      throw new BadInput(
          main.path() + ": no experiment here; put the words inside experiment('name') { ... }");
    }
    if (unusedWord != null) {
      throw unusedWord.show(
          new BadInput("no experiment follows this word; move it inside or above one"));
    }
    params.requireAllAsked(main);
    expectations.forEach(this::requireReach);
    List<Plan.Source> sources = sources();
    for (Declared declared : experiments.values()) {
      try {
        check.accept(new Plan(main.name(), List.of(declared.experiment), sources));
      } catch (BadInput fault) {
        throw declared.place.show(fault);
      }
    }
    return new Plan(
        main.name(), experiments.values().stream().map(Declared::experiment).toList(), sources);
  }

  /** An included file may define variables that only some of its users read. */
  void recordAssignment(String name) {
    if (!isPlanned
        && (isInExperiment() || running.size() == 1)
        && Vocabulary.spelling(name).isPresent()) {
      keywordAssignments.computeIfAbsent(name, _ -> here());
    }
  }

  private void requireVariableIsRead(String name, SourcePosition position) {
    if (compiler.files().stream().noneMatch(file -> compiler.outline(file).usesName(name))) {
      throw position.show(
          new BadInput(
              "this sets a variable '%s' that is never read; a keyword takes its values without '='"
                  .formatted(name),
              position.sourceLine().strip().replaceFirst("\\b(" + name + ")\\s*=\\s*", "$1 ")));
    }
  }

  boolean isInExperiment() {
    return draft != shared;
  }

  /** Carries out a word, or a method of another file of the script. */
  @Nullable Object call(String name, @Nullable Object[] given) {
    String word =
        Vocabulary.spelling(name)
            .or(() -> LinksDraft.word(name).filter(_ -> openLinks != null).map(Word::name))
            .or(() -> StepDraft.word(name))
            .orElse(null);
    if (word == null || Vocabulary.isSoftWord(word)) {
      for (ScriptBase script : scripts) {
        if (!script.getMetaClass().respondsTo(script, name, given).isEmpty()) {
          return script.invokeMethod(name, given);
        }
      }
    }
    if (word == null) {
      throw new MissingMethodException(name, ScriptBase.class, given);
    }
    try {
      if (isPlanned) {
        throw new BadValue(name, EarlyErrors.tooLate(name));
      }
      if (openLinks != null && !word.equals(Vocabulary.PARAM)) {
        openLinks.set(word, Arguments.of(given));
        return WordEnd.of(word);
      }
      if (openStep != null && !word.equals(Vocabulary.PARAM) && !word.equals(Vocabulary.INCLUDE)) {
        openStep.add(word, Arguments.of(given));
        return WordEnd.of(word);
      }
      switch (word) {
        case Vocabulary.PARAM -> {
          return param(given);
        }
        case Vocabulary.EXPERIMENT -> experiment(given);
        case Vocabulary.AFTER_RUN -> {
          Consumer<List<Object>> hook = hook(word, List.of("results", "folder"), given);
          afterRun.add((results, folder) -> hook.accept(List.of(results, folder)));
        }
        case Vocabulary.ON_FINISH -> {
          Consumer<List<Object>> hook = hook(word, List.of("run"), given);
          onFinish.add(run -> hook.accept(List.of(run)));
        }
        case Vocabulary.INCLUDE -> include(given);
        default -> set(word, Arguments.of(given));
      }
      return WordEnd.of(word);
    } catch (BadInput fault) {
      throw new Explainer(compiler).explain(fault, name, main);
    }
  }

  private void guarded(Runnable code) {
    try {
      GroovyCategorySupport.use(
          Units.class,
          new Closure<Boolean>(this) {
            @Override
            public Boolean call() {
              code.run();
              return true;
            }
          });
    } catch (Throwable fault) {
      if (fault instanceof InterruptedException
          || fault.getCause() instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      // The script is the user's code, and may throw anything, a failed assert included.
      throw new Explainer(compiler).explain(fault, main);
    }
  }

  private void run(ScriptFile file) {
    ScriptBase script = compiler.instantiate(file);
    script.join(this);
    script.setBinding(variables);
    scripts.add(script);
    running.push(file.identity());
    try {
      script.run();
    } finally {
      running.pop();
    }
  }

  private void set(String word, Arguments arguments) {
    if (LinksDraft.word(word).isPresent()) {
      throw new BadValue(word, word + " stands only inside links { ... }");
    }
    if (StepDraft.word(word).isPresent()) {
      throw new BadValue(
          word,
          word
              + " stands only inside step('name') { ... }"
              + (StepDraft.WORDS.contains(word)
                  ? ""
                  : "; to measure it alone, write: ops " + word));
    }
    switch (word) {
      case Vocabulary.STEP -> step(arguments);
      case Vocabulary.LINKS -> draft.setLinks(arguments.asksForDefault() ? null : links(arguments));
      case Vocabulary.SIZES -> draft.setSizes(arguments);
      case Vocabulary.EXPECT -> expect(arguments);
      case Vocabulary.HOSTFILE ->
          draft.set(Words.HOSTS, Hostfile.asHosts(arguments, here().file().path()));
      case Vocabulary.ENV -> draft.setVariables(arguments);
      default -> {
        Word<?> setting = Vocabulary.setting(word).orElseThrow();
        draft.set(setting, withMatrices(setting, arguments));
      }
    }
    if (!isInExperiment() && unusedWord == null) {
      unusedWord = here();
    }
  }

  private Arguments withMatrices(Word<?> word, Arguments arguments) {
    return word.equals(Words.TRAFFIC)
        ? draft.withMatrices(arguments, here().file().path())
        : arguments;
  }

  private void step(Arguments arguments) {
    if (!arguments.named().isEmpty()
        || arguments.plain().size() != 2
        || !(arguments.plain().getFirst() instanceof CharSequence title)
        || !(arguments.plain().getLast() instanceof Closure<?> body)) {
      throw new BadInput("write this as: step('name') { ... }");
    }
    String name = oneLine(title, "a step");
    StepDraft block =
        new StepDraft((word, given) -> ArgumentStyle.axis(word, withMatrices(word, given)));
    openStep = block;
    try {
      draft.addStep(name, block.read(body));
    } finally {
      openStep = null;
    }
  }

  /** A name is a key in every file of the run, so it is redacted before anything uses it. */
  private String oneLine(CharSequence title, String owner) {
    String name = title.toString();
    if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
      throw new BadInput(owner + " needs a name of one line");
    }
    return SecretPatterns.redactValues(name, params.findSecretValues());
  }

  private void expect(Arguments arguments) {
    SourcePosition place = here();
    Expectation expectation =
        ExpectArguments.read(arguments, place.file().path().getFileName() + ":" + place.line());
    expectations.put(expectation, place);
    draft.expect(expectation);
  }

  private void requireReach(Expectation expectation, SourcePosition place) {
    if (experiments.values().stream()
        .noneMatch(one -> ExpectCoverage.mayMatch(expectation, one.experiment))) {
      throw place.show(
          new BadInput(
              "this expect matches no point; change what narrows it, or measure such a point"));
    }
  }

  private Links links(Arguments arguments) {
    if (!arguments.named().isEmpty()
        || arguments.plain().size() != 1
        || !(arguments.plain().getFirst() instanceof Closure<?> body)) {
      throw new BadInput("write this as: links { }, with any of its words inside");
    }
    LinksDraft block = new LinksDraft();
    openLinks = block;
    try {
      body.call();
      return block.links();
    } finally {
      openLinks = null;
    }
  }

  private @Nullable Object param(@Nullable Object[] given) {
    if (given.length == 0 || given.length > 2 || !(given[0] instanceof CharSequence name)) {
      throw new BadInput("write this as: param('name', default)");
    }
    return params.get(name.toString(), given.length == 2 ? given[1] : null);
  }

  private void experiment(@Nullable Object[] given) {
    if (given.length != 2
        || !(given[0] instanceof CharSequence title)
        || !(given[1] instanceof Closure<?> body)) {
      throw new BadInput(Vocabulary.EXPERIMENT_FORM);
    }
    if (isInExperiment()) {
      throw new BadValue(
          Vocabulary.EXPERIMENT, "an experiment cannot hold another; close the first with }");
    }
    String name = oneLine(title, "an experiment");
    Declared earlier = experiments.get(name);
    if (earlier != null) {
      throw new BadInput(
          "%s:%s already has an experiment named '%s'; give each its own name"
              .formatted(earlier.place.file().path(), earlier.place.line(), name));
    }
    SourcePosition place = here();
    unusedWord = null;
    draft = shared.copy();
    try {
      runBody(body);
      Experiment experiment = draft.named(name);
      limits.admit(experiment);
      experiments.put(name, new Declared(experiment, place));
    } finally {
      draft = shared;
    }
  }

  // A fault in the body is not one of the experiment's arguments, where the caret would go.
  private void runBody(Closure<?> body) {
    try {
      body.call();
    } catch (BadInput fault) {
      throw new Explainer(compiler).explain(fault, main);
    }
  }

  /** A closure to call once the run is over. It may take fewer than these parameters. */
  private Consumer<List<Object>> hook(
      String word, List<String> parameters, @Nullable Object[] given) {
    if (given.length != 1
        || !(given[0] instanceof Closure<?> body)
        || body.getMaximumNumberOfParameters() > parameters.size()) {
      throw new BadInput(
          "write this as: " + word + " { " + String.join(", ", parameters) + " -> ... }");
    }
    if (isInExperiment()) {
      throw new BadValue(word, word + " gets the whole run; move it out of the experiment");
    }
    return values ->
        guarded(() -> body.call(values.subList(0, body.getMaximumNumberOfParameters()).toArray()));
  }

  private void include(@Nullable Object[] given) {
    if (given.length != 1 || !(given[0] instanceof CharSequence name)) {
      throw new BadInput("write this as: include 'file.groovy'");
    }
    ScriptFile file = ScriptFile.read(here().file().path().resolveSibling(name.toString()));
    if (running.contains(file.identity())) {
      throw new BadInput(file.path() + " would include itself; remove this include");
    }
    if (running.size() > DEEPEST_INCLUDE) {
      throw new BadInput("includes are nested over " + DEEPEST_INCLUDE + " deep; flatten them");
    }
    run(file);
  }

  private SourcePosition here() {
    return compiler.lineOf(new Throwable()).orElseGet(() -> SourcePosition.startOf(main, 1));
  }

  private List<Plan.Source> sources() {
    Path folder = main.path().toAbsolutePath().normalize().resolveSibling("");
    return compiler.files().stream()
        .map(file ->
            new Plan.Source(
                folder.relativize(file.path().toAbsolutePath().normalize()).toString(),
                file.text(),
                params.findSecretValues()))
        .distinct()
        .toList();
  }
}
