package ringside.reports.importers.trace;

import static ringside.reports.importers.trace.CallShape.UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.plan.Bytes;
import ringside.plan.DType;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.reports.importers.trace.TraceEvents.CallEvent;
import ringside.reports.importers.trace.TraceEvents.EventKind;

/** The events of one call, and what they say together. Each layout has other ones. */
final class CallEvents {
  private static final Pattern KERNEL_OP = Pattern.compile("Kernel_([A-Za-z]+)");

  private final List<CallEvent> events = new ArrayList<>(3);

  /** When the host issued it, as nearly as the trace tells. */
  final double issued;

  CallEvents(double issued) {
    this.issued = issued;
  }

  void add(CallEvent event) {
    events.add(event);
  }

  private Optional<CallEvent> first(EventKind kind) {
    return events.stream().filter(event -> event.kind() == kind).findFirst();
  }

  /** Whether one of its events on the host is still open. */
  boolean covers(double time) {
    return events.stream()
        .anyMatch(event -> event.kind() != EventKind.COLLECTIVE_KERNEL && time <= event.end());
  }

  /** A call's events nest, and it has one of each kind, but a barrier holds an all-reduce. */
  boolean takes(CallEvent event) {
    return covers(event.start())
        && event.kind() != EventKind.BASE_OP
        && first(event.kind())
            .filter(own -> own.kind() != EventKind.RECORD || !own.fields().name().equals("barrier"))
            .isEmpty();
  }

  /** Under Gloo another thread makes the call, and only its annotation counts. */
  boolean isCall() {
    return events.stream().anyMatch(event -> event.kind() != EventKind.BASE_OP);
  }

  /** Its kernels, or Gloo's annotation. None where the trace holds only the enqueue. */
  List<CallEvent> timed() {
    return events.stream()
        .filter(event ->
            event.kind() == EventKind.COLLECTIVE_KERNEL || event.name().startsWith("gloo:"))
        .toList();
  }

  private Optional<CallEvent> recorded() {
    return first(EventKind.RECORD)
        .or(() -> first(EventKind.COLLECTIVE_KERNEL).filter(it -> !it.fields().name().isEmpty()));
  }

  long sequence() {
    return recorded().map(CallEvent::sequence).orElse((long) UNKNOWN);
  }

  /** The best that any of its events has. */
  CallFields fields() {
    return recorded()
        .map(CallEvent::fields)
        .or(() -> first(EventKind.ANNOTATION).map(this::annotated))
        .orElseGet(this::named);
  }

  private CallFields annotated(CallEvent annotation) {
    CallFields own = annotation.fields();
    // NCCL's scatter lists a rank's output as its input, where Gloo's lists the root's inputs.
    if (own.name().equals("scatter") && !annotation.name().startsWith("gloo:")) {
      return CallFields.ofSizes(own.name(), own.dtype(), UNKNOWN, own.in());
    }
    return first(EventKind.BASE_OP)
        .map(CallEvent::fields)
        .filter(base -> base.in() != UNKNOWN && base.out() != UNKNOWN)
        .map(base -> CallFields.ofSizes(own.name(), base.dtype(), base.in(), base.out()))
        .orElse(own);
  }

  // SendRecv and Generic kernels serve many ops, so those keep their own names.
  private CallFields named() {
    String kernel = first(EventKind.COLLECTIVE_KERNEL).orElseThrow().name();
    Matcher op = KERNEL_OP.matcher(kernel);
    boolean tells = op.find() && TorchNames.op(op.group(1)).isPresent();
    return CallFields.ofSizes(
        tells ? op.group(1) : kernel.split("[(<]", 2)[0], "", UNKNOWN, UNKNOWN);
  }

  static CallShape shape(CallFields fields, int groupSize) {
    Optional<Op> op = TorchNames.op(fields.name());
    Optional<DType> dtype = TorchNames.dtype(fields.dtype());
    String name = op.map(Names::of).orElse(fields.name());
    if (op.equals(Optional.of(Op.BARRIER))) {
      return new CallShape(name, op, "", Optional.empty(), 0, groupSize);
    }
    double elements = Math.max(fields.in(), fields.out());
    boolean isShare =
        (fields.out() == UNKNOWN
                && op.filter(it -> it == Op.ALL_GATHER || it == Op.GATHER).isPresent())
            || (fields.in() == UNKNOWN && op.equals(Optional.of(Op.SCATTER)));
    if (isShare && elements > 0) {
      elements *= groupSize;
    }
    double bytes = dtype.isEmpty() ? UNKNOWN : elements * dtype.get().bytes();
    CallShape shape =
        new CallShape(
            name,
            op,
            dtype.map(Names::of).orElse(fields.dtype()),
            dtype,
            bytes < 0 || bytes > Bytes.LARGEST ? UNKNOWN : (long) bytes,
            groupSize);
    boolean differ = Math.min(fields.in(), fields.out()) != UNKNOWN && fields.in() != fields.out();
    return fields.isUneven() || differ ? shape.uneven() : shape;
  }
}
