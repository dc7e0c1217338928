package ringside.rank.backend.nccl;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import ringside.machine.ffi.Prototype;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;
import ringside.rank.backend.nccl.NcclCall.FunctionCall;

/** Spells an op in NCCL's functions: the same ones, in the same order, as nccl-tests. */
record NcclOps(Nccl nccl, Operation operation, Elements elements, long communicator, long stream) {
  List<FunctionCall> calls() {
    Op op = operation.op();
    Op.Member member = operation.member();
    if (operation.inPlace() && (op == Op.ALL_TO_ALL || op == Op.SENDRECV)) {
      throw new Unsupported(nccl + " has no " + Names.of(op) + " in place");
    }
    return switch (op) {
      case ALL_REDUCE, BARRIER -> collective(Nccl.ALL_REDUCE, elements.reduction());
      case REDUCE_SCATTER -> collective(Nccl.REDUCE_SCATTER, elements.reduction());
      case REDUCE -> collective(Nccl.REDUCE, elements.reduction(), member.root());
      case ALL_GATHER -> collective(Nccl.ALL_GATHER);
      case BROADCAST -> collective(Nccl.BROADCAST, member.root());
      case ALL_TO_ALL ->
          nccl.has(nccl.allToAll())
              ? collective(nccl.allToAll())
              : group(everyone().flatMap(peer -> Stream.of(send(peer, peer), receive(peer, peer))));
      case ALL_TO_ALL_V -> group(everyone().flatMap(this::unevenExchange));
      case GATHER ->
          nccl.has(Nccl.GATHER)
              ? collective(Nccl.GATHER, member.root())
              : group(
                  Stream.concat(
                      Stream.of(send(0, member.root())),
                      atRoot().map(peer -> receive(peer, peer))));
      case SCATTER ->
          nccl.has(Nccl.SCATTER)
              ? collective(Nccl.SCATTER, member.root())
              : group(
                  Stream.concat(
                      atRoot().map(peer -> send(peer, peer)),
                      Stream.of(receive(0, member.root()))));
      case SENDRECV -> group(Stream.of(send(0, member.next()), receive(0, member.previous())));
      // Not grouped: the answer must wait for the ping.
      case PT2PT ->
          member.rank() == 0
              ? List.of(send(0, 1), receive(0, 1))
              : List.of(receive(0, 0), send(0, 0));
      case HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, STEP ->
          throw new Unsupported(nccl + " has no such op");
    };
  }

  private List<FunctionCall> collective(Prototype function, long... reductionAndRoot) {
    return List.of(
        new FunctionCall(
            function,
            slot ->
                arguments(
                    of(operation.layout().send(slot), operation.layout().receive(slot)),
                    operation.op() == Op.BARRIER
                        ? elements.bytes()
                        : operation.layout().blockBytes(),
                    reductionAndRoot)));
  }

  // Both ends know of an empty block, and leave it out.
  private Stream<FunctionCall> unevenExchange(int peer) {
    BufferLayout layout = operation.layout();
    return Stream.concat(
        layout.sendBytes(peer) > 0 ? Stream.of(send(peer, peer)) : Stream.empty(),
        layout.receiveBytes(peer) > 0 ? Stream.of(receive(peer, peer)) : Stream.empty());
  }

  private FunctionCall send(int index, int peer) {
    BufferLayout layout = operation.layout();
    return new FunctionCall(
        Nccl.SEND,
        slot -> arguments(of(layout.sendBlock(slot, index)), layout.sendBytes(index), peer));
  }

  private FunctionCall receive(int index, int peer) {
    BufferLayout layout = operation.layout();
    return new FunctionCall(
        Nccl.RECEIVE,
        slot -> arguments(of(layout.receiveBlock(slot, index)), layout.receiveBytes(index), peer));
  }

  private static List<FunctionCall> group(Stream<FunctionCall> members) {
    List<FunctionCall> calls = new ArrayList<>(members.toList());
    calls.addFirst(new FunctionCall(Nccl.GROUP_START, _ -> of()));
    calls.add(new FunctionCall(Nccl.GROUP_END, _ -> of()));
    return calls;
  }

  private long[] arguments(long[] buffers, long bytes, long... ints) {
    return Stream.of(
            buffers, of(bytes / elements.bytes(), elements.type()), ints, of(communicator, stream))
        .flatMapToLong(LongStream::of)
        .toArray();
  }

  private Stream<Integer> everyone() {
    return IntStream.range(0, operation.member().size()).boxed();
  }

  private Stream<Integer> atRoot() {
    return operation.member().isRoot() ? everyone() : Stream.empty();
  }

  private static long[] of(long... values) {
    return values;
  }
}
