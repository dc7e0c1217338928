package ringside.dsl;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.codehaus.groovy.ast.ClassCodeVisitorSupport;
import org.codehaus.groovy.ast.DynamicVariable;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.PropertyExpression;
import org.codehaus.groovy.ast.expr.VariableExpression;
import org.codehaus.groovy.control.SourceUnit;
import ringside.fault.BadInput;

/**
 * Finds class names that did not resolve. Groovy compiles {@code a.b.Missing.call()} as properties
 * of a variable {@code a}, which fails only when that branch runs.
 */
final class MissingClassCheck extends ClassCodeVisitorSupport {
  private static final Pattern CLASS_NAME =
      Pattern.compile("(?:[a-z]\\w*+\\.)++[A-Z]\\w*+|[A-Z]++[a-z]\\w*+");

  /** Their closures resolve names against another object. */
  private static final List<String> DELEGATING_METHODS = List.of("with", "tap", "identity");

  /** Properties that every script or closure has. */
  private static final List<String> IMPLICIT_VARIABLES =
      List.of("binding", "delegate", "owner", "thisObject", "properties", "metaClass");

  private static final List<String> SUGGESTED_PACKAGES =
      List.of(
          "groovy.json",
          "java.nio.file",
          "java.net.http",
          "tech.tablesaw.api",
          "tech.tablesaw.aggregate");

  /** An error unless some file of the script defines {@code variableName}. */
  record UnresolvedName(String variableName, String className, SourcePosition position) {
    BadInput createError() {
      return position.show(
          new BadInput(
              "no class named '%s'; %s"
                  .formatted(
                      className,
                      findImport(className)
                          .map(name -> "add: import " + name)
                          .orElse(
                              "check its spelling and its import, and that runner.jar has it"))));
    }
  }

  private final SourceUnit source;
  private final ScriptFile file;
  private final Consumer<UnresolvedName> unresolvedNames;

  MissingClassCheck(SourceUnit source, ScriptFile file, Consumer<UnresolvedName> unresolvedNames) {
    this.source = source;
    this.file = file;
    this.unresolvedNames = unresolvedNames;
  }

  @Override
  protected SourceUnit getSourceUnit() {
    return source;
  }

  @Override
  public void visitMethodCallExpression(MethodCallExpression call) {
    checkReceiver(call.getObjectExpression());
    if (DELEGATING_METHODS.contains(String.valueOf(call.getMethodAsString()))) {
      call.getObjectExpression().visit(this);
    } else {
      super.visitMethodCallExpression(call);
    }
  }

  @Override
  public void visitPropertyExpression(PropertyExpression property) {
    checkReceiver(property);
    super.visitPropertyExpression(property);
  }

  private void checkReceiver(Expression receiver) {
    Expression root = receiver;
    while (root instanceof PropertyExpression property) {
      root = property.getObjectExpression();
    }
    if (root instanceof VariableExpression variable
        && variable.getAccessedVariable() instanceof DynamicVariable
        && !IMPLICIT_VARIABLES.contains(variable.getName())) {
      Matcher className = CLASS_NAME.matcher(receiver.getText());
      if (className.lookingAt()) {
        unresolvedNames.accept(
            new UnresolvedName(
                variable.getName(),
                className.group(),
                new SourcePosition(file, variable.getLineNumber(), variable.getColumnNumber())));
      }
    }
  }

  private static Optional<String> findImport(String simpleName) {
    ClassLoader loader = MissingClassCheck.class.getClassLoader();
    return SUGGESTED_PACKAGES.stream()
        .map(packageName -> packageName + "." + simpleName)
        .filter(name -> loader.getResource(name.replace('.', '/') + ".class") != null)
        .findFirst();
  }
}
