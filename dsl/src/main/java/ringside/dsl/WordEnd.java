package ringside.dsl;

import groovy.lang.GroovyInterceptable;
import groovy.lang.GroovyObjectSupport;
import org.jspecify.annotations.Nullable;

/**
 * What a soft word returns. Only at run time is it known to be a word, so this refuses what {@link
 * AmbiguityCheck} refuses after the others, as in {@code batch (1..4).collect { ... }}.
 */
final class WordEnd extends GroovyObjectSupport implements GroovyInterceptable {
  private final String word;

  private WordEnd(String word) {
    this.word = word;
  }

  static @Nullable WordEnd of(String word) {
    return Vocabulary.isSoftWord(word) ? new WordEnd(word) : null;
  }

  @Override
  public Object invokeMethod(String name, Object arguments) {
    throw new BadValue(word, AmbiguityCheck.ENDS_EARLY);
  }

  @Override
  public Object getProperty(String name) {
    throw new BadValue(word, AmbiguityCheck.cannotFollow(name));
  }
}
