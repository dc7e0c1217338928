package ringside.dsl;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import ringside.plan.Links;
import ringside.plan.Names;
import ringside.plan.Sizes;
import ringside.plan.Word;

/** The words given so far inside {@code links}. */
final class LinksDraft {
  private final Map<String, List<String>> axes = new HashMap<>();
  private @Nullable Sizes sizes;

  /** One of the words that stand only inside the block. */
  static Optional<Word<?>> word(String typed) {
    return Links.WORDS.stream()
        .filter(word -> Names.fold(word.name()).equals(Names.fold(typed)))
        .findAny();
  }

  void set(String name, Arguments arguments) {
    if (name.equals(Vocabulary.SIZES)) {
      sizes = arguments.asksForDefault() ? null : SizeArguments.read(arguments);
      return;
    }
    Word<?> word =
        word(name)
            .orElseThrow(() ->
                new BadValue(
                    name,
                    "links takes op, among, peers, sizes, concurrent and tolerance; move "
                        + name
                        + " out of it"));
    if (arguments.asksForDefault()
        || (word.equals(Links.PEERS) && arguments.plain().equals(List.of("all")))) {
      axes.remove(word.column());
    } else {
      axes.put(word.column(), ArgumentStyle.axis(word, arguments));
    }
  }

  Links links() {
    return new Links(axes, sizes);
  }
}
