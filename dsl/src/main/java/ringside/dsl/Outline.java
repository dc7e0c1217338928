package ringside.dsl;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.codehaus.groovy.ast.ASTNode;
import org.codehaus.groovy.ast.ClassCodeVisitorSupport;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.ast.Parameter;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.ClosureExpression;
import org.codehaus.groovy.ast.expr.ConstantExpression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.PropertyExpression;
import org.codehaus.groovy.ast.expr.TupleExpression;
import org.codehaus.groovy.ast.expr.VariableExpression;
import org.codehaus.groovy.ast.stmt.ForStatement;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.syntax.Types;
import org.jspecify.annotations.Nullable;

/** Where a file's names and values stand. A stack trace gives a line; this finds the column. */
final class Outline {
  /**
   * A name or a literal.
   *
   * @param call the innermost word or method whose arguments hold it, or empty
   * @param firstLine and {@code lastLine} are that call's, as a trace may give any of its lines
   */
  record Token(String text, SourcePosition place, String call, int firstLine, int lastLine) {}

  private final ScriptFile file;
  private final List<Token> tokens = new ArrayList<>();
  private final Set<String> variables = new TreeSet<>();
  private final Set<String> methods = new TreeSet<>();
  private final Set<String> usedNames = new TreeSet<>();

  Outline(ScriptFile file) {
    this.file = file;
  }

  ScriptFile file() {
    return file;
  }

  /** The names that the file declares or assigns, in any scope. */
  Set<String> variables() {
    return variables;
  }

  /** The methods and named closures that the file declares. */
  Set<String> methods() {
    return methods;
  }

  /** Whether this calls a reserved word, and not the file's own method of the same name. */
  boolean isWord(MethodCallExpression call) {
    String name = call.getMethodAsString();
    return name != null
        && call.isImplicitThis()
        && Vocabulary.isReservedWord(name)
        && !methods.contains(name);
  }

  /** Whether the name occurs as anything but the target of an assignment. */
  boolean usesName(String name) {
    return usedNames.contains(name);
  }

  boolean isOwn(String name) {
    return methods.contains(name) || variables.contains(name);
  }

  /** Whether a text that begins with the name {@code first} is a value, not the file's own. */
  boolean isValue(String text, String first) {
    return Vocabulary.isReservedValue(text)
        || (Vocabulary.isValue(text) && !variables.contains(first));
  }

  Optional<Token> find(int line, String text) {
    return near(line).stream().filter(token -> token.text.equals(text)).findFirst();
  }

  Optional<Token> firstArgument(int line, String call) {
    return near(line).stream().filter(token -> token.call.equals(call)).findFirst();
  }

  /** Whether some call of the word has this name as its first value. */
  boolean opens(String call, String name) {
    Pattern start = Pattern.compile(Pattern.quote(call) + "[\\s(]+" + Pattern.quote(name) + "\\b");
    return start.matcher(file.code()).find();
  }

  private List<Token> near(int line) {
    return tokens.stream()
        .filter(token -> token.firstLine <= line && line <= token.lastLine)
        .sorted(
            Comparator.comparingInt((Token token) -> token.lastLine - token.firstLine)
                .thenComparingInt(token -> token.place.line())
                .thenComparingInt(token -> token.place.column()))
        .toList();
  }

  void read(SourceUnit source, ClassNode type) {
    type.getMethods().stream()
        .filter(method -> !method.isScriptBody() && method.getLineNumber() > 0)
        .forEach(method -> methods.add(method.getName()));
    type.getMethods().stream()
        .flatMap(method -> Stream.of(method.getParameters()))
        .filter(parameter -> parameter.getLineNumber() > 0)
        .forEach(parameter -> variables.add(parameter.getName()));
    new Reader(source).visitClass(type);
  }

  private final class Reader extends ClassCodeVisitorSupport {
    private final SourceUnit source;
    private Optional<MethodCallExpression> enclosing = Optional.empty();
    private @Nullable ASTNode assignmentTarget;

    Reader(SourceUnit source) {
      this.source = source;
    }

    @Override
    protected SourceUnit getSourceUnit() {
      return source;
    }

    @Override
    public void visitMethodCallExpression(MethodCallExpression call) {
      String name = call.getMethodAsString();
      if (name == null || !call.isImplicitThis()) {
        super.visitMethodCallExpression(call);
        return;
      }
      token(name, call.getMethod());
      within(Optional.of(call), () -> call.getArguments().visit(this));
    }

    @Override
    public void visitClosureExpression(ClosureExpression closure) {
      if (closure.isParameterSpecified()) {
        for (Parameter parameter : closure.getParameters()) {
          variables.add(parameter.getName());
        }
      }
      within(Optional.empty(), () -> super.visitClosureExpression(closure));
    }

    @Override
    public void visitForLoop(ForStatement loop) {
      Optional.ofNullable(loop.getValueVariable()).ifPresent(own -> variables.add(own.getName()));
      super.visitForLoop(loop);
    }

    @Override
    public void visitBinaryExpression(BinaryExpression binary) {
      if (binary.getLeftExpression() instanceof TupleExpression several) {
        several.forEach(variable -> variables.add(variable.getText()));
      }
      if (binary.getOperation().getType() == Types.ASSIGN
          && binary.getLeftExpression() instanceof VariableExpression variable) {
        variables.add(variable.getName());
        assignmentTarget = variable;
        if (binary.getRightExpression() instanceof ClosureExpression) {
          methods.add(variable.getName());
        }
      }
      super.visitBinaryExpression(binary);
    }

    @Override
    public void visitPropertyExpression(PropertyExpression property) {
      if (property.getObjectExpression() instanceof ConstantExpression constant
          && constant.getValue() instanceof Number number) {
        Units.find(number, property.getProperty().getText())
            .ifPresent(quantity -> token(quantity.toString(), constant));
      }
      super.visitPropertyExpression(property);
    }

    @Override
    public void visitConstantExpression(ConstantExpression constant) {
      token(constant.getText(), constant);
    }

    @Override
    public void visitVariableExpression(VariableExpression variable) {
      token(variable.getName(), variable);
    }

    private void within(Optional<MethodCallExpression> inner, Runnable visit) {
      Optional<MethodCallExpression> outer = enclosing;
      enclosing = inner;
      visit.run();
      enclosing = outer;
    }

    private void token(String text, ASTNode node) {
      if (!node.equals(assignmentTarget)) {
        usedNames.add(text);
      }
      if (node.getLineNumber() > 0) {
        ASTNode extent = enclosing.isPresent() ? enclosing.get() : node;
        tokens.add(
            new Token(
                text,
                new SourcePosition(file, node.getLineNumber(), node.getColumnNumber()),
                enclosing.map(MethodCallExpression::getMethodAsString).orElse(""),
                extent.getLineNumber(),
                extent.getLastLineNumber()));
      }
    }
  }
}
