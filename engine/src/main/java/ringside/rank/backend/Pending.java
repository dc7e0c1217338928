package ringside.rank.backend;

import java.util.function.BooleanSupplier;

/** A wait for work that an earlier call has started. {@link #run} blocks until it is done. */
public record Pending(Call await, BooleanSupplier test) implements Call {
  @Override
  public void run(int slot) {
    await.run(slot);
  }

  /** In place of {@link #run}, and without blocking. It allocates nothing. */
  public boolean isDone() {
    return test.getAsBoolean();
  }
}
