package ringside.reports.importers.trace;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import ringside.plan.Op;
import ringside.reports.importers.trace.Intervals.IntervalsBuilder;
import ringside.reports.importers.trace.RankTrace.ProfilerStep;
import ringside.reports.importers.trace.TraceEvents.CallEvent;
import ringside.reports.importers.trace.TraceEvents.EventKind;
import ringside.reports.importers.trace.TraceEvents.KernelLaunch;

/** Joins each kernel, which has a call's time, to the events that have its size and its step. */
final class CallJoiner {
  private final TraceHeader header;
  private final GroupTable groups;
  private final TraceEvents events;
  private final List<CallEvents> calls = new ArrayList<>();
  private final Map<Long, NavigableMap<Double, CallEvents>> byThread = new HashMap<>();
  private final Map<Long, CallEvents> byRecord = new HashMap<>();
  private final Map<Long, CallEvents> byAnnotation = new HashMap<>();
  private final NavigableMap<Double, ProfilerStep> steps = new TreeMap<>();
  private final Map<CallFields, CallShape> shapes = new HashMap<>();

  CallJoiner(TraceHeader header, GroupTable groups, TraceEvents events) {
    this.header = header;
    this.groups = groups;
    this.events = events;
  }

  RankTrace trace() {
    events.onHost.sort(comparingDouble(CallEvent::start).thenComparingDouble(it -> -it.micros()));
    events.onHost.forEach(this::nest);
    Map<Long, KernelLaunch> launches = events.launches();
    for (CallEvent kernel : events.kernels) {
      callOf(kernel, Optional.ofNullable(launches.get(kernel.correlation()))).add(kernel);
    }
    (events.steps.isEmpty() ? List.of(events.whole()) : events.steps)
        .forEach(step -> steps.put(step.start(), step));
    calls.sort(comparingDouble(call -> call.issued));
    List<TracedCall> traced = calls.stream().filter(CallEvents::isCall).map(this::call).toList();
    return new RankTrace(
        header,
        List.copyOf(steps.values()),
        !events.steps.isEmpty(),
        traced,
        workDuring(traced),
        !events.kernels.isEmpty() || header.backend().equals("nccl"),
        groups.assumedWorld());
  }

  private void nest(CallEvent event) {
    NavigableMap<Double, CallEvents> thread =
        byThread.computeIfAbsent(event.thread(), _ -> new TreeMap<>());
    if (thread.isEmpty() || !thread.lastEntry().getValue().takes(event)) {
      thread.put(event.start(), newCall(event.start()));
    }
    CallEvents call = thread.lastEntry().getValue();
    call.add(event);
    if (event.externalId() > 0 && event.kind() != EventKind.BASE_OP) {
      (event.kind() == EventKind.RECORD ? byRecord : byAnnotation).put(event.externalId(), call);
    }
  }

  private CallEvents newCall(double issued) {
    calls.add(new CallEvents(issued));
    return calls.getLast();
  }

  // In 2023's layout a kernel's External id is its launch's, and may be an annotation's by chance.
  private CallEvents callOf(CallEvent kernel, Optional<KernelLaunch> launch) {
    return Optional.ofNullable(byRecord.get(kernel.externalId()))
        .or(() -> launch.flatMap(this::callAround))
        .or(() ->
            Optional.ofNullable(byAnnotation.get(kernel.externalId()))
                .filter(_ -> kernel.externalId() != kernel.correlation()))
        .orElseGet(() -> newCall(launch.map(KernelLaunch::time).orElse(kernel.start())));
  }

  private Optional<CallEvents> callAround(KernelLaunch launch) {
    return Optional.ofNullable(byThread.get(launch.thread()))
        .map(thread -> thread.floorEntry(launch.time()))
        .map(Map.Entry::getValue)
        .filter(call -> call.covers(launch.time()));
  }

  private TracedCall call(CallEvents call) {
    CallFields fields = call.fields();
    ProcessGroup group = groups.of(fields);
    CallShape shape = shapes.computeIfAbsent(fields, _ -> CallEvents.shape(fields, group.size()));
    List<CallEvent> timed = call.timed();
    double start = timed.stream().mapToDouble(CallEvent::start).min().orElse(call.issued);
    double micros =
        timed.stream()
            .mapToDouble(it -> (it.start() - start) + it.micros())
            .max()
            .orElse(Double.NaN);
    Map.Entry<Double, ProfilerStep> step = steps.floorEntry(call.issued);
    return new TracedCall(
        header.rank(),
        shape,
        group,
        // A rank numbers its sends and receives over all its peers.
        shape.is(Op.PT2PT) ? CallShape.UNKNOWN : call.sequence(),
        step == null || call.issued > step.getValue().end()
            ? TracedCall.NO_STEP
            : step.getValue().number(),
        start,
        micros);
  }

  // Beside a GPU, the CPU's ops only enqueue.
  private Optional<Intervals> workDuring(List<TracedCall> traced) {
    Intervals work = events.gpuWork.build();
    if (work.isEmpty() && events.kernels.isEmpty()) {
      work = events.cpuWork.build();
    }
    IntervalsBuilder busy = Intervals.builder();
    traced.stream().filter(TracedCall::isTimed).forEach(call -> busy.add(call.start(), call.end()));
    return work.isEmpty() ? Optional.empty() : Optional.of(busy.build().intersect(work));
  }
}
