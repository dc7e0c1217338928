package ringside.rank.backend.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static ringside.rank.backend.mpi.Exchange.TAG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import ringside.plan.Op;
import ringside.rank.backend.Call;
import ringside.rank.backend.CallPair;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Pending;
import ringside.rank.backend.Unsupported;

/** Calls {@code libmpi} as a C program does. */
final class DirectBinding implements Binding {
  /** Room for two requests. Each prepared call has its own, so that several can be under way. */
  private static long requests() {
    return Arena.global().allocate(JAVA_LONG, 2).address();
  }

  @Override
  public void initialize() {
    LibMpi.call("MPI_Init", 0, 0);
  }

  @Override
  public Optional<String> jar() {
    return Optional.empty();
  }

  @Override
  public Call bind(Exchange x) {
    Operation operation = x.operation();
    MpiTypes.Block block = MpiTypes.block(operation);
    long n = block.count();
    long type = block.type();
    long op =
        x.op().has(Op.Trait.REDUCES)
            ? MpiTypes.reduction(operation.dtype(), operation.reduction())
            : 0;
    long comm = x.communicator();
    IntToLongFunction send =
        slot -> x.inPlace() ? LibMpi.getConstant(MpiConstant.IN_PLACE) : x.send(slot);
    IntFunction<long[]> reducing = s -> of(send.applyAsLong(s), x.receive(s), n, type, op, comm);
    IntFunction<long[]> moving = s -> of(send.applyAsLong(s), n, type, x.receive(s), n, type, comm);
    return switch (x.op()) {
      case ALL_REDUCE -> issue(x, "Allreduce", reducing);
      case REDUCE_SCATTER -> issue(x, "Reduce_scatter_block", reducing);
      case ALL_GATHER -> issue(x, "Allgather", moving);
      case ALL_TO_ALL -> issue(x, "Alltoall", moving);
      case ALL_TO_ALL_V -> {
        long[] at =
            x.unevenBlocks().stream()
                .mapToLong(ints -> Arena.global().allocateFrom(JAVA_INT, ints).address())
                .toArray();
        yield issue(
            x,
            "Alltoallv",
            s -> of(x.send(s), at[0], at[1], type, x.receive(s), at[2], at[3], type, comm));
      }
      case BROADCAST -> issue(x, "Bcast", s -> of(x.receive(s), n, type, x.root(), comm));
      case REDUCE ->
          issue(
              x, "Reduce", s -> of(send.applyAsLong(s), x.receive(s), n, type, op, x.root(), comm));
      case GATHER ->
          issue(
              x,
              "Gather",
              s -> of(send.applyAsLong(s), n, type, x.receive(s), n, type, x.root(), comm));
      case SCATTER ->
          issue(
              x,
              "Scatter",
              s ->
                  of(
                      x.send(s),
                      n,
                      type,
                      x.inPlace() ? LibMpi.getConstant(MpiConstant.IN_PLACE) : x.receive(s),
                      n,
                      type,
                      x.root(),
                      comm));
      case BARRIER -> issue(x, "Barrier", _ -> of(comm));
      case PT2PT -> roundTrip(x, n, type);
      case SENDRECV -> ringStep(x, n, type);
      case HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, STEP ->
          throw new Unsupported("MPI has no such op");
    };
  }

  private static Call roundTrip(Exchange x, long n, long type) {
    Call send = issue(x, "Send", outgoing(x, n, type));
    IntFunction<long[]> incoming = incoming(x, n, type);
    Call receive =
        x.operation().nonBlocking()
            ? issue(x, "Recv", incoming)
            : call(x, "Recv", followedBy(incoming, LibMpi.getConstant(MpiConstant.STATUS_IGNORE)));
    return x.startsRoundTrip() ? new CallPair(send, receive) : new CallPair(receive, send);
  }

  private static Call ringStep(Exchange x, long n, long type) {
    long comm = x.communicator();
    if (x.operation().nonBlocking()) {
      long requests = requests();
      Call receive = call(x, "Irecv", followedBy(incoming(x, n, type), requests));
      Call send = call(x, "Isend", followedBy(outgoing(x, n, type), requests + Long.BYTES));
      return new CallPair(new CallPair(receive, send), pending(x, "all", 2, requests));
    }
    int to = x.destination();
    int from = x.source();
    return x.inPlace()
        ? call(
            x,
            "Sendrecv_replace",
            s ->
                of(
                    x.receive(s),
                    n,
                    type,
                    to,
                    TAG,
                    from,
                    TAG,
                    comm,
                    LibMpi.getConstant(MpiConstant.STATUS_IGNORE)))
        : call(
            x,
            "Sendrecv",
            s ->
                of(
                    x.send(s),
                    n,
                    type,
                    to,
                    TAG,
                    x.receive(s),
                    n,
                    type,
                    from,
                    TAG,
                    comm,
                    LibMpi.getConstant(MpiConstant.STATUS_IGNORE)));
  }

  private static IntFunction<long[]> outgoing(Exchange x, long n, long type) {
    return s -> of(x.send(s), n, type, x.destination(), TAG, x.communicator());
  }

  private static IntFunction<long[]> incoming(Exchange x, long n, long type) {
    return s -> of(x.receive(s), n, type, x.source(), TAG, x.communicator());
  }

  /** The blocking form, or the non-blocking one, which adds an I and a request, and its wait. */
  private static Call issue(Exchange x, String name, IntFunction<long[]> arguments) {
    if (!x.operation().nonBlocking()) {
      return call(x, name, arguments);
    }
    long requests = requests();
    return new CallPair(
        call(x, "I" + name.toLowerCase(Locale.ROOT), followedBy(arguments, requests)),
        pending(x, "", requests));
  }

  private static Pending pending(Exchange x, String suffix, long... requests) {
    MemorySegment done = Arena.global().allocate(JAVA_INT);
    Call test =
        call(
            x,
            "Test" + suffix,
            followedBy(
                _ -> LibMpi.append(requests, done.address()),
                LibMpi.getConstant(MpiConstant.STATUS_IGNORE)));
    return new Pending(
        call(
            x,
            "Wait" + suffix,
            followedBy(_ -> requests, LibMpi.getConstant(MpiConstant.STATUS_IGNORE))),
        () -> {
          test.run(0);
          return done.get(JAVA_INT, 0) != 0;
        });
  }

  private static Call call(Exchange x, String name, IntFunction<long[]> arguments) {
    return LibMpi.bind("MPI_" + name, x.layout().slots(), arguments);
  }

  private static IntFunction<long[]> followedBy(IntFunction<long[]> arguments, long last) {
    return slot -> LibMpi.append(arguments.apply(slot), last);
  }

  private static long[] of(long... arguments) {
    return arguments;
  }
}
