package ringside.dsl;

import groovy.lang.MissingMethodException;
import groovy.lang.MissingPropertyException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.codehaus.groovy.runtime.InvokerInvocationException;
import ringside.dsl.Outline.Token;
import ringside.fault.BadInput;
import ringside.plan.Names;
import ringside.plan.Word;
import ringside.plan.Words;

/** Turns whatever a running script throws into a message at the right place. */
record Explainer(ScriptCompiler compiler) {
  private static final int LONGEST_MESSAGE = 2_000;

  BadInput explain(Throwable fault, ScriptFile main) {
    return explain(fault, "", main);
  }

  /** {@code word} is the one that refused its arguments, or empty. */
  BadInput explain(Throwable fault, String word, ScriptFile main) {
    if (fault instanceof SourcePosition.Shown shown) {
      return shown;
    }
    if (fault instanceof InvokerInvocationException && fault.getCause() != null) {
      return explain(fault.getCause(), word, main);
    }
    if (fault instanceof MissingPropertyException missing) {
      Optional<BadInput> missingClass =
          compiler.explainAsMissingClass(String.valueOf(missing.getProperty()));
      if (missingClass.isPresent()) {
        return missingClass.get();
      }
    }
    SourcePosition line = compiler.lineOf(fault).orElse(null);
    if (line == null) {
      return fault instanceof BadInput bad
          ? bad
          : new BadInput(main.path() + ": " + describe(fault));
    }
    Outline outline = compiler.outline(line.file());
    String culprit =
        switch (fault) {
          case BadValue bad -> bad.culprit();
          case MissingPropertyException missing -> String.valueOf(missing.getProperty());
          case MissingMethodException missing -> missing.getMethod();
          default -> null;
        };
    Optional<Token> token =
        Optional.ofNullable(culprit)
            .flatMap(text -> outline.find(line.line(), text))
            .or(() -> word.isEmpty() ? Optional.empty() : outline.firstArgument(line.line(), word));
    String call = token.map(Token::call).orElse("");
    // Groovy reads the values first, but in "profil zentorch" the word is what is wrong.
    if (fault instanceof MissingPropertyException && isUnknown(call, outline)) {
      return outline
          .find(line.line(), call)
          .map(Token::place)
          .orElse(line)
          .show(unknownWord(call, outline));
    }
    return token.map(Token::place).orElse(line).show(reword(fault, call, outline));
  }

  private static BadInput reword(Throwable fault, String call, Outline outline) {
    return switch (fault) {
      case BadInput bad -> bad;
      case MissingMethodException _ when call.equals(Vocabulary.EXPERIMENT) ->
          new BadInput(Vocabulary.EXPERIMENT_FORM);
      case MissingMethodException missing when outline.methods().contains(missing.getMethod()) ->
          new BadInput(missing.getMethod() + " is declared with other parameters");
      case MissingMethodException missing when isScript(missing.getType()) ->
          unknownWord(missing.getMethod(), outline);
      case MissingPropertyException missing when isScript(missing.getType()) ->
          unknownName(missing.getProperty(), call, outline);
      default -> new BadInput(describe(fault));
    };
  }

  private boolean isUnknown(String call, Outline outline) {
    return !call.isEmpty()
        && Vocabulary.spelling(call).isEmpty()
        && LinksDraft.word(call).isEmpty()
        && StepDraft.word(call).isEmpty()
        && !outline.variables().contains(call)
        && compiler.files().stream()
            .noneMatch(file -> compiler.outline(file).methods().contains(call))
        && InvokerHelper.getMetaClass(ScriptBase.class).respondsTo(null, call).isEmpty();
  }

  private static boolean isScript(Class<?> type) {
    return type != null
        && (ScriptBase.class.isAssignableFrom(type) || isScript(type.getEnclosingClass()));
  }

  private static BadInput unknownWord(String name, Outline outline) {
    Optional<String> ours = OtherToolsWords.ours(name);
    if (ours.isPresent()) {
      return new BadInput("no word named '" + name + "'", ours.get());
    }
    return Names.unknown(
        "word",
        name,
        Stream.of(Vocabulary.WORDS, outline.methods(), Words.OP.values().names())
            .flatMap(Collection::stream)
            .toList());
  }

  private static BadInput unknownName(String name, String call, Outline outline) {
    if (Vocabulary.spelling(name).isPresent() && call.isEmpty()) {
      return Vocabulary.needsValue(name);
    }
    Optional<String> variable = Names.nearest(name, outline.variables());
    Word<?> word = Vocabulary.setting(call).or(() -> LinksDraft.word(call)).orElse(null);
    if (word != null && (!word.values().names().isEmpty() || isFlag(word))) {
      try {
        return new BadInput("nothing is named '" + name + "'", word.canonical(name));
      } catch (BadInput unknown) {
        return new BadInput(
            String.valueOf(unknown.getMessage()),
            unknown.suggestion().or(() -> variable).orElse(null));
      }
    }
    if (call.equals(Vocabulary.EXPECT) && variable.isEmpty() && outline.opens(call, name)) {
      return ExpectArguments.unknownFigure(name);
    }
    List<String> known = new ArrayList<>(outline.variables());
    known.remove(name);
    if (call.isEmpty()) {
      known.addAll(Vocabulary.WORDS);
    }
    if (!call.equals(Vocabulary.ENV)) {
      known.addAll(Vocabulary.VALUES);
    }
    return Names.nearest(name, known)
        .map(nearest -> new BadInput("nothing is named '" + name + "'", nearest))
        .orElseGet(() -> new BadInput("nothing is named '" + name + "' here; text needs quotes"));
  }

  private static boolean isFlag(Word<?> word) {
    return word.defaultValue().orElse(null) instanceof Boolean;
  }

  private static String describe(Throwable fault) {
    String message = String.valueOf(fault.getMessage()).strip().lines().findFirst().orElse("");
    String text =
        switch (fault) {
          case StackOverflowError _ -> "this calls itself without end, or is nested too deeply";
          case OutOfMemoryError _ -> "the script ran out of memory";
          case AssertionError _ -> "this failed: " + message;
          default ->
              fault.getClass().getSimpleName() + (fault.getMessage() == null ? "" : ": " + message);
        };
    return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
  }
}
