package ringside.reports.importers.trace;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.stream.DoubleStream;
import ringside.reports.importers.trace.Intervals.IntervalsBuilder;
import ringside.reports.importers.trace.RankTrace.ProfilerStep;

/** The little that is kept of a file's events. Times are in microseconds. */
final class TraceEvents {
  enum EventKind {
    COLLECTIVE_KERNEL,
    /** {@code record_param_comms}. */
    RECORD,
    /** Such as {@code nccl:all_reduce}. */
    ANNOTATION,
    /** Such as {@code c10d::_allgather_base_}. */
    BASE_OP,
    LAUNCH,
    STEP,
    GPU_WORK,
    CPU_WORK,
    OTHER;

    boolean isOfCall() {
      return this == COLLECTIVE_KERNEL || this == RECORD || this == ANNOTATION || this == BASE_OP;
    }
  }

  /** An event that tells of a call. */
  record CallEvent(
      EventKind kind,
      String name,
      long thread,
      double start,
      double micros,
      long externalId,
      long correlation,
      long sequence,
      CallFields fields) {
    double end() {
      return start + micros;
    }
  }

  record KernelLaunch(long thread, double time) {}

  /** Records that stand for no traffic. The nameless ones are of 2023's layout. */
  private static final Set<String> NO_CALLS = Set.of("", "wait", "init");

  /** Roughly what a hash map needs for an entry, besides the characters. */
  private static final int MAP_ENTRY_BYTES = 128;

  final List<CallEvent> kernels = new ArrayList<>();
  final List<CallEvent> onHost = new ArrayList<>();
  final List<ProfilerStep> steps = new ArrayList<>();
  final IntervalsBuilder gpuWork = Intervals.builder();
  final IntervalsBuilder cpuWork = Intervals.builder();

  /** Correlation, thread and time of each, since it is not yet known which will be asked for. */
  private final DoubleStream.Builder launches = DoubleStream.builder();

  private final Map<CallFields, CallFields> distinctFields = new HashMap<>();
  private final Map<String, String> distinctNames = new HashMap<>();
  private long descriptionBytes;
  private double first = Double.POSITIVE_INFINITY;
  private double last = Double.NEGATIVE_INFINITY;

  void addLaunch(long correlation, long thread, double time) {
    launches.add((double) correlation).add((double) thread).add(time);
  }

  void add(
      EventKind kind, CharSequence name, long thread, double start, double micros, JsonNode args) {
    switch (kind) {
      case OTHER, LAUNCH -> {
        return;
      }
      case GPU_WORK -> gpuWork.add(start, start + micros);
      case CPU_WORK -> cpuWork.add(start, start + micros);
      case STEP ->
          steps.add(
              new ProfilerStep(
                  Long.parseLong(name, "ProfilerStep#".length(), name.length(), 10),
                  start,
                  micros));
      default -> {
        String text =
            distinctNames.computeIfAbsent(name.toString(), same -> retainDescription(same, same));
        CallFields fields =
            distinctFields.computeIfAbsent(
                fields(kind, text, args),
                same ->
                    retainDescription(
                        same, same.name(), same.dtype(), same.groupName(), same.groupRanks()));
        if (kind != EventKind.RECORD || !NO_CALLS.contains(fields.name())) {
          (kind == EventKind.COLLECTIVE_KERNEL ? kernels : onHost)
              .add(
                  new CallEvent(
                      kind,
                      text,
                      thread,
                      start,
                      micros,
                      CallFields.count(args.path("External id")),
                      CallFields.count(args.path("correlation")),
                      CallFields.count(args.path("Seq")),
                      fields));
        }
      }
    }
    first = Math.min(first, start);
    last = Math.max(last, start + micros);
  }

  private static CallFields fields(EventKind kind, String name, JsonNode args) {
    return switch (kind) {
      // As in "nccl:send 0->1".
      case ANNOTATION -> CallFields.ofAnnotation(name.split("[: ]", 3)[1], args);
      case BASE_OP -> CallFields.ofBaseOp(args);
      default -> CallFields.ofRecord(args);
    };
  }

  void checkLimits(String file) {
    // A call has up to three events on the host.
    TraceLimit.CALLS.checkCount(Math.max(kernels.size(), onHost.size() / 3), file);
    TraceLimit.STEPS.checkCount(steps.size(), file);
    TraceLimit.DESCRIPTION_BYTES.checkCount(descriptionBytes, file);
  }

  /** Counts {@code description} as retained, with the lengths of its {@code texts}. */
  private <T> T retainDescription(T description, String... texts) {
    descriptionBytes += MAP_ENTRY_BYTES + Arrays.stream(texts).mapToLong(String::length).sum();
    return description;
  }

  ProfilerStep whole() {
    return first <= last ? new ProfilerStep(0, first, last - first) : new ProfilerStep(0, 0, 0);
  }

  /** Those of the collectives' kernels, by correlation. It can be asked once. */
  Map<Long, KernelLaunch> launches() {
    long[] wanted = kernels.stream().mapToLong(CallEvent::correlation).sorted().toArray();
    Map<Long, KernelLaunch> found = new HashMap<>();
    for (PrimitiveIterator.OfDouble all = launches.build().iterator(); all.hasNext(); ) {
      long correlation = (long) all.nextDouble();
      long thread = (long) all.nextDouble();
      double time = all.nextDouble();
      if (correlation != CallShape.UNKNOWN && Arrays.binarySearch(wanted, correlation) >= 0) {
        found.put(correlation, new KernelLaunch(thread, time));
      }
    }
    return found;
  }
}
