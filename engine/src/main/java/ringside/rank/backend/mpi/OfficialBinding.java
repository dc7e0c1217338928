package ringside.rank.backend.mpi;

import static ringside.rank.backend.mpi.MpiJar.Argument.COUNT;
import static ringside.rank.backend.mpi.MpiJar.Argument.DESTINATION;
import static ringside.rank.backend.mpi.MpiJar.Argument.OP;
import static ringside.rank.backend.mpi.MpiJar.Argument.RECEIVE;
import static ringside.rank.backend.mpi.MpiJar.Argument.ROOT;
import static ringside.rank.backend.mpi.MpiJar.Argument.SEND;
import static ringside.rank.backend.mpi.MpiJar.Argument.SOURCE;
import static ringside.rank.backend.mpi.MpiJar.Argument.TAG;
import static ringside.rank.backend.mpi.MpiJar.Argument.TYPE;

import java.util.List;
import java.util.Optional;
import ringside.rank.backend.Call;
import ringside.rank.backend.CallPair;
import ringside.rank.backend.Unsupported;
import ringside.rank.backend.mpi.MpiJar.Argument;

/** Issues ops through the methods of {@code mpi.Comm} in Open MPI's Java bindings. */
final class OfficialBinding implements Binding {
  private static final List<Argument> OUTGOING = List.of(SEND, COUNT, TYPE, DESTINATION, TAG);
  private static final List<Argument> INCOMING = List.of(RECEIVE, COUNT, TYPE, SOURCE, TAG);
  private static final List<Argument> MOVING = List.of(SEND, COUNT, TYPE, RECEIVE, COUNT, TYPE);
  private static final List<Argument> MOVING_WITH_ROOT =
      List.of(SEND, COUNT, TYPE, RECEIVE, COUNT, TYPE, ROOT);

  @Override
  public void initialize() {
    MpiJar.initialize();
  }

  @Override
  public Optional<String> jar() {
    return Optional.of(MpiJar.path());
  }

  @Override
  public Call bind(Exchange x) {
    if (x.layout().sendBytes() > Integer.MAX_VALUE
        || x.layout().receiveBytes() > Integer.MAX_VALUE
        || (x.layout().uneven().isPresent() && x.layout().stride() > Integer.MAX_VALUE)) {
      throw new Unsupported(
          "the official bindings' buffers end below 2 GiB; use mpiBinding direct");
    }
    boolean inPlace = x.inPlace();
    List<Argument> reducing =
        inPlace ? List.of(RECEIVE, COUNT, TYPE, OP) : List.of(SEND, RECEIVE, COUNT, TYPE, OP);
    return switch (x.op()) {
      case ALL_REDUCE -> issue(x, "allReduce", reducing);
      case REDUCE_SCATTER -> issue(x, "reduceScatterBlock", reducing);
      case ALL_GATHER -> issue(x, "allGather", inPlace ? List.of(RECEIVE, COUNT, TYPE) : MOVING);
      case ALL_TO_ALL -> {
        if (inPlace) {
          throw new Unsupported(
              "the official bindings have no all_to_all in place; use mpiBinding direct");
        }
        yield issue(x, "allToAll", MOVING);
      }
      case ALL_TO_ALL_V ->
          issue(
              x,
              "allToAllv",
              List.of(
                  SEND,
                  Argument.SEND_COUNTS,
                  Argument.SEND_STARTS,
                  TYPE,
                  RECEIVE,
                  Argument.RECEIVE_COUNTS,
                  Argument.RECEIVE_STARTS,
                  TYPE));
      case BROADCAST -> issue(x, "bcast", List.of(RECEIVE, COUNT, TYPE, ROOT));
      case REDUCE ->
          issue(
              x,
              "reduce",
              inPlace
                  ? List.of(RECEIVE, COUNT, TYPE, OP, ROOT)
                  : List.of(SEND, RECEIVE, COUNT, TYPE, OP, ROOT));
      case GATHER ->
          issue(x, "gather", inPlace ? List.of(RECEIVE, COUNT, TYPE, ROOT) : MOVING_WITH_ROOT);
      case SCATTER ->
          issue(x, "scatter", inPlace ? List.of(SEND, COUNT, TYPE, ROOT) : MOVING_WITH_ROOT);
      case BARRIER -> issue(x, "barrier", List.of());
      case PT2PT -> {
        Call send = issue(x, "send", OUTGOING);
        Call receive = issue(x, "recv", INCOMING);
        yield x.startsRoundTrip() ? new CallPair(send, receive) : new CallPair(receive, send);
      }
      case SENDRECV -> ringStep(x);
      case HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, STEP ->
          throw new Unsupported("MPI has no such op");
    };
  }

  private static Call ringStep(Exchange x) {
    if (x.operation().nonBlocking()) {
      OfficialCall receive = new OfficialCall(x, "iRecv", INCOMING);
      OfficialCall send = new OfficialCall(x, "iSend", OUTGOING);
      return new CallPair(
          new CallPair(receive, send), new CallPair(receive.pending(), send.pending()));
    }
    return x.inPlace()
        ? issue(x, "sendRecvReplace", List.of(RECEIVE, COUNT, TYPE, DESTINATION, TAG, SOURCE, TAG))
        : issue(
            x,
            "sendRecv",
            List.of(SEND, COUNT, TYPE, DESTINATION, TAG, RECEIVE, COUNT, TYPE, SOURCE, TAG));
  }

  private static Call issue(Exchange x, String name, List<Argument> arguments) {
    if (!x.operation().nonBlocking()) {
      return new OfficialCall(x, name, arguments);
    }
    String immediate = "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
    OfficialCall start = new OfficialCall(x, immediate, arguments);
    return new CallPair(start, start.pending());
  }
}
