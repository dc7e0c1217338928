package ringside.rank;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import ringside.fault.CannotRun;
import ringside.machine.ffi.Environment;
import ringside.machine.placement.ThisProcess;
import ringside.machine.survey.ThisHost;
import ringside.plan.DeviceKind;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.backend.mpi.Mpi;
import ringside.rank.backend.nccl.NcclVariables;
import ringside.rank.device.Device;
import ringside.rank.device.host.HostDevice;
import ringside.wire.Job;
import ringside.wire.Message;
import ringside.wire.RankArguments;
import ringside.wire.Serial;

/** The process of one rank, which the launcher starts. */
public final class RankMain {
  static final int FAILED = 3;

  /** A failed rank waits to be stopped: if it left, mpirun might drop its last message. */
  private static final Duration LINGER = Duration.ofSeconds(3);

  private RankMain() {}

  public static void main(String[] words) {
    // A rank that has not reached MPI_Init would outlive a killed mpirun.
    ThisProcess.endWithParent();
    RankEnvironment place = RankEnvironment.current();
    RunnerLink runner = RunnerLink.throughLauncher(place.rank());
    try {
      run(RankArguments.fromCommandLine(List.of(words)), place, runner);
    } catch (RuntimeException | Error fault) {
      try {
        runner.tell(new Message.Failed(place.rank(), ThisHost.name(), explain(fault)));
        LockSupport.parkNanos(LINGER.toNanos());
      } finally {
        Runtime.getRuntime().halt(FAILED);
      }
    }
  }

  private static void run(RankArguments arguments, RankEnvironment place, RunnerLink runner) {
    requireWorld(place.size(), arguments);
    RankPlacement placement = new RankPlacement(arguments, place);
    placement.set(NcclVariables.of(arguments.device(), place.rank(), Environment::get));
    Optional<RankGpu> gpu = openGpu(arguments, place, runner);
    Device device = gpu.<Device>map(RankGpu::device).orElseGet(HostDevice::new);
    Optional<Mpi> mpi =
        arguments.libmpi().equals(RankArguments.NO_MPI)
            ? Optional.empty()
            : Optional.of(new Mpi(arguments.libmpi(), arguments.mpiVersion(), arguments.binding()));
    Communicator world = mpi.map(Mpi::world).orElseGet(Communicator::self);
    // Under a launcher that is not its own, a library makes each rank a world of one, silently.
    requireWorld(world.size(), arguments);
    Job job = Serial.value(world.broadcast(runner::readJob), Job.class);
    new JobRunner(job, new RankResources(device, gpu, mpi, job.timeout()), runner, placement).run();
    mpi.ifPresent(Mpi::finish);
    device.close();
  }

  private static Optional<RankGpu> openGpu(
      RankArguments arguments, RankEnvironment place, RunnerLink runner) {
    if (arguments.device() == DeviceKind.HOST) {
      return Optional.empty();
    }
    return Optional.of(
        RankGpu.open(
            arguments.device(),
            arguments.cudaBinding(),
            arguments.assignments().get(place.rank()).gpu(),
            arguments.spreadsOverGpus(place.localSize()),
            warning -> runner.tell(new Message.Warned(warning))));
  }

  private static void requireWorld(int size, RankArguments arguments) {
    if (size != arguments.assignments().size()) {
      throw new CannotRun(
          "its world has size %s, not %s. Check that %s belongs to the mpirun on the PATH, and that launcherArgs sets no count of ranks."
              .formatted(size, arguments.assignments().size(), arguments.libmpi()));
    }
  }

  static String explain(Throwable fault) {
    if (fault instanceof CannotRun) {
      return String.valueOf(fault.getMessage());
    }
    fault.printStackTrace(System.err);
    return fault + ". This is a bug in Ringside; please report it with the lines above.";
  }
}
