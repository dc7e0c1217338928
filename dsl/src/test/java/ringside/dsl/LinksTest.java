package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Experiment;
import ringside.plan.Links;
import ringside.plan.Op;

class LinksTest {
  @Test
  void anEmptyBlockPairsAllRanksAtOnceByPingPong() {
    Links links = Load.body("links { }").links();
    assertThat(links.values(Links.OP)).containsExactly(Op.PT2PT);
    assertThat(links.axes()).isEmpty();
    assertThat(links.values(Links.CONCURRENT)).containsExactly(true);
    assertThat(Load.body("links { }\nlinks null").links()).isNull();
  }

  @Test
  void theBlocksWordsStayInsideIt() {
    Experiment experiment =
        Load.body(
            """
            sizes 4
            def op = broadcast
            links {
              op op
              among [5, 0..2]
              sizes 64, 512
              concurrent false
            }
            """);
    Links links = experiment.links();
    assertThat(Load.sizes(experiment)).containsExactly(4L);
    assertThat(experiment.axes()).isEmpty();
    assertThat(links.sizes().expand(0)).containsExactly(64L, 512L);
    assertThat(links.values(Links.OP)).containsExactly(Op.BROADCAST);
    assertThat(links.values(Links.AMONG)).containsExactly(List.of(0, 1, 2, 5));
    assertThat(links.values(Links.CONCURRENT)).containsExactly(false);
  }

  @Test
  void aListOfListsSweepsAmong() {
    assertThat(Load.body("links { among([[0, 1], [2, 3]]) }").links().values(Links.AMONG))
        .containsExactly(List.of(0, 1), List.of(2, 3));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          links { op gather }      | no op for links named 'gather'
          links { op pt2p }        | did you mean pt2pt?
          links { among 3 }        | among needs two ranks or more
          links { among 0, -1 }    | among must lie between 0 and 65535
          links { ranks 4 }        | move ranks out of it
          links { links { } }      | move links out of it
          among 0, 1               | among stands only inside links
          links true               | write this as: links { }
          op broadcast             | did you mean ops?
          """)
  void aMistakeIsNamedWithItsLine(String body, String message) {
    assertThat(Load.refusal(() -> Load.body(body))).startsWith("t.groovy:2:").contains(message);
  }
}
