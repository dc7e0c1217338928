package ringside.dsl;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.codehaus.groovy.ast.ClassCodeExpressionTransformer;
import org.codehaus.groovy.ast.ClassHelper;
import org.codehaus.groovy.ast.expr.ArgumentListExpression;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.ClosureExpression;
import org.codehaus.groovy.ast.expr.ConstantExpression;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.RangeExpression;
import org.codehaus.groovy.ast.expr.StaticMethodCallExpression;
import org.codehaus.groovy.ast.expr.UnaryMinusExpression;
import org.codehaus.groovy.ast.expr.VariableExpression;
import org.codehaus.groovy.ast.stmt.ExpressionStatement;
import org.codehaus.groovy.ast.tools.GeneralUtils;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.syntax.Types;
import org.jspecify.annotations.Nullable;

/** Mends the few places where Groovy would not read a script as its author does. */
final class Rewriter extends ClassCodeExpressionTransformer {
  private static final Map<Integer, String> OPERATORS =
      Map.of(Types.MULTIPLY, "multiply", Types.LEFT_SHIFT, "leftShift");

  private final SourceUnit source;
  private final Outline outline;

  Rewriter(SourceUnit source, Outline outline) {
    this.source = source;
    this.outline = outline;
  }

  @Override
  protected SourceUnit getSourceUnit() {
    return source;
  }

  /** To Groovy, {@code ranks [2, 4]} is an index and {@code seed -1} a difference. */
  @Override
  public void visitExpressionStatement(ExpressionStatement statement) {
    if (statement.getExpression() instanceof BinaryExpression binary
        && binary.getLeftExpression() instanceof VariableExpression word
        && Vocabulary.WORDS.contains(word.getName())
        && !isAlsoAVariable(word.getName())
        && binary.getOperation().getStartColumn() > word.getLastColumnNumber()) {
      Expression right = binary.getRightExpression();
      int operator = binary.getOperation().getType();
      boolean negative =
          operator == Types.MINUS
              && right.getColumnNumber() == binary.getOperation().getStartColumn() + 1;
      if (operator == Types.LEFT_SQUARE_BRACKET || negative) {
        Expression call =
            new MethodCallExpression(
                new VariableExpression("this"),
                word.getName(),
                new ArgumentListExpression(negative ? new UnaryMinusExpression(right) : right));
        call.setSourcePosition(binary);
        statement.setExpression(call);
      }
    }
    super.visitExpressionStatement(statement);
  }

  @Override
  public @Nullable Expression transform(@Nullable Expression expression) {
    return switch (expression) {
      case null -> null;
      case ClosureExpression closure -> {
        closure.getCode().visit(this);
        yield closure;
      }
      case RangeExpression range ->
          operator(
              "range",
              range,
              range.getFrom(),
              range.getTo(),
              new ConstantExpression(range.isExclusiveLeft()),
              new ConstantExpression(range.isExclusiveRight()));
      case BinaryExpression binary when OPERATORS.containsKey(binary.getOperation().getType()) ->
          operator(
              Objects.requireNonNull(OPERATORS.get(binary.getOperation().getType())),
              binary,
              binary.getLeftExpression(),
              binary.getRightExpression());
      case BinaryExpression binary
          when binary.getOperation().getType() == Types.MULTIPLY_EQUAL
              && binary.getLeftExpression() instanceof VariableExpression variable ->
          GeneralUtils.assignX(
              new VariableExpression(variable.getName()),
              operator("multiply", binary, variable, binary.getRightExpression()));
      case BinaryExpression binary when isHyphenated(binary) ->
          new ConstantExpression(joined(binary));
      case MethodCallExpression call when outline.isWord(call) -> {
        // Otherwise "ranks ranks" would call the variable.
        call.setImplicitThis(false);

        yield call.transformExpression(this);
      }
      case MethodCallExpression call when mayCallAVariable(call) ->
          variableOrWord(call.getMethodAsString(), call);
      default -> expression.transformExpression(this);
    };
  }

  private boolean isAlsoAVariable(String name) {
    return Vocabulary.isSoftWord(name) && outline.variables().contains(name);
  }

  private boolean mayCallAVariable(MethodCallExpression call) {
    String name = call.getMethodAsString();
    return name != null
        && call.isImplicitThis()
        && isAlsoAVariable(name)
        && !outline.methods().contains(name);
  }

  // In "batch batch" the variable is a number, but in "batch(2)" it may hold a closure.
  private Expression variableOrWord(String name, MethodCallExpression call) {
    Expression callee =
        GeneralUtils.callThisX(
            "variableOrWord",
            GeneralUtils.args(
                new ConstantExpression(name),
                GeneralUtils.closureX(
                    GeneralUtils.block(GeneralUtils.stmt(new VariableExpression(name))))));
    MethodCallExpression chosen =
        GeneralUtils.callX(callee, "call", call.getArguments().transformExpression(this));
    chosen.setImplicitThis(false);
    chosen.setSourcePosition(call);
    return chosen;
  }

  /** To Groovy, {@code reduce-scatter} is one text less another, which leaves {@code reduce}. */
  private boolean isHyphenated(BinaryExpression binary) {
    return binary.getOperation().getType() == Types.MINUS
        && outline.isValue(joined(binary), binary.getLeftExpression().getText());
  }

  private static String joined(BinaryExpression binary) {
    return binary.getText().replaceAll("[() ]", "");
  }

  private Expression operator(String name, Expression replaced, Expression... operands) {
    Expression call =
        new StaticMethodCallExpression(
            ClassHelper.make(Operators.class),
            name,
            new ArgumentListExpression(List.of(operands)).transformExpression(this));
    call.setSourcePosition(replaced);
    return call;
  }
}
