package ringside.rank.backend.copy;

import java.util.List;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.rank.backend.Backend;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Call;
import ringside.rank.backend.GraphReplay;
import ringside.rank.backend.Operation;
import ringside.rank.device.GpuDevice;

/** Runs the copy ops. Their direction lies in the addresses. */
public record CopyBackend(GpuDevice device) implements Backend {
  private record Copy(GpuDevice device, BufferLayout layout, long bytes) implements Call {
    @Override
    public void run(int slot) {
      device.queueCopy(layout.receive(slot), layout.send(slot), bytes);
    }
  }

  @Override
  public Prepared prepare(Operation copy, Settings settings) {
    BufferLayout layout = copy.layout();
    return GraphReplay.ifAsked(
        settings,
        device,
        new Prepared(
            new Copy(device, layout, layout.blockBytes()),
            new Copy(device, layout, 1),
            device.streamClock(settings.get(Words.TIMING), GpuDevice.Watch.NONE),
            layout,
            List.of()));
  }
}
