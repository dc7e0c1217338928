package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import ringside.fault.BadInput;
import ringside.plan.Words;

/**
 * Any input gives a result or a {@link BadInput}. The readers are called directly, since a script
 * turns whatever they throw into one.
 */
@PropertyDefaults(tries = 2000)
class FuzzTest {
  private static final List<String> NUMBERS =
      List.of("0", "1", "8", "-1", "007", "1.5", "65537", "2147483648", "9".repeat(25), "\u0663");

  private static Arbitrary<String> textOf(String... pieces) {
    return Arbitraries.frequencyOf(
            Tuple.of(12, Arbitraries.of(pieces)),
            Tuple.of(6, Arbitraries.of(NUMBERS)),
            Tuple.of(1, Arbitraries.strings().ofMaxLength(2)))
        .list()
        .ofMaxSize(7)
        .map(parts -> String.join("", parts));
  }

  private static void isReadOrRefused(ThrowingCallable reading) {
    assertThat(catchThrowable(reading))
        .satisfiesAnyOf(
            fault -> assertThat(fault).isNull(),
            fault -> assertThat(fault).isInstanceOf(BadInput.class));
  }

  @Provide
  Arbitrary<String> hostfiles() {
    return textOf(
        "a",
        "b",
        "gpu[",
        "]",
        "[",
        "-",
        ",",
        ":",
        "::",
        "@",
        "=",
        " ",
        "\n",
        "\r",
        "#",
        " slots=",
        " max_slots=",
        "\u00A0",
        "\uFEFF");
  }

  @Property(seed = "1")
  void aHostfileGivesHostsOrNamesItself(@ForAll("hostfiles") String text) {
    try {
      assertThat(Hostfile.parse("hosts", text)).isNotEmpty().doesNotHaveDuplicates();
    } catch (BadInput refused) {
      assertThat(refused).hasMessageStartingWith("hosts");
    }
  }

  @Provide
  Arbitrary<String> matrices() {
    return textOf("32", " ", "\t", "\n", "\r\n", "16 0\n", ",", ".", "e", "e999", "+", "\uFEFF");
  }

  @Property(seed = "1")
  void aTrafficMatrixIsASquareOfBytesOrNamesItself(@ForAll("matrices") String text) {
    try {
      List<List<Long>> rows = MatrixFile.parse("matrix", text);
      assertThat(rows)
          .isNotEmpty()
          .allSatisfy(row -> assertThat(row).hasSameSizeAs(rows).allMatch(bytes -> bytes >= 0));
    } catch (BadInput refused) {
      assertThat(refused).hasMessageStartingWith("matrix");
    }
  }

  @Provide
  Arbitrary<String> amounts() {
    return textOf(
        "..", "..<", ".", ",", " ", "[", "]", "B", "K", "m", "GiB", "ms", "min", "%", "GBps", "max",
        "null", "true", "a");
  }

  @Provide
  Arbitrary<Object> defaults() {
    Quantity second = new Quantity(BigDecimal.ONE, "s");
    return Arbitraries.<Object>of(
            2,
            8L,
            BigDecimal.ONE,
            true,
            "text",
            "64M",
            "max",
            second,
            List.of(),
            List.of(1, 2),
            Arrays.asList(null, "Tree"),
            new Span(8L, "max"))
        .injectNull(0.2);
  }

  @Property(seed = "1")
  void aParamGivesAValueOrNamesItself(
      @ForAll("amounts") String text, @ForAll("defaults") Object fallback) {
    try {
      Object value = new Params(Map.of("p", text)).get("p", fallback);
      assertThat(value == null)
          .isEqualTo(
              !"text".equals(fallback)
                  && text.matches("\\s*\\[?\\s*null\\s*]?\\s*")
                  && GroovyValues.items(fallback).isEmpty());
    } catch (BadInput refused) {
      assertThat(refused).hasMessageStartingWith("-P p=");
    }
  }

  /** What a script or a {@code -P} can hand to a word. */
  @Provide
  Arbitrary<Object> values() {
    Arbitrary<Object> single =
        Arbitraries.oneOf(
            amounts(),
            Arbitraries.<Object>of(
                0,
                1,
                8,
                -1,
                Long.MAX_VALUE,
                Long.MIN_VALUE,
                1.5,
                1e300,
                Double.NaN,
                true,
                "max",
                float.class,
                Map.of("A", 1),
                new Quantity(new BigDecimal("1e30"), "min"),
                new Quantity(BigDecimal.ZERO, "GBps")));
    return Arbitraries.oneOf(
            single,
            single.list().ofMaxSize(3),
            single.tuple2().map(ends -> new Span(ends.get1(), ends.get2())))
        .injectNull(0.05);
  }

  @Property(seed = "1")
  void anyValueOfAWordIsReadOrRefused(@ForAll("values") Object value) {
    Words.all()
        .forEach(word ->
            isReadOrRefused(() -> new Draft().set(word, Arguments.of(new Object[] {value}))));
  }

  @Property(seed = "1")
  void anySizesAreReadOrRefused(@ForAll("values") Object sizes, @ForAll("values") Object step) {
    Stream.of(Map.of(), named("factor", step), named("step", step))
        .forEach(named ->
            isReadOrRefused(() ->
                new Draft()
                    .setSizes(
                        Arguments.of(
                            named.isEmpty()
                                ? new Object[] {sizes}
                                : new Object[] {named, sizes}))));
  }

  @Property(seed = "1")
  void anyOptionOfExpectIsReadOrRefused(@ForAll("values") Object value) {
    for (String metric : List.of("median", "busbw", "beta")) {
      for (String option : List.of("atMost", "size", "group", "env", "ranks", "op", "groups")) {
        isReadOrRefused(() ->
            ExpectArguments.read(Arguments.of(new Object[] {named(option, value), metric}), "t:1"));
      }
    }
  }

  private static Map<String, Object> named(String name, Object value) {
    return Collections.singletonMap(name, value);
  }
}
