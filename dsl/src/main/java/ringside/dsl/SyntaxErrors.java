package ringside.dsl;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.codehaus.groovy.control.CompilationFailedException;
import org.codehaus.groovy.control.MultipleCompilationErrorsException;
import org.codehaus.groovy.control.messages.SyntaxErrorMessage;
import org.codehaus.groovy.syntax.SyntaxException;
import ringside.fault.BadInput;
import ringside.plan.Names;

/** Words the compiler's first complaint for someone who does not know Groovy. */
final class SyntaxErrors {
  private static final Pattern UNKNOWN_CLASS = Pattern.compile("unable to resolve class (\\w+)");

  private static final Pattern AS_IN_A_SHELL =
      Pattern.compile(
          "(?:^|[{;])\\s*+(env|export) ++(\\w++) *+= *+(['\"]?+)([^'\"\\s;}]*?)\\3,?(?=[\\s;}]|$)");

  private SyntaxErrors() {}

  static BadInput explain(ScriptFile file, CompilationFailedException failure) {
    if (failure instanceof MultipleCompilationErrorsException errors
        && errors.getErrorCollector().getError(0) instanceof SyntaxErrorMessage first) {
      SyntaxException fault = first.getCause();
      String message = fault.getOriginalMessage().strip().lines().findFirst().orElse("");
      SourcePosition place = new SourcePosition(file, fault.getStartLine(), fault.getStartColumn());
      boolean unparsed = message.startsWith("Unexpected") || message.startsWith("Missing");
      // The parser may blame the brace that opens the experiment.
      Optional<BadInput> variable = variableAsInAShell(file, place.line(), unparsed);
      if (variable.isPresent()) {
        return variable.get();
      }
      Matcher unknown = UNKNOWN_CLASS.matcher(message);
      if (unknown.matches()) {
        // To Groovy, "Ops reduce" declares a variable.
        int column = place.sourceLine().indexOf(unknown.group(1)) + 1;
        return new SourcePosition(file, place.line(), column).show(unknownWord(unknown.group(1)));
      }
      return (unparsed ? TypoScanner.first(file) : Optional.<BadInput>empty())
          .orElseGet(() -> place.show(new BadInput(plainly(message))));
    }
    return new BadInput(
        file.path()
            + ": Groovy cannot compile this: "
            + String.join(" ", String.valueOf(failure.getMessage()).lines().limit(2).toList()));
  }

  private static Optional<BadInput> variableAsInAShell(ScriptFile file, int line, boolean orLater) {
    List<String> lines = file.code().lines().toList();
    for (int at = Math.max(1, line);
        at <= (orLater ? lines.size() : Math.min(line, lines.size()));
        at++) {
      Matcher found = AS_IN_A_SHELL.matcher(lines.get(at - 1));
      if (found.find()) {
        return Optional.of(
            new SourcePosition(file, at, found.start(1) + 1)
                .show(
                    new BadInput(
                        "write this as: env %s: '%s'".formatted(found.group(2), found.group(4)))));
      }
    }
    return Optional.empty();
  }

  private static BadInput unknownWord(String name) {
    return Vocabulary.WORDS.contains(name)
        ? new BadInput("an option takes its value after ':', not after '='")
        : new BadInput(
            "no word or class named '" + name + "'",
            OtherToolsWords.ours(name)
                .or(() -> Names.nearest(name, Vocabulary.WORDS))
                .orElse(null));
  }

  private static String plainly(String message) {
    if (message.startsWith("Invalid octal number")) {
      return "write numbers without leading zeros, and without commas in them";
    }
    // Groovy quotes all that it has read of the statement, which may be a whole experiment.
    if (message.startsWith("Unexpected input")) {
      return "this is not valid Groovy; look for a missing or extra comma, quote or bracket up to here";
    }
    return message.matches("Unexpected character: '\\\\?['\"]'")
        ? "Groovy cannot read this text; close its quotes and braces, and double any backslash"
        : message;
  }
}
