package ringside.rank.backend;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ringside.plan.Op;
import ringside.plan.Traffic;
import ringside.plan.Workload.Transfer;

/**
 * Where a transfer's data lies in one rank's memory, as nccl-tests lays it out. All arithmetic on
 * addresses is here.
 *
 * @param send the address of slot 0's input; in place it shares a buffer with the output
 * @param blockBytes 0 where blocks differ in size
 * @param uneven where each block starts, if they do
 * @param stride bytes between the slots that pipelined calls rotate through
 */
public record BufferLayout(
    long send,
    long receive,
    long blockBytes,
    int sendBlocks,
    int receiveBlocks,
    long stride,
    int slots,
    Optional<Offsets> uneven) {
  /** For a rank that has no part in a call. */
  public static final BufferLayout NONE = new BufferLayout(0, 0, 0, 0, 0, 0, 1, Optional.empty());

  /** The offset of each block in its buffer, and then that of the buffer's end. */
  public record Offsets(List<Long> send, List<Long> receive) {}

  /**
   * Two buffers of one size, which all points share.
   *
   * @param alignment what a slot's start is a multiple of, unless the transfer is smaller
   */
  public record Buffers(long send, long receive, long bytes, int alignment) {
    public Buffers slice(long offset, long length) {
      return new Buffers(send + offset, receive + offset, length, alignment);
    }
  }

  public static BufferLayout of(Transfer transfer, Op.Member member, Buffers in, int mostSlots) {
    Op op = transfer.op();
    long size = transfer.sizeBytes();
    if (op.has(Op.Trait.UNEVEN)) {
      return ofUneven(transfer, member, in, mostSlots);
    }
    int blocks = op.blocks(member.size());
    int sendBlocks = op.sendBlocks(member.size());
    int receiveBlocks = op.receiveBlocks(member.size());
    long blockBytes = size / blocks;
    long stride =
        blockBytes < in.alignment ? size : Math.ceilDiv(size, in.alignment) * in.alignment;
    // In place, the smaller buffer is this rank's own block of the larger one.
    long ownBlock = in.send + member.rank() * blockBytes;
    return new BufferLayout(
        transfer.inPlace() && sendBlocks < blocks ? ownBlock : in.send,
        !transfer.inPlace() ? in.receive : receiveBlocks < blocks ? ownBlock : in.send,
        blockBytes,
        sendBlocks,
        receiveBlocks,
        stride,
        size == 0 ? 1 : Math.clamp(1 + (in.bytes - size) / stride, 1, mostSlots),
        Optional.empty());
  }

  private static BufferLayout ofUneven(
      Transfer transfer, Op.Member member, Buffers in, int mostSlots) {
    int ranks = member.size();
    long size = transfer.sizeBytes();
    Traffic traffic = transfer.traffic();
    List<Long> send = new ArrayList<>(List.of(0L));
    List<Long> receive = new ArrayList<>(List.of(0L));
    for (int peer = 0; peer < ranks; peer++) {
      send.add(send.getLast() + traffic.bytes(member.rank(), peer, ranks, size));
      receive.add(receive.getLast() + traffic.bytes(peer, member.rank(), ranks, size));
    }
    // All ranks must rotate through as many slots, so the busiest one sets the stride.
    long stride = traffic.matrix().isPresent() ? size : traffic.bytes(0, 0, ranks, size) * ranks;
    return new BufferLayout(
        in.send,
        in.receive,
        0,
        ranks,
        ranks,
        stride,
        Math.clamp(in.bytes / stride, 1, mostSlots),
        Optional.of(new Offsets(send, receive)));
  }

  public long send(int slot) {
    return send + slot * stride;
  }

  public long receive(int slot) {
    return receive + slot * stride;
  }

  public long sendBlock(int slot, int block) {
    return send(slot) + sendOffset(block);
  }

  public long receiveBlock(int slot, int block) {
    return receive(slot) + receiveOffset(block);
  }

  public long sendOffset(int block) {
    return uneven.isPresent() ? uneven.get().send.get(block) : block * blockBytes;
  }

  public long receiveOffset(int block) {
    return uneven.isPresent() ? uneven.get().receive.get(block) : block * blockBytes;
  }

  public long sendBytes(int block) {
    return sendOffset(block + 1) - sendOffset(block);
  }

  public long receiveBytes(int block) {
    return receiveOffset(block + 1) - receiveOffset(block);
  }

  public long sendBytes() {
    return sendOffset(sendBlocks);
  }

  public long receiveBytes() {
    return receiveOffset(receiveBlocks);
  }

  /** The same shape in other memory. */
  public BufferLayout at(long input, long output) {
    return new BufferLayout(
        input, output, blockBytes, sendBlocks, receiveBlocks, stride, slots, uneven);
  }

  /** For a library that leaves the result over the input. */
  public BufferLayout withResultOverInput() {
    return at(send, send);
  }

  BufferLayout emptied() {
    return new BufferLayout(
        send, receive, 0, sendBlocks, receiveBlocks, stride, slots, Optional.empty());
  }
}
