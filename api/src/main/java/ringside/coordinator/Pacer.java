package ringside.coordinator;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import ringside.plan.Durations;
import ringside.run.BurnInCoverage;
import ringside.run.Measurement;
import ringside.run.Slice;
import ringside.runner.schedule.PlannedLaunch;
import ringside.wire.Message;

/** Keeps a launch going round for its share of its experiment's {@code duration}. */
final class Pacer {
  private static final Duration BETWEEN_NOTES = Duration.ofMinutes(1);

  private final Consumer<Slice> store;
  private final Consumer<String> console;

  /** Milliseconds since 1970, which a step of the system clock does not affect. */
  private final LongSupplier clockMillis;

  /** By experiment, so that one which begins again without a host runs only for the remainder. */
  private final Map<String, List<Slice>> storedSlices = new HashMap<>();

  private @Nullable Turn turn;

  /** One launch's share. */
  private static final class Turn {
    final PlannedLaunch launch;
    final Duration share;

    /** When the first pass ended. Start-up and that pass do not count towards the duration. */
    long startMillis;

    long lastPassEndMillis;
    long lastPassMillis;
    boolean isExtended;
    long notes;
    @Nullable SliceRecorder recorder;

    Turn(PlannedLaunch launch, Duration share) {
      this.launch = launch;
      this.share = share;
    }

    /** Grants one more pass after a slow one: a rank reports a pause only with its next point. */
    boolean extendAfterStall(long nowMillis) {
      if (isExtended
          || recorder == null
          || nowMillis - lastPassEndMillis - lastPassMillis < SliceRecorder.STALL_SECONDS * 1000) {
        return false;
      }
      isExtended = true;
      return true;
    }
  }

  Pacer(Consumer<Slice> store, Consumer<String> console) {
    this.store = store;
    this.console = console;
    long originMillis = System.currentTimeMillis();
    long originNanos = System.nanoTime();
    clockMillis = () -> originMillis + (System.nanoTime() - originNanos) / 1_000_000;
  }

  /** The launch is the first of so many that its experiment has left. */
  void begin(PlannedLaunch launch, Duration duration, long launchesLeft) {
    Duration left =
        duration.minus(
            BurnInCoverage.sumCoveredTime(
                storedSlices.getOrDefault(launch.job().experiment(), List.of())));
    turn = new Turn(launch, left.dividedBy(launchesLeft));
  }

  void end() {
    turn = null;
  }

  /** {@code mayGoOn} is false where something calls for an early end. */
  boolean wantsAnotherPass(boolean mayGoOn) {
    Turn now = turn;
    if (now == null) {
      return false;
    }
    long nowMillis = clockMillis.getAsLong();
    if (now.recorder == null) {
      now.startMillis = nowMillis;
    }
    Duration elapsed = Duration.ofMillis(nowMillis - now.startMillis);
    boolean again =
        mayGoOn && (elapsed.compareTo(now.share) < 0 || now.extendAfterStall(nowMillis));
    if (now.recorder != null) {
      now.recorder.passEnded(!again, nowMillis);
      now.lastPassMillis = nowMillis - now.lastPassEndMillis;
    } else {
      now.recorder =
          new SliceRecorder(
              now.launch.job().launch(),
              now.launch.job().experiment(),
              now.launch.layout().hostOfRank(),
              now.share,
              nowMillis,
              this::storeSlice);
    }
    now.lastPassEndMillis = nowMillis;
    if (again && !now.isExtended && elapsed.dividedBy(BETWEEN_NOTES) >= now.notes) {
      now.notes = elapsed.dividedBy(BETWEEN_NOTES) + 1;
      console.accept(
          "Burn-in: the points go round for another "
              + Durations.text(
                  now.share.minus(elapsed).plusMillis(999).truncatedTo(ChronoUnit.SECONDS))
              + ".");
    }
    return again;
  }

  private void storeSlice(Slice slice) {
    store.accept(slice);
    storedSlices.computeIfAbsent(slice.experiment(), _ -> new ArrayList<>()).add(slice);
  }

  void repeated(List<Measurement> groups, List<Message.Vitals> vitals) {
    if (turn != null && turn.recorder != null) {
      turn.recorder.add(groups, vitals, clockMillis.getAsLong());
    }
  }
}
