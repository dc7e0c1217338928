package ringside.dsl;

import groovy.lang.Closure;
import groovy.lang.MissingPropertyException;
import groovy.lang.Script;
import java.util.Objects;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/** What every script extends: it hands the names that Groovy does not know to the evaluation. */
public abstract class ScriptBase extends Script {
  private @Nullable Evaluation evaluation;

  /** Groovy calls this for a call to no method. */
  public @Nullable Object methodMissing(String name, Object arguments) {
    return evaluation().call(name, (Object[]) arguments);
  }

  @Override
  public Object getProperty(String name) {
    if (getBinding().hasVariable(name)) {
      return getBinding().getVariable(name);
    }
    if (!Vocabulary.isReservedValue(name) && getMetaClass().hasProperty(this, name) != null) {
      return super.getProperty(name);
    }
    if (Vocabulary.isValue(name)) {
      return name;
    }
    throw new MissingPropertyException(name, ScriptBase.class);
  }

  /** What a call means whose name is both a soft word and one of the script's variables. */
  public Object variableOrWord(String name, Closure<?> variable) {
    try {
      Object own = variable.call();
      if (own != null && !InvokerHelper.getMetaClass(own).respondsTo(own, "call").isEmpty()) {
        return own;
      }
    } catch (MissingPropertyException notHere) {
      // The variable belongs to another scope.
    }
    return new Closure<@Nullable Object>(this) {
      @SuppressWarnings({"UnusedMethod", "EffectivelyPrivate"}) // Groovy calls it by name.
      public @Nullable Object doCall(Object... arguments) {
        return evaluation().call(name, arguments == null ? new Object[1] : arguments);
      }
    };
  }

  @Override
  public void setProperty(String name, Object value) {
    if (evaluation().isInExperiment()
        && Vocabulary.isReservedWord(name)
        && Vocabulary.spelling(name).isPresent()) {
      throw new BadValue(
          name,
          new BadInput("a word takes its values without '='; a variable of this name needs def"));
    }
    evaluation().recordAssignment(name);
    super.setProperty(name, value);
  }

  void join(Evaluation owner) {
    evaluation = owner;
  }

  private Evaluation evaluation() {
    return Objects.requireNonNull(evaluation);
  }
}
