package ringside.runner.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.Warning;

class McaVariablesTest {
  /** In the form of {@code ompi_info --all --parsable}. */
  private static final String LISTING =
      """
      ompi:version:full:4.1.4
      mca:coll:tuned:param:coll_tuned_use_dynamic_rules:value:false
      mca:coll:tuned:param:coll_tuned_use_dynamic_rules:enumerator:value:0:false
      mca:coll:tuned:param:coll_tuned_use_dynamic_rules:enumerator:value:1:true
      mca:coll:tuned:param:coll_tuned_use_dynamic_rules:type:bool
      mca:coll:tuned:param:coll_tuned_allreduce_algorithm:help:Which one: type:string
      mca:coll:tuned:param:coll_tuned_allreduce_algorithm:enumerator:value:0:ignore
      mca:coll:tuned:param:coll_tuned_allreduce_algorithm:enumerator:value:4:ring
      mca:coll:tuned:param:coll_tuned_allreduce_algorithm:type:int
      mca:btl:base:param:btl:type:string
      mca:btl:base:param:btl_base_verbose:enumerator:value:-1:none
      mca:btl:base:param:btl_base_verbose:type:int
      mca:btl:tcp:param:btl_tcp_eager_limit:type:size_t
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4.1.4 | coll_tuned_allreduce_algorithm | 4       | 1 |
          4.1.4 | coll_tuned_allreduce_algorithm | Ring    | 1 |
          4.1.4 | coll_tuned_allreduce_algorithm | 9       | 1 | one of 0 (ignore), 4 (ring)
          4.1.4 | coll_tuned_allreduce_algorithm | 4       | 0 | without its dynamic rules
          4.1.4 | coll_tuned_allreduce_algorithm | 0       | 0 |
          4.1.4 | coll_tuned_allreduce_algoritm  | 4       | 1 | mean OMPI_MCA_coll_tuned_allreduce_algorithm?
          4.1.4 | coll_tuned_allreduce_algoritm  | (unset) | 1 |
          4.1.4 | btl                            | ^tcp    | yes |
          4.1.4 | btl                            | self    | maybe | true or false
          4.1.4 | btl_base_verbose               | 37      | 0 |
          4.1.4 | btl_tcp_eager_limit            | 64k     | 0 |
          4.1.4 | btl_tcp_eager_limit            | 1.5M    | 0 | a whole number
          4.1.4 | plm_rsh_argz                   | -p 22   | 0 | no variable
          5.0.8 | plm_rsh_args                   | -p 22   | 0 |
          """)
  void onlyWhatOpenMpiWouldPassOverIsWarnedOf(
      String version, String name, String value, String dynamic, String warning) {
    List<Warning> warnings =
        new McaVariables(version, LISTING)
            .warnings(
                Map.of(
                    "OMPI_MCA_" + name,
                    value,
                    "OMPI_MCA_coll_tuned_use_dynamic_rules",
                    dynamic,
                    "OTHER",
                    "1"));

    if (warning == null) {
      assertThat(warnings).isEmpty();
    } else {
      assertThat(warnings).singleElement().extracting(Warning::text).asString().contains(warning);
    }
  }

  @Test
  void withoutAListingNothingIsUnknown() {
    assertThat(new McaVariables("4.1.4", "").warnings(Map.of("OMPI_MCA_any", "1"))).isEmpty();
  }
}
