package ringside.run;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a damaged file left out of the records read from it. */
final class Gaps {
  private record RecordField(Method accessor, boolean mayBeNull) {}

  /** Looking these up takes longer than parsing a record. */
  private static final ClassValue<List<RecordField>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<RecordField> computeValue(Class<?> type) {
          return Stream.of(type.getRecordComponents())
              .filter(field -> !field.getType().isPrimitive())
              .map(field ->
                  new RecordField(
                      field.getAccessor(),
                      field.getAnnotatedType().isAnnotationPresent(Nullable.class)))
              .toList();
        }
      };

  private Gaps() {}

  /** The name of the first field that is null without being {@link Nullable}. */
  static Optional<String> firstIn(@Nullable Object value, String name) {
    return switch (value) {
      case null -> Optional.of(name);
      case Map<?, ?> map -> firstIn(map.values(), name);
      case Collection<?> items -> first(items, item -> firstIn(item, name));
      case Record record -> first(FIELDS.get(record.getClass()), it -> firstInField(record, it));
      default -> Optional.empty();
    };
  }

  private static <T> Optional<String> first(
      Collection<T> items, Function<T, Optional<String>> gap) {
    for (T item : items) {
      Optional<String> found = gap.apply(item);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private static Optional<String> firstInField(Record record, RecordField field) {
    try {
      Object value = field.accessor.invoke(record);
      return value == null && field.mayBeNull
          ? Optional.empty()
          : firstIn(value, field.accessor.getName());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a stored record must be public", e);
    }
  }
}
