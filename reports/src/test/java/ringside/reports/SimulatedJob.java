package ringside.reports;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.importers.trace.TraceFiles;
import ringside.reports.render.words.Remark;
import ringside.reports.render.words.TraceWords;
import ringside.run.StoredRun;

/**
 * Plays a job, and writes each rank's trace. A call ends its transfer time after its last rank has
 * come. Times are microseconds, and no two ranks' clocks agree.
 */
final class SimulatedJob {
  enum TraceLayout {
    /** Kernels hold a copy of the fields. */
    NEW,
    /** Only {@code record_param_comms} holds them. */
    RECORDS,
    /** 2023: sizes only in annotations, and no groups. */
    OLD,
    GLOO
  }

  final List<Integer> world;
  String kernel = "ncclDevKernel_Generic(ncclDevComm*)";
  String dtype = "Float";
  String hostPrefix = "node-";

  private final TraceLayout layout;
  private final double[] now;
  private final List<List<Map<String, Object>>> events = new ArrayList<>();
  private int serial;
  private int step;

  SimulatedJob(int ranks, TraceLayout layout) {
    this.layout = layout;
    world = IntStream.range(0, ranks).boxed().toList();
    now = new double[ranks];
    world.forEach(_ -> events.add(new ArrayList<>()));
  }

  SimulatedJob steps(int count, Runnable body) {
    for (int done = 0; done < count; done++, step++) {
      double[] starts = now.clone();
      body.run();
      for (int rank : world) {
        add(
            rank,
            "user_annotation",
            "ProfilerStep#" + step,
            1,
            starts[rank],
            now[rank] - starts[rank],
            Map.of());
      }
    }
    return this;
  }

  void compute(IntToDoubleFunction microsOfRank) {
    for (int rank : world) {
      double micros = microsOfRank.applyAsDouble(rank);
      work(rank, now[rank], micros);
      now[rank] += micros;
    }
  }

  /** Compute that each rank starts now, and that holds nothing up. */
  void beside(double micros) {
    world.forEach(rank -> work(rank, now[rank], micros));
  }

  private void work(int rank, double start, double micros) {
    boolean onCpu = layout == TraceLayout.GLOO;
    add(
        rank,
        onCpu ? "cpu_op" : "kernel",
        onCpu ? "aten::mm" : "sgemm",
        7,
        start,
        micros,
        Map.of());
  }

  void allReduce(long elements, double micros) {
    call("allreduce", world, elements, elements, micros);
  }

  void call(String name, List<Integer> group, long in, long out, double micros) {
    call(name, group, in, out, micros, Map.of());
  }

  void call(
      String name,
      List<Integer> group,
      long in,
      long out,
      double micros,
      Map<String, Object> more) {
    double end = group.stream().mapToDouble(rank -> now[rank]).max().orElseThrow() + micros;
    Map<String, Object> shapes =
        Map.of("Input Dims", List.of(List.of(in)), "Input type", List.of(dtype));
    for (int rank : group) {
      double start = now[rank];
      now[rank] = end;
      if (layout == TraceLayout.GLOO) {
        add(rank, "user_annotation", "gloo:" + name, 2, start, end - start, shapes);
        continue;
      }
      Map<String, Object> ids = Map.of("External id", ++serial, "correlation", serial + 1);
      Map<String, Object> fields = new LinkedHashMap<>(ids);
      fields.putAll(
          Map.of(
              "Collective name", name, "dtype", dtype, "In msg nelems", in, "Out msg nelems", out));
      fields.putAll(Map.of("Group size", group.size(), "Process Group Ranks", group.toString()));
      fields.putAll(more);
      boolean isOld = layout == TraceLayout.OLD;
      add(rank, "cpu_op", "record_param_comms", 1, start + 0.25, 2, isOld ? Map.of() : fields);
      add(rank, "user_annotation", "nccl:" + name, 1, start + 0.5, 1, isOld ? shapes : Map.of());
      add(rank, "cuda_runtime", "cudaLaunchKernel", 1, start + 1, 0.25, ids);
      add(rank, "kernel", kernel, 20, start, end - start, layout == TraceLayout.NEW ? fields : ids);
      add(rank, "gpu_user_annotation", "nccl:" + name, 20, start, end - start, Map.of());
    }
  }

  void add(
      int rank,
      String category,
      String name,
      int thread,
      double start,
      double micros,
      Map<String, Object> args) {
    Map<String, Object> event = new LinkedHashMap<>();
    event.put("cat", category);
    event.put("name", name);
    event.putAll(Map.of("ph", "X", "tid", thread, "ts", 1e9 * (rank + 1) + start, "dur", micros));
    event.put("args", args);
    events.get(rank).add(event);
  }

  Map<String, Object> trace(int rank) {
    String backend = layout == TraceLayout.GLOO ? "gloo" : "nccl";
    return Map.of(
        "distributedInfo", Map.of("backend", backend, "rank", rank, "world_size", world.size()),
        "host_name", hostPrefix == null ? "" : hostPrefix + rank,
        "traceEvents", events.get(rank));
  }

  /** Gives the folder, which gets {@code rank0.json} and so on. */
  Path write(Path folder, List<Integer> ranks) {
    try {
      Files.createDirectories(folder);
      ObjectMapper json = new ObjectMapper();
      for (int rank : ranks) {
        json.writeValue(folder.resolve("rank" + rank + ".json").toFile(), trace(rank));
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JobAnalysis analysed(Path folder) {
    return analyse(write(folder, world));
  }

  static JobAnalysis analyse(Path... traces) {
    return JobAnalysis.of(TraceFiles.read(List.of(traces)), Optional.empty());
  }

  static JobAnalysis against(Path run, Path traces) {
    return JobAnalysis.of(TraceFiles.read(List.of(traces)), Optional.of(StoredRun.open(run)));
  }

  static String lastSentence(JobAnalysis analysis) {
    return new TraceWords(analysis).findings().getLast().sentence();
  }

  static List<String> cautions(JobAnalysis analysis) {
    return new TraceWords(analysis).cautions().stream().map(Remark::sentence).toList();
  }
}
