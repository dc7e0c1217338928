package ringside.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecklistTest {
  @ParameterizedTest
  @CsvSource({"false, 0", "true, 1"})
  void aSkipFailsOnlyWhenStrictAndNeverHidesAFailure(boolean strict, int afterSkip) {
    Checklist list = new Checklist(strict);

    list.checked("a", "right");
    list.excluded("b", "not asked for");
    assertThat(list.exitCode()).isZero();
    list.skipped("c", "one GPU");
    assertThat(list.exitCode()).isEqualTo(afterSkip);
    list.failed("d", "wrong data", 4);
    list.skipped("e", "no program");
    assertThat(list.exitCode()).isEqualTo(4);
  }
}
