package ringside.rank.backend.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.DType;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.plan.Workload;

class MpiAwarenessTest {
  private static Optional<String> obstacle(
      String api,
      int major,
      String layer,
      String open,
      String variable,
      boolean crossesHosts,
      Workload.Transfer transfer) {
    Set<String> components = Set.of(("coll/cuda " + Objects.toString(open, "")).split(" ", 0));
    String[] set = Objects.toString(variable, "=").split("=", 2);
    return new MpiAwareness(
            api,
            true,
            major,
            layer,
            components,
            components.contains("module"),
            name -> Optional.of(set[1]).filter(_ -> name.equals(set[0])))
        .obstacle(transfer, crossesHosts);
  }

  // From the lists in Open MPI's cuda.rst and rocm.rst.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cuda | 4 | ucx     | module                     |                       | true  |
          cuda | 4 | ucx     |                            |                       | true  | ucx without
          cuda | 4 | ucx     | module                     | UCX_TLS=rc,sm         | true  | ucx without
          cuda | 4 | ucx     | module                     | UCX_TLS=rc,cuda_copy  | true  |
          cuda | 4 | ucx     | module                     | UCX_TLS=^cuda         | true  | ucx without
          cuda | 4 | ucx     | module                     | UCX_TLS=^tcp,cuda_ipc | true  |
          cuda | 5 | cm/ofi  |                            |                       | true  |
          cuda | 4 | cm/ofi  |                            |                       | true  | Open MPI 5
          cuda | 4 | cm/psm2 |                            |                       | true  |
          cuda | 5 | cm/psm2 |                            | PSM2_CUDA=0           | true  | PSM2_CUDA
          cuda | 4 | cm/psm  |                            |                       | true  | cm/psm without
          cuda | 4 | ob1     |                            |                       | true  |
          cuda | 4 | ob1     | btl/vader                  |                       | false | btl/vader
          cuda | 5 | ob1     | btl/sm                     |                       | false | btl/sm
          cuda | 5 | ob1     | btl/sm btl/smcuda btl/ofi  |                       | false |
          cuda | 5 | ob1     | btl/sm btl/smcuda btl/ofi  |                       | true  | btl/ofi
          cuda | 5 | ob1     | btl/ofi                    |                       | false | btl/ofi
          rocm | 5 | ob1     | btl/smcuda                 |                       | false | only over ucx
          rocm | 5 | ucx     | module                     |                       | true  |
          """)
  void onlySomeTransportsTakeAGpusPointers(
      String api,
      int major,
      String layer,
      String open,
      String variable,
      boolean crossesHosts,
      String reason) {
    var broadcast =
        new Workload.Transfer(Op.BROADCAST, DType.FLOAT32, Reduction.SUM, 0, false, false, 8, null);

    Optional<String> found = obstacle(api, major, layer, open, variable, crossesHosts, broadcast);

    assertThat(found.isPresent()).isEqualTo(reason != null);
    found.ifPresent(text -> assertThat(text).contains(reason));
  }

  @ParameterizedTest
  @CsvSource({
    "ALL_REDUCE, false, false, FLOAT32, true", "ALL_REDUCE, false, true, FLOAT32, false",
    "SENDRECV, false, true, FLOAT32, true", "SENDRECV, true, false, FLOAT32, false",
    "REDUCE, false, false, BFLOAT16, false", "REDUCE_SCATTER, false, false, FLOAT32, true",
    "REDUCE_SCATTER, true, false, FLOAT32, false"
  })
  void onlySomeFormsOfAnOpDo(
      Op op, boolean inPlace, boolean nonBlocking, DType dtype, boolean safe) {
    var transfer =
        new Workload.Transfer(op, dtype, Reduction.SUM, 0, inPlace, nonBlocking, 8, null);

    assertThat(obstacle("cuda", 5, "ob1", null, null, true, transfer).isEmpty()).isEqualTo(safe);
  }
}
