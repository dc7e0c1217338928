package ringside.rank.backend;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.device.Clock;
import ringside.rank.device.GpuDevice;

/** A call on a GPU's stream, captured in graphs, so that a whole batch costs one launch. */
public final class GraphReplay implements Call {
  private final GpuDevice device;
  private final Prepared plain;
  private final Replay rehearsal;
  private final Map<List<Integer>, Replay> bySlots = new HashMap<>();

  private record Replay(GpuDevice device, long graph) implements Call {
    @Override
    public void run(int slot) {
      device.launch(graph);
    }
  }

  private GraphReplay(GpuDevice device, Prepared plain) {
    this.device = device;
    this.plain = plain;
    rehearsal = new Replay(device, device.capture(device::queueTrifle));
  }

  /** For a call that only queues work on the GPU's stream. */
  public static Prepared ifAsked(Settings series, GpuDevice device, Prepared plain) {
    if (!series.get(Words.GRAPHS)) {
      return plain;
    }
    GraphReplay graphs = new GraphReplay(device, plain);
    return new Prepared(graphs, graphs.rehearsal, plain.clock(), plain.result(), plain.notes());
  }

  /** A call that runs the op once for each of these slots. Every member must ask together. */
  public Call batch(int[] slots) {
    boolean isNew = !bySlots.containsKey(key(slots));
    Replay launch = captured(slots);
    if (isNew) {
      // A graph's first launch also uploads it.
      Clock clock = plain.clock();
      long mark = clock.start();
      launch.run(0);
      clock.nanosSince(mark);
    }
    return launch;
  }

  /** For the data check. It may have to capture first, so it is not for timing. */
  @Override
  public void run(int slot) {
    captured(new int[] {slot}).run(0);
  }

  // NCCL waits for ever to end a communicator that a graph still uses.
  @Override
  public void release() {
    device.destroyGraph(rehearsal.graph);
    bySlots.values().forEach(launch -> device.destroyGraph(launch.graph));
  }

  private Replay captured(int[] slots) {
    return bySlots.computeIfAbsent(
        key(slots),
        each -> new Replay(device, device.capture(() -> each.forEach(plain.call()::run))));
  }

  private static List<Integer> key(int[] slots) {
    return Arrays.stream(slots).boxed().toList();
  }
}
