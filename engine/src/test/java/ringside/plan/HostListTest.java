package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;

class HostListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a:8,b:4 | a:8 b:4",
        "me@a.example 10.0.0.1:2 | me@a.example 10.0.0.1:2",
        "gpu[08-10,12]:2,cpu1 | gpu08:2 gpu09:2 gpu10:2 gpu12:2 cpu1",
        "r[1-2]n[9-10] | r1n9 r1n10 r2n9 r2n10",
        "a b A a:2 | a:4 b:1"
      })
  void readsTheUsualSpellings(String typed, String meant) {
    assertThat(HostList.text(HostList.parse(typed))).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-oProxyCommand | not a host's name",
        "a;b | not a host's name",
        "a,8 | not a host's name",
        "a:0 | between 1 and",
        "a:two | whole number",
        "a[3-1] | not a range",
        "a[1-999][1-999] | over 65536 hosts",
        ", | needs a name"
      })
  void refusesTheRest(String typed, String message) {
    assertThatThrownBy(() -> HostList.parse(typed))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Property(seed = "5", tries = 2_000)
  void anyTextIsRefusedOrReadsBackTheSame(
      @ForAll @StringLength(max = 9) @Chars({'a', 'b', '1', '2', ':', ',', ' ', '[', ']', '-'})
          String typed) {
    List<Host> hosts;
    try {
      hosts = HostList.parse(typed);
    } catch (BadInput refused) {
      assertThat(refused).hasMessageContaining("host");
      return;
    }
    assertThat(Words.HOSTS.parse(Words.HOSTS.print(hosts))).isEqualTo(hosts);
  }
}
