package ringside.rank.backend.mpi;

import java.util.List;
import ringside.fault.CannotRun;
import ringside.machine.ffi.Loader;

/** The values that the MPI standard leaves to each implementation's {@code mpi.h}. */
interface MpiAbi {
  /** Returns the ABI of the library that this process has loaded. */
  static MpiAbi detect() {
    List<MpiAbi> supported = List.of(new OpenMpiAbi());
    return supported.stream()
        .filter(MpiAbi::isLoaded)
        .findFirst()
        .orElseThrow(() ->
            new CannotRun(
                "%s has an unsupported MPI ABI. Use Open MPI 4 or 5."
                    .formatted(Loader.realFileOf(Loader.symbol("MPI_Init")))));
  }

  boolean isLoaded();

  long getHandle(MpiHandle name);

  int getConstant(MpiConstant name);
}
