package ringside.rank.backend;

/** Two calls that count as one, such as a send and the receive of its answer. */
public record CallPair(Call first, Call second) implements Call {
  @Override
  public void run(int slot) {
    first.run(slot);
    second.run(slot);
  }
}
