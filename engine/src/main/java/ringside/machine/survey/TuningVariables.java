package ringside.machine.survey;

import java.util.regex.Pattern;

/**
 * The variables that tune or find the libraries. One list says what reaches ranks on other hosts
 * and what a run records, so that none can move a timing unseen.
 */
public final class TuningVariables {
  private static final Pattern NAMES =
      Pattern.compile(
          "(NCCL|RCCL|UCX|UCC|HCOLL|SHARP|FI|OFI|PSM[23]?|MLX5|OMP|GOMP|MALLOC|CUDA|HIP|HSA|ROCR|ROCM|ZENDNN)_.*"
              + "|LD_PRELOAD|LD_LIBRARY_PATH|GLIBC_TUNABLES");

  private TuningVariables() {}

  /** Open MPI's own are not among them, as {@code mpirun} passes those on itself. */
  public static boolean include(String name) {
    return NAMES.matcher(name).matches();
  }
}
