package ringside.rank.backend.mpi;

import java.util.ArrayList;
import java.util.List;
import ringside.fault.CannotRun;
import ringside.machine.ffi.Loader;
import ringside.machine.placement.FaultHandlers;
import ringside.plan.MpiBinding;
import ringside.rank.backend.Backend;
import ringside.run.LaunchInfo.Library;

/** MPI in one rank. Only timed ops go through the chosen binding; bookkeeping is always direct. */
public final class Mpi {
  private final Library library;
  private final Binding binding;
  private final Communicator world;

  /** Loads the library that belongs to the launcher, and starts it. */
  public Mpi(String libmpi, String launcherVersion, MpiBinding choice) {
    FaultHandlers jvms = FaultHandlers.save();
    Loader.open(libmpi);
    // "Open MPI v4.1.4, package: Debian OpenMPI, ident: ..."
    String version =
        LibMpi.textResult("MPI_Get_library_version").replaceAll("(?s)^Open MPI v|,.*", "");
    library =
        new Library("Open MPI", version, Loader.realFileOf(LibMpi.getHandle(MpiHandle.COMM_WORLD)));
    if (!version.equals(launcherVersion)) {
      throw new CannotRun(
          "mpirun is Open MPI %s, but %s is %s. Remove the other MPI from LD_PRELOAD and LD_LIBRARY_PATH."
              .formatted(launcherVersion, library.path(), version));
    }
    binding = choice == MpiBinding.OFFICIAL ? new OfficialBinding() : new DirectBinding();
    binding.initialize();
    jvms.restore();
    world = new Communicator(LibMpi.getHandle(MpiHandle.COMM_WORLD));
    LibMpi.call(
        "MPI_Comm_set_errhandler", world.handle(), LibMpi.getHandle(MpiHandle.ERRORS_RETURN));
  }

  int major() {
    return Integer.parseInt(library.version().replaceFirst("\\D.*", ""));
  }

  public Communicator world() {
    return world;
  }

  /** Runs ops on memory that MPI can reach. */
  public Backend backend(Communicator group) {
    return new MpiBackend(binding, group);
  }

  public List<Library> libraries() {
    List<Library> libraries = new ArrayList<>(List.of(library));
    binding
        .jar()
        .ifPresent(
            jar -> libraries.add(new Library("Open MPI Java bindings", library.version(), jar)));
    return libraries;
  }

  /** Not for a rank that has failed: it waits for all the others. */
  public void finish() {
    LibMpi.call("MPI_Finalize");
  }
}
