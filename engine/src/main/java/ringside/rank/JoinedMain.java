package ringside.rank;

import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.machine.ffi.Environment;
import ringside.machine.placement.ThisProcess;
import ringside.machine.survey.GpuSurvey;
import ringside.machine.survey.HostSurvey;
import ringside.machine.survey.ThisHost;
import ringside.plan.CudaBinding;
import ringside.plan.DeviceKind;
import ringside.plan.MpiBinding;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.backend.mpi.Mpi;
import ringside.rank.backend.nccl.NcclVariables;
import ringside.rank.device.Device;
import ringside.rank.device.host.HostDevice;
import ringside.rank.survey.Discovery;
import ringside.wire.Frames;
import ringside.wire.Job;
import ringside.wire.JoinRequest;
import ringside.wire.Message;
import ringside.wire.RankArguments;
import ringside.wire.Serial;
import ringside.wire.SocketLines;

/**
 * A rank that the user's launcher started. MPI is its only way to the others, so it starts MPI
 * first, and gets its CPUs with each job. Arguments: the library, its version, and the runner's.
 */
public final class JoinedMain {
  private final RankEnvironment place = RankEnvironment.current();
  private final GpuSurvey own = Discovery.survey().ownOf(place.localRank());
  private Optional<ChildRunner> child = Optional.empty();
  private Optional<SocketLines> lines = Optional.empty();
  private final RunnerLink runner = new RunnerLink(this::send, this::receive);

  private JoinedMain() {}

  public static void main(String[] words) {
    ThisProcess.endWithParent();
    JoinedMain rank = new JoinedMain();
    try {
      rank.run(words[0], words[1], List.of(words).subList(2, words.length));
    } catch (IOException | RuntimeException | Error fault) {
      rank.send(new Message.Failed(rank.place.rank(), ThisHost.name(), RankMain.explain(fault)));
      rank.child.filter(_ -> rank.lines.isPresent()).ifPresent(ChildRunner::exitCode);
      Runtime.getRuntime().halt(RankMain.FAILED);
    }
    System.exit(rank.child.map(ChildRunner::exitCode).orElse(0));
  }

  private void run(String libmpi, String version, List<String> arguments) throws IOException {
    // MPI binds itself to the GPU that is current when it starts. This one stays open to the end.
    own.first(GpuSurvey.State.READY)
        .ifPresent(platform -> openGpu(platform.kind(), CudaBinding.DIRECT, false));
    Mpi mpi = new Mpi(libmpi, version, MpiBinding.DIRECT);
    Communicator world = mpi.world();
    if (world.size() != place.size()) {
      throw new CannotRun(
          "its world has size %s, not %s. Put the launcher's own Open MPI first on the PATH."
              .formatted(world.size(), place.size()));
    }
    List<HostSurvey> roll = world.gather(HostSurvey.ofThisRank(own), HostSurvey.class);
    if (place.rank() == 0) {
      child = Optional.of(new ChildRunner(arguments));
      lines = child.get().connection();
      lines.ifPresent(open -> open.write(Serial.line(new JoinRequest.Roll(roll))));
    }
    for (byte[] order = nextOrder(world); order.length > 0; order = nextOrder(world)) {
      obey(Serial.value(order, JoinRequest.class), mpi);
      child.ifPresent(running -> running.inJob(false));
      lines.ifPresent(open -> open.write(JoinRequest.DONE));
    }
    mpi.finish();
  }

  /**
   * Empty once the runner has ended. The other ranks sleep while it reads the script or reports.
   */
  private byte[] nextOrder(Communicator world) {
    byte[] order = receive().map(Base64.getDecoder()::decode).orElse(new byte[0]);
    child.ifPresent(running -> running.inJob(order.length > 0));
    world.awaitQuietly();
    return world.broadcast(() -> order);
  }

  private void obey(JoinRequest order, Mpi mpi) {
    RankArguments arguments = RankArguments.fromCommandLine(order.arguments());
    RankPlacement placement = new RankPlacement(arguments, place);
    placement.set(order.variables());
    placement.set(NcclVariables.of(arguments.device(), place.rank(), Environment::get));
    Optional<RankGpu> gpu =
        Optional.of(arguments.device())
            .filter(kind -> kind != DeviceKind.HOST)
            .map(kind ->
                openGpu(
                    kind, arguments.cudaBinding(), arguments.spreadsOverGpus(place.localSize())));
    Device device = gpu.<Device>map(RankGpu::device).orElseGet(HostDevice::new);
    Job job = Serial.value(mpi.world().broadcast(runner::readJob), Job.class);
    new JobRunner(
            job, new RankResources(device, gpu, Optional.of(mpi), job.timeout()), runner, placement)
        .run();
    device.close();
  }

  private RankGpu openGpu(DeviceKind kind, CudaBinding binding, boolean oneOfSeveral) {
    int index = own.platform(kind).gpus().stream().findFirst().map(one -> one.index()).orElse(0);
    return RankGpu.open(
        kind, binding, index, oneOfSeveral, warning -> runner.tell(new Message.Warned(warning)));
  }

  private Optional<String> receive() {
    return lines.flatMap(SocketLines::read);
  }

  // Other ranks have no line to the runner, but the launcher shows what they print.
  private void send(Message message) {
    if (lines.isPresent()) {
      Frames.lines(0, message).forEach(lines.get()::write);
    } else if (message instanceof Message.Failed(int rank, String host, String reason)) {
      System.err.println("rank " + rank + " on " + host + " failed: " + reason);
    } else if (message instanceof Message.Warned(Warning warning)) {
      System.err.println("Warning: " + warning.text());
    }
  }
}
