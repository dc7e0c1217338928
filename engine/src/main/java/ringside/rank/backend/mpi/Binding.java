package ringside.rank.backend.mpi;

import java.util.Optional;
import ringside.rank.backend.Call;

/** A way for Java to issue MPI's ops. */
interface Binding {
  /** Calls {@code MPI_Init}. */
  void initialize();

  /**
   * Binds all arguments of an op.
   *
   * @throws ringside.rank.backend.Unsupported where this binding cannot express it
   */
  Call bind(Exchange exchange);

  /** The path of the jar that holds the binding, if it is not ours. */
  Optional<String> jar();
}
