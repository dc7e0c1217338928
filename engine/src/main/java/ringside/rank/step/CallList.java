package ringside.rank.step;

import java.util.List;
import ringside.rank.backend.Call;

/** Calls that count as one, in their order. */
public final class CallList implements Call {
  private final Call[] calls;

  public CallList(List<Call> calls) {
    this.calls = calls.toArray(Call[]::new);
  }

  @Override
  public void run(int slot) {
    for (Call call : calls) {
      call.run(slot);
    }
  }
}
