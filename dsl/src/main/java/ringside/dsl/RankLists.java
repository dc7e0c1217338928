package ringside.dsl;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.Groups;

/** Reads the groups that a script lists by their ranks. */
final class RankLists {
  private RankLists() {}

  /** Each grouping among these values as the text of {@code groups}; any other value as it is. */
  static List<String> texts(List<@Nullable Object> values) {
    GroovyValues.flatten(values); // Refuses a list that holds itself.
    if (!values.isEmpty() && values.stream().allMatch(RankLists::isGroup)) {
      return List.of(
          Groups.text(
              values.stream().map(group -> ArgumentStyle.VALUES.each("groups", group)).toList()));
    }
    List<String> texts = new ArrayList<>();
    for (Object value : values) {
      if (isGroup(value)) {
        throw new BadInput(
            "put the groups of one grouping into one list, as in: groups([[0, 3], [1, 2]])");
      }
      texts.addAll(
          GroovyValues.items(value)
              .map(RankLists::texts)
              .orElseGet(() -> List.of(GroovyValues.text(value))));
    }
    return texts;
  }

  private static boolean isGroup(@Nullable Object value) {
    return Span.of(value).isPresent()
        || GroovyValues.items(value)
            .filter(items -> items.stream().anyMatch(Number.class::isInstance))
            .isPresent();
  }
}
