package ringside.dsl;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.Names;

/** What nccl-tests, OSU, mpirun, Slurm and torchrun call the things that our words set. */
final class OtherToolsWords {
  private static final Map<String, String> THEIRS =
      Map.ofEntries(
          entry("trials", "iterations iters niters repeats repetitions samples"),
          entry("warmups", "warmup_iters warmup_iterations"),
          entry("ranks", "n np nproc nprocs procs processes ntasks tasks world_size"),
          entry("nodes", "nnodes num_nodes"),
          entry("ranksPerHost", "ppn npernode nproc_per_node ntasks_per_node gpus_per_node ngpus"),
          entry("sizes", "bytes minbytes maxbytes stepbytes stepfactor message_size maxsize"),
          entry("dtypes", "datatype datatypes"),
          entry("reductions", "redop"),
          entry("ops", "collective collectives"),
          entry("verify", "check validate validation"),
          entry("graphs", "cudagraph"),
          entry("affinity", "bind bind_to cpu_bind"),
          entry("hosts", "nodelist"),
          entry("hostfile", "machinefile"),
          entry("env", "export setenv environment"));

  private OtherToolsWords() {}

  static Optional<String> ours(String typed) {
    return THEIRS.entrySet().stream()
        .filter(
            word -> List.of(Names.fold(word.getValue()).split(" ", -1)).contains(Names.fold(typed)))
        .map(Map.Entry::getKey)
        .findAny();
  }
}
