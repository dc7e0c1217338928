package ringside.rank.step;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import ringside.rank.backend.Call;
import ringside.rank.backend.CallPair;
import ringside.rank.backend.Pending;

/**
 * An overlap that the host drives. It polls every lane and blocks on none, and each lane has its
 * own communicators, so no order of completion can deadlock it.
 */
public final class PolledLanes implements Call {
  private final Call[][] lanes;
  private final int[] next;

  public PolledLanes(List<List<Call>> lanes) {
    this.lanes =
        lanes.stream()
            .map(lane -> lane.stream().flatMap(PolledLanes::pieces).toArray(Call[]::new))
            .toArray(Call[][]::new);
    next = new int[lanes.size()];
  }

  private static Stream<Call> pieces(Call call) {
    return call instanceof CallPair(Call first, Call second)
        ? Stream.concat(pieces(first), pieces(second))
        : Stream.of(call);
  }

  @Override
  public void run(int slot) {
    Arrays.fill(next, 0);
    for (boolean open = true; open; ) {
      open = false;
      int computing = -1;
      // Every transfer that can start does so before work takes the thread.
      for (int lane = 0; lane < lanes.length; lane++) {
        advance(lane, slot);
        if (next[lane] < lanes[lane].length) {
          open = true;
          boolean works = lanes[lane][next[lane]] instanceof HostComputation.Arithmetic;
          computing = computing < 0 && works ? lane : computing;
        }
      }
      if (computing >= 0) {
        lanes[computing][next[computing]++].run(slot);
      }
    }
  }

  private void advance(int lane, int slot) {
    for (; next[lane] < lanes[lane].length; next[lane]++) {
      Call call = lanes[lane][next[lane]];
      if (call instanceof Pending pending) {
        if (!pending.isDone()) {
          return;
        }
      } else if (call instanceof HostComputation.Arithmetic) {
        return;
      } else {
        call.run(slot);
      }
    }
  }
}
