package ringside.dsl;

import groovyjarjarantlr4.v4.runtime.BailErrorStrategy;
import groovyjarjarantlr4.v4.runtime.CharStreams;
import groovyjarjarantlr4.v4.runtime.CommonTokenStream;
import groovyjarjarantlr4.v4.runtime.atn.PredictionMode;
import java.util.concurrent.CompletableFuture;
import org.apache.groovy.parser.antlr4.GroovyLangLexer;
import org.apache.groovy.parser.antlr4.GroovyLangParser;

/**
 * Groovy's parser and its runtime each take a large part of the start, and neither needs the other.
 * So the parser builds its tables on another core, while this one starts the runtime.
 */
final class ParserWarmup {
  private static final String SAMPLE =
      """
      experiment('a') {
          ranks param('ranks', 2)
          ops all_reduce, reduce
          sizes 8.B..64.MiB
      }
      """;

  private final CompletableFuture<Void> done =
      CompletableFuture.runAsync(ParserWarmup::parseSample, Thread.ofPlatform().daemon()::start);

  /** Two threads that initialise the parser's classes at once could deadlock. */
  void await() {
    done.join();
  }

  private static void parseSample() {
    GroovyLangParser parser =
        new GroovyLangParser(
            new CommonTokenStream(new GroovyLangLexer(CharStreams.fromString(SAMPLE))));
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    parser.compilationUnit();
  }
}
