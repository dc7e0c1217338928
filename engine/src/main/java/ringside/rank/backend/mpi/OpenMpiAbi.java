package ringside.rank.backend.mpi;

import java.util.Locale;
import ringside.machine.ffi.Loader;

/** The ABI of {@code libmpi.so.40}, in which a handle is the address of a symbol. */
final class OpenMpiAbi implements MpiAbi {
  @Override
  public boolean isLoaded() {
    return Loader.symbol("ompi_mpi_comm_world") != 0;
  }

  @Override
  public long getHandle(MpiHandle name) {
    String prefix =
        switch (name) {
          case SUM, PROD, MIN, MAX, BOR -> "ompi_mpi_op_";
          default -> "ompi_mpi_";
        };
    return LibMpi.symbol(prefix + name.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public int getConstant(MpiConstant name) {
    return switch (name) {
      case IN_PLACE -> 1;
      case STATUS_IGNORE -> 0;
      case PROC_NULL -> -2;
      case UNDEFINED -> -32766;
    };
  }
}
