package ringside.dsl;

import groovy.lang.GroovyClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.classgen.GeneratorContext;
import org.codehaus.groovy.control.CompilationFailedException;
import org.codehaus.groovy.control.CompilePhase;
import org.codehaus.groovy.control.CompilerConfiguration;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.control.customizers.CompilationCustomizer;
import ringside.fault.BadInput;
import ringside.fault.Warning;

/** Compiles the files of one script, and maps stack frames back to them. */
final class ScriptCompiler {
  /** By the name that Groovy knows a file by; the user's own may be no valid class name. */
  private final Map<String, Outline> outlines = new LinkedHashMap<>();

  private final Map<ScriptFile, Class<?>> classes = new HashMap<>();
  private final List<Warning> warnings = new ArrayList<>();
  private final List<MissingClassCheck.UnresolvedName> unresolvedNames = new ArrayList<>();
  private final GroovyClassLoader loader =
      new GroovyClassLoader(ScriptCompiler.class.getClassLoader(), configuration());

  ScriptBase instantiate(ScriptFile file) {
    Class<?> type = classes.computeIfAbsent(file, this::compile);
    if (!ScriptBase.class.isAssignableFrom(type)) {
      throw new BadInput(file.path() + " holds only classes; a script needs an experiment");
    }
    try {
      return (ScriptBase) type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new BadInput(file.path() + " cannot start: " + e.getCause());
    }
  }

  /** In the order of their first use. */
  List<ScriptFile> files() {
    return outlines.values().stream().map(Outline::file).toList();
  }

  /** The first class name that no file so far declares as a variable, if it is not bound either. */
  Optional<BadInput> findMissingClass(Predicate<String> isBound) {
    return unresolvedNames.stream()
        .filter(name -> !isBound.test(name.variableName()))
        .filter(name -> outlines.values().stream().noneMatch(one -> one.isOwn(name.variableName())))
        .findFirst()
        .map(MissingClassCheck.UnresolvedName::createError);
  }

  /** The error for a class name that failed at run time as the variable {@code variableName}. */
  Optional<BadInput> explainAsMissingClass(String variableName) {
    return findMissingClass(name -> !name.equals(variableName));
  }

  List<Warning> warnings() {
    return List.copyOf(warnings);
  }

  Outline outline(ScriptFile file) {
    return outlines.values().stream().filter(o -> o.file().equals(file)).findAny().orElseThrow();
  }

  /** The innermost line of the script that was running when this was made. */
  Optional<SourcePosition> lineOf(Throwable trace) {
    for (StackTraceElement frame : trace.getStackTrace()) {
      Outline outline = outlines.get(frame.getFileName());
      if (outline != null && frame.getLineNumber() > 0) {
        return Optional.of(SourcePosition.startOf(outline.file(), frame.getLineNumber()));
      }
    }
    return Optional.empty();
  }

  private Class<?> compile(ScriptFile file) {
    TokenCheck.checkTokens(file);
    String name = "RingsideScript" + outlines.size() + ".groovy";
    outlines.put(name, new Outline(file));
    try {
      return loader.parseClass(file.code(), name);
    } catch (CompilationFailedException failure) {
      throw SyntaxErrors.explain(file, failure);
    }
  }

  private CompilerConfiguration configuration() {
    CompilerConfiguration configuration = new CompilerConfiguration();
    configuration.setScriptBaseClass(ScriptBase.class.getName());
    configuration.setDisabledGlobalASTTransformations(
        Set.of("groovy.grape.GrabAnnotationTransformation"));
    // Each line runs once, and linking it through invokedynamic takes longer than running it.
    configuration.getOptimizationOptions().put(CompilerConfiguration.INVOKEDYNAMIC, false);
    return configuration.addCompilationCustomizers(
        new CompilationCustomizer(CompilePhase.CONVERSION) {
          @Override
          public void call(SourceUnit source, GeneratorContext context, ClassNode type) {
            Outline outline = Objects.requireNonNull(outlines.get(source.getName()));
            outline.read(source, type);
            if (type.isScript()) {
              new AmbiguityCheck(source, outline).visitClass(type);
              new NumberCheck(source, outline, warnings::add).visitClass(type);
              new EarlyErrors(source, outline).visitClass(type);
              new Rewriter(source, outline).visitClass(type);
            }
          }
        },
        new CompilationCustomizer(CompilePhase.CANONICALIZATION) {
          @Override
          public void call(SourceUnit source, GeneratorContext context, ClassNode type) {
            ScriptFile file = Objects.requireNonNull(outlines.get(source.getName())).file();
            new MissingClassCheck(source, file, unresolvedNames::add).visitClass(type);
          }
        });
  }
}
