package ringside.dsl;

import org.codehaus.groovy.ast.ASTNode;
import org.codehaus.groovy.ast.ClassCodeVisitorSupport;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.ClosureExpression;
import org.codehaus.groovy.ast.expr.ConstantExpression;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.ListExpression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.PropertyExpression;
import org.codehaus.groovy.ast.expr.RangeExpression;
import org.codehaus.groovy.ast.expr.TupleExpression;
import org.codehaus.groovy.ast.expr.VariableExpression;
import org.codehaus.groovy.ast.stmt.BlockStatement;
import org.codehaus.groovy.ast.stmt.ExpressionStatement;
import org.codehaus.groovy.ast.stmt.Statement;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.syntax.SyntaxException;

/** Refuses lines that are valid Groovy, but would silently drop part of what was written. */
final class AmbiguityCheck extends ClassCodeVisitorSupport {
  static final String ENDS_EARLY =
      "this word ends at its ')'; put parentheses around all of its values";

  private final SourceUnit source;
  private final Outline outline;
  private boolean inStep;

  AmbiguityCheck(SourceUnit source, Outline outline) {
    this.source = source;
    this.outline = outline;
  }

  @Override
  protected SourceUnit getSourceUnit() {
    return source;
  }

  /** To Groovy, {@code ranks: 4} is a label and a number. */
  @Override
  protected void visitStatement(Statement statement) {
    if (statement.getStatementLabels() != null
        && statement.getStatementLabels().stream()
            .anyMatch(label ->
                Vocabulary.WORDS.contains(label)
                    && (Vocabulary.isReservedWord(label)
                        || statement instanceof ExpressionStatement))) {
      refuse(statement, "a word takes its values without ':'");
    }
  }

  @Override
  public void visitMethodCallExpression(MethodCallExpression call) {
    refuseChain(call.getObjectExpression(), call.getMethod());
    if ((Vocabulary.EXPERIMENT.equals(call.getMethodAsString())
            || Vocabulary.LINKS.equals(call.getMethodAsString()))
        && call.getArguments() instanceof TupleExpression arguments
        && !arguments.getExpressions().isEmpty()
        && arguments.getExpressions().getLast() instanceof ClosureExpression body
        && body.getCode() instanceof BlockStatement block) {
      block.getStatements().forEach(this::refuseStrayValue);
    }
    boolean outside = !inStep;
    String name = call.getMethodAsString();
    inStep |=
        Vocabulary.STEP.equals(name) && call.isImplicitThis() && !outline.isOwn(Vocabulary.STEP);
    super.visitMethodCallExpression(call);
    inStep &= !outside;
  }

  @Override
  public void visitExpressionStatement(ExpressionStatement statement) {
    if (inStep
        && statement.getExpression() instanceof VariableExpression name
        && StepDraft.word(name.getName()).isPresent()
        && !outline.isOwn(name.getName())) {
      refuse(
          statement,
          "a part needs its values on the same line, as in all_reduce 8.MiB or barrier()");
    }
    super.visitExpressionStatement(statement);
  }

  @Override
  public void visitPropertyExpression(PropertyExpression property) {
    refuseChain(property.getObjectExpression(), property.getProperty());
    super.visitPropertyExpression(property);
  }

  @Override
  public void visitBinaryExpression(BinaryExpression binary) {
    refuseOperand(binary.getLeftExpression());
    super.visitBinaryExpression(binary);
  }

  @Override
  public void visitRangeExpression(RangeExpression range) {
    refuseOperand(range.getFrom());
    super.visitRangeExpression(range);
  }

  /** Groovy reads {@code ops reduce gather} as {@code ops(reduce).gather}. */
  private void refuseChain(Expression receiver, Expression next) {
    if (!isSetting(receiver)) {
      return;
    }
    String line = new SourcePosition(outline.file(), next.getLineNumber(), 1).sourceLine();
    if (Units.isUnit(next.getText())) {
      refuse(next, "a unit follows its number after a dot, as in 8." + next.getText());
    } else if (line.startsWith(".", next.getColumnNumber() - 2)) {
      refuseOperand(receiver);
    } else {
      refuse(next, cannotFollow(next.getText()));
    }
  }

  static String cannotFollow(String name) {
    return "'" + name + "' cannot follow; values need commas, and words their own lines";
  }

  /** In {@code sizes (1..4).collect { ... }}, the word gets the range alone. */
  private void refuseOperand(Expression operand) {
    if (isSetting(operand)) {
      refuse(operand, ENDS_EARLY);
    }
  }

  private void refuseStrayValue(Statement statement) {
    if (statement instanceof ExpressionStatement line
        && line.getStatementLabels() == null
        && isValue(line.getExpression())) {
      refuse(line, "this value belongs to no word; is a comma missing on the line above?");
    }
  }

  private boolean isSetting(Expression expression) {
    return expression instanceof MethodCallExpression call
        && outline.isWord(call)
        && !Vocabulary.PARAM.equals(call.getMethodAsString());
  }

  private boolean isValue(Expression expression) {
    return switch (expression) {
      case VariableExpression name -> outline.isValue(name.getName(), name.getName());
      case PropertyExpression amount -> amount.getObjectExpression() instanceof ConstantExpression;
      case RangeExpression range -> isValue(range.getFrom());
      default -> expression instanceof ConstantExpression || expression instanceof ListExpression;
    };
  }

  private void refuse(ASTNode node, String message) {
    source.addErrorAndContinue(new SyntaxException(message, node));
  }
}
