package ringside.dsl;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.codehaus.groovy.ast.ASTNode;
import org.codehaus.groovy.ast.ClassCodeVisitorSupport;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.ClosureExpression;
import org.codehaus.groovy.ast.expr.ConstantExpression;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.PropertyExpression;
import org.codehaus.groovy.ast.expr.RangeExpression;
import org.codehaus.groovy.ast.expr.TupleExpression;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.syntax.SyntaxException;
import org.codehaus.groovy.syntax.Types;
import ringside.fault.Warning;

/** Finds the numbers that Groovy reads otherwise than people do. */
final class NumberCheck extends ClassCodeVisitorSupport {
  private static final List<Integer> BASES = List.of(2, 10, 1000, 1024);

  private final SourceUnit source;
  private final Outline outline;
  private final Consumer<Warning> warnings;
  private final List<String> lines;

  /** The innermost word whose values are being read, or empty. */
  private String word = "";

  NumberCheck(SourceUnit source, Outline outline, Consumer<Warning> warnings) {
    this.source = source;
    this.outline = outline;
    this.warnings = warnings;
    lines = outline.file().code().lines().toList();
  }

  @Override
  protected SourceUnit getSourceUnit() {
    return source;
  }

  @Override
  public void visitMethodCallExpression(MethodCallExpression call) {
    String outer = word;
    String name = String.valueOf(call.getMethodAsString());
    boolean isSoft = call.isImplicitThis() && Vocabulary.isSoftWord(name) && !outline.isOwn(name);
    if ((outline.isWord(call) || isSoft) && call.getArguments() instanceof TupleExpression values) {
      boolean hasBlock =
          values.getExpressions().stream().anyMatch(ClosureExpression.class::isInstance);
      word = hasBlock ? "" : name;
      warnOfThousands(values.getExpressions());
    }
    super.visitMethodCallExpression(call);
    word = outer;
  }

  /** To Groovy, {@code 2^20} is 22. An exclusive or of a variable is left alone, but for sizes. */
  @Override
  public void visitBinaryExpression(BinaryExpression binary) {
    if (binary.getOperation().getType() == Types.BITWISE_XOR) {
      String base = digits(last(binary.getLeftExpression()));
      String exponent = digits(binary.getRightExpression());
      boolean isPower =
          BASES.stream().map(String::valueOf).anyMatch(base::equals) && !exponent.isEmpty();
      if (isPower || (word.equals(Vocabulary.SIZES) && !base.isEmpty())) {
        refuse(
            last(binary.getLeftExpression()),
            "to Groovy, ^ is an exclusive or; for a power, write %s**%s"
                .formatted(base, binary.getRightExpression().getText()));
      }
    }
    super.visitBinaryExpression(binary);
  }

  @Override
  public void visitConstantExpression(ConstantExpression constant) {
    String typed = digits(constant);
    if (!word.isEmpty() && typed.matches("0+[1-9]\\d+")) {
      refuse(
          constant,
          "to Groovy, %s is octal for %s; write numbers without leading zeros, and without commas in them"
              .formatted(typed, constant.getText()));
    }
  }

  /** {@code sizes 65,536} is two sizes. So is {@code 128,256}, which is meant. */
  private void warnOfThousands(List<Expression> values) {
    for (int at = 1; at < values.size(); at++) {
      Expression before = last(values.get(at - 1));
      Expression after = first(values.get(at));
      String high = digits(before);
      String low = digits(after);
      if (high.matches("\\d{1,3}")
          && low.length() == 3
          && after.getLineNumber() == before.getLineNumber()
          && after.getColumnNumber() == before.getLastColumnNumber() + 1
          && Stream.of(high, low).anyMatch(part -> Integer.bitCount(Integer.parseInt(part)) != 1)) {
        warnings.accept(
            new Warning(
                "%s:%s: %s,%s is two values, %3$s and %4$s."
                    .formatted(
                        outline.file().path().getFileName(), before.getLineNumber(), high, low),
                "For one number, leave the comma out; for two, put a blank after it."));
        return;
      }
    }
  }

  private static Expression last(Expression value) {
    return switch (value) {
      case RangeExpression range -> last(range.getTo());
      case BinaryExpression binary -> last(binary.getRightExpression());
      default -> value;
    };
  }

  private static Expression first(Expression value) {
    return switch (value) {
      case RangeExpression range -> first(range.getFrom());
      case PropertyExpression amount -> amount.getObjectExpression();
      default -> value;
    };
  }

  /** As typed, of a whole number in plain digits; else empty. */
  private String digits(Expression value) {
    if (!(value instanceof ConstantExpression constant)
        || !(constant.getValue() instanceof Integer)
        || value.getLineNumber() < 1) {
      return "";
    }
    String typed =
        lines
            .get(value.getLineNumber() - 1)
            .codePoints()
            .skip(value.getColumnNumber() - 1L)
            .limit(Math.max(0, value.getLastColumnNumber() - value.getColumnNumber()))
            .mapToObj(Character::toString)
            .collect(joining());
    return typed.matches("\\d+") ? typed : "";
  }

  private void refuse(ASTNode node, String message) {
    source.addErrorAndContinue(new SyntaxException(message, node));
  }
}
