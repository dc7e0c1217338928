package ringside.rank;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import ringside.plan.BackendKind;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.TuningColumns;
import ringside.plan.Words;
import ringside.rank.backend.Backend;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;
import ringside.rank.backend.mpi.CandidateBackend;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.backend.mpi.Mpi;
import ringside.rank.backend.nccl.NcclBackend;
import ringside.rank.device.Device;
import ringside.rank.device.GpuDevice;
import ringside.rank.measure.GroupCommunicators;
import ringside.rank.step.Computation;
import ringside.rank.step.GpuComputation;
import ringside.rank.step.HostComputation;
import ringside.run.LaunchInfo.Library;
import ringside.wire.Job;

/**
 * A rank's device and MPI, and the backends that can be opened on them.
 *
 * @param gpu whose device that is; none for host memory
 * @param mpi none for a lone rank on a machine without it
 */
record RankResources(
    Device device,
    Optional<RankGpu> gpu,
    Optional<Mpi> mpi,
    Duration timeout,
    Computation computation) {
  RankResources(Device device, Optional<RankGpu> gpu, Optional<Mpi> mpi, Duration timeout) {
    this(
        device,
        gpu,
        mpi,
        timeout,
        device instanceof GpuDevice own ? new GpuComputation(own) : new HostComputation());
  }

  Communicator world() {
    return mpi.map(Mpi::world).orElseGet(Communicator::self);
  }

  /** Every member of the group must ask together, and always for the same lane of a step. */
  Backend backend(
      GroupCommunicators groups, int lane, Settings settings, BufferLayout.Buffers buffers) {
    if (settings.get(Words.OP).has(Op.Trait.COPIES)) {
      return groups.backend(
          "copies", _ -> gpu.orElseThrow(() -> new Unsupported("copies need a GPU")).copyBackend());
    }
    if (settings.get(Words.BACKEND) == BackendKind.NCCL) {
      NcclBackend.Use use = NcclBackend.Use.of(settings);
      return groups.backend(
          use.toString(),
          group ->
              gpu.orElseThrow(() ->
                      new Unsupported("NCCL runs on GPUs only; use backend mpi on host memory"))
                  .ncclBackend(lane, group, use, buffers, timeout));
    }
    if (settings.get(Words.GRAPHS)) {
      throw new Unsupported("MPI's calls cannot be captured in a graph; use backend nccl");
    }
    return TuningColumns.controls(settings)
        .map(controls ->
            groups.backend(
                "mpi " + new TreeMap<>(controls),
                group -> new CandidateBackend(group, controls, own -> mpiBackend(own, group))))
        .orElseGet(() -> groups.backend("mpi", group -> mpiBackend(group, group)));
  }

  /** Moves the host's end of a copy to the host. */
  Operation locate(Operation operation) {
    return gpu.map(own -> own.locate(operation)).orElse(operation);
  }

  List<Library> libraries(Job job) {
    boolean nccl =
        job.tasks().stream().anyMatch(one -> one.settings().get(Words.BACKEND) == BackendKind.NCCL);
    List<Library> libraries = new ArrayList<>(mpi.map(Mpi::libraries).orElse(List.of()));
    gpu.ifPresent(own -> libraries.addAll(own.libraries(nccl)));
    libraries.add(
        new Library("Java", System.getProperty("java.version"), System.getProperty("java.home")));
    return libraries;
  }

  /** The ops run on {@code timed}, and all else on {@code group}. */
  private Backend mpiBackend(Communicator timed, Communicator group) {
    Mpi library = mpi.orElseThrow(() -> new Unsupported("this machine has no MPI"));
    return gpu.map(own -> own.mpiBackend(library, timed, group))
        .orElseGet(() -> library.backend(timed));
  }
}
