package ringside.machine.survey;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ThisHostTest {
  private static String arm(String part) {
    return """
    processor\t: 0
    BogoMIPS\t: 2000.00
    CPU implementer\t: 0x41
    CPU architecture: 8
    CPU variant\t: 0x0
    CPU part\t: %s
    """
        .formatted(part);
  }

  @Test
  void everyArchitectureNamesItsCpu() {
    assertThat(ThisHost.cpuModel("cpu family\t: 25\nmodel name\t: AMD EPYC 7B13\ncpu MHz\t: 1"))
        .isEqualTo("AMD EPYC 7B13");
    assertThat(ThisHost.cpuModel("processor\t: 0\ncpu\t\t: POWER9\n")).isEqualTo("POWER9");
    assertThat(ThisHost.cpuModel(arm("0xd4f") + "\n" + arm("0xd0c")))
        .isEqualTo("Arm (implementer 0x41, part 0xd4f)");
  }
}
