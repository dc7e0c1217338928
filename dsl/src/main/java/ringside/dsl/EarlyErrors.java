package ringside.dsl;

import java.util.ArrayList;
import java.util.List;
import org.codehaus.groovy.ast.ClassCodeVisitorSupport;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.ConstantExpression;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.MapExpression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.TupleExpression;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.syntax.SyntaxException;
import org.jspecify.annotations.Nullable;
import ringside.plan.Metric;

/** Refuses at once what would fail only after the run, or with an exception of Groovy's. */
final class EarlyErrors extends ClassCodeVisitorSupport {
  private final SourceUnit source;
  private final Outline outline;
  private boolean inHook;

  EarlyErrors(SourceUnit source, Outline outline) {
    this.source = source;
    this.outline = outline;
  }

  static String tooLate(String word) {
    return "the run is over by now; move '" + word + "' out of afterRun and onFinish";
  }

  @Override
  protected SourceUnit getSourceUnit() {
    return source;
  }

  @Override
  public void visitMethodCallExpression(MethodCallExpression call) {
    String name = String.valueOf(call.getMethodAsString());
    if (outline.isWord(call) && inHook) {
      source.addErrorAndContinue(new SyntaxException(tooLate(name), call));
    } else if (outline.isWord(call)
        && name.equals(Vocabulary.EXPECT)
        && call.getArguments() instanceof TupleExpression values) {
      values.forEach(value -> refuseComparison(value, values));
    }
    boolean outer = inHook;
    inHook |=
        call.isImplicitThis()
            && !outline.isOwn(name)
            && List.of(Vocabulary.AFTER_RUN, Vocabulary.ON_FINISH).contains(name);
    super.visitMethodCallExpression(call);
    inHook = outer;
  }

  private void refuseComparison(Expression value, TupleExpression arguments) {
    if (value instanceof BinaryExpression comparison
        && comparison.getOperation().getText().matches("[<>]=?|==")) {
      source.addErrorAndContinue(
          new SyntaxException(suggestExpectation(comparison, arguments), comparison));
    }
  }

  private String suggestExpectation(BinaryExpression comparison, TupleExpression arguments) {
    boolean isSwapped =
        ExpectArguments.findMetric(comparison.getRightExpression().getText()).isPresent();
    Expression left = comparison.getLeftExpression();
    Expression right = comparison.getRightExpression();
    String metricName = (isSwapped ? right : left).getText();
    Metric metric = ExpectArguments.findMetric(metricName).orElse(null);
    if (metric == null && !outline.isOwn(metricName)) {
      return ExpectArguments.unknownFigure(metricName).text();
    }
    List<String> parts = new ArrayList<>(List.of("expect " + metricName));
    if (metric == null || metric.kind() != Metric.Dimension.VERDICT) {
      String limit = formatLimit(metric, isSwapped ? left : right);
      String operator = comparison.getOperation().getText();
      if (!operator.startsWith(isSwapped ? ">" : "<")) {
        parts.add("atLeast: " + limit);
      }
      if (!operator.startsWith(isSwapped ? "<" : ">")) {
        parts.add("atMost: " + limit);
      }
    }
    if (arguments.getExpression(0) instanceof MapExpression filters) {
      filters.getMapEntryExpressions().forEach(filter -> parts.add(getSourceText(filter)));
    }
    return "write this as: " + String.join(", ", parts);
  }

  /** A bare number gets the unit in which the tables show that metric. */
  private String formatLimit(@Nullable Metric metric, Expression limit) {
    String text = getSourceText(limit);
    if (metric == null
        || !(limit instanceof ConstantExpression constant
            && constant.getValue() instanceof Number number)) {
      return text;
    }
    return switch (metric.kind()) {
      case BANDWIDTH -> text + ".GBps";
      case TIME -> text + ".us";
      case SHARE -> number.doubleValue() > 1 ? text + "." + Units.PERCENT : text;
      case TIME_PER_BYTE, VERDICT -> text;
    };
  }

  private String getSourceText(Expression expression) {
    if (expression.getLineNumber() != expression.getLastLineNumber()) {
      return expression.getText();
    }
    String line = new SourcePosition(outline.file(), expression.getLineNumber(), 1).sourceLine();
    return line.substring(
        line.offsetByCodePoints(0, expression.getColumnNumber() - 1),
        line.offsetByCodePoints(0, expression.getLastColumnNumber() - 1));
  }
}
