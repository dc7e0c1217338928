package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class NamesTest {
  private static final List<String> VALID = List.of("all_reduce", "all_gather", "reduce");

  @Test
  void foldingIgnoresTheLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr"));
    try {
      assertThat(Names.fold("IN_Place-1")).isEqualTo("inplace1");
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void aSlipGetsTheNearestName() {
    assertThat(Names.unknown("op", "AllReduse", VALID).suggestion()).contains("all_reduce");
    assertThat(Names.nearest("redcue", VALID)).contains("reduce");
  }

  @Test
  void aNameFarFromAllGetsTheList() {
    assertThat(Names.unknown("op", "scan", VALID))
        .hasMessage("no op named 'scan'; choose from all_reduce, all_gather, reduce");
    assertThat(Names.nearest("scan", List.of())).isEmpty();
  }
}
