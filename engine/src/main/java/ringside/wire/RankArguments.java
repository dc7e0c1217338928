package ringside.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ringside.machine.placement.Assignment;
import ringside.plan.AffinityMode;
import ringside.plan.CpuSet;
import ringside.plan.CudaBinding;
import ringside.plan.DeviceKind;
import ringside.plan.MpiBinding;

/**
 * What a rank must know before MPI starts, and so before the job can reach it.
 *
 * @param mpiVersion the launcher's, which the library must match
 * @param cpuVariables the profile's variables that each rank sets from its own CPUs
 * @param assignments by world rank
 */
public record RankArguments(
    String libmpi,
    String mpiVersion,
    MpiBinding binding,
    AffinityMode affinity,
    DeviceKind device,
    CudaBinding cudaBinding,
    List<String> cpuVariables,
    List<Assignment> assignments) {

  /** In place of the library and its version, for a lone rank on a machine without MPI. */
  public static final String NO_MPI = "none";

  /** Whether a host of so many ranks is to use several GPUs. */
  public boolean spreadsOverGpus(int localSize) {
    return localSize > 1 && assignments.stream().map(Assignment::gpu).distinct().count() > 1;
  }

  public List<String> toCommandLine() {
    List<String> words =
        new ArrayList<>(
            List.of(
                libmpi,
                mpiVersion,
                binding.name(),
                affinity.name(),
                device.name(),
                cudaBinding.name()));
    // Never empty, as a remote shell would drop an empty argument.
    words.add("set:" + String.join(":", cpuVariables));
    words.addAll(
        Repeats.fold(
            assignments.stream()
                .map(one -> one.cpus() + "/" + one.numa() + "/" + one.gpu())
                .toList()));
    return words;
  }

  public static RankArguments fromCommandLine(List<String> words) {
    List<Assignment> assignments = new ArrayList<>();
    for (String word : Repeats.unfold(words.subList(7, words.size()))) {
      String[] parts = word.split("/", -1);
      assignments.add(
          new Assignment(
              Integer.parseInt(parts[2]), CpuSet.parse(parts[0]), Integer.parseInt(parts[1])));
    }
    return new RankArguments(
        words.get(0),
        words.get(1),
        MpiBinding.valueOf(words.get(2)),
        AffinityMode.valueOf(words.get(3)),
        DeviceKind.valueOf(words.get(4)),
        CudaBinding.valueOf(words.get(5)),
        Stream.of(words.get(6).split(":", 0)).skip(1).toList(),
        assignments);
  }
}
