package ringside.runner.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import ringside.fault.CannotRun;
import ringside.fault.CommandName;
import ringside.fault.Warning;
import ringside.machine.survey.ThisHost;
import ringside.plan.Bytes;
import ringside.plan.Durations;
import ringside.run.Check;
import ringside.run.GpuInfo;
import ringside.run.LaunchInfo;
import ringside.run.LinkRound;
import ringside.run.Measurement;
import ringside.run.Point;
import ringside.run.RankInfo;
import ringside.run.Sickness;
import ringside.runner.launch.Ranks.RankEvent;
import ringside.runner.schedule.PlannedLaunch;
import ringside.wire.Frames;
import ringside.wire.Job;
import ringside.wire.JobPieces;
import ringside.wire.Message;
import ringside.wire.Serial;

/** Runs one job on fresh ranks, and watches it. However it ends, no process is left. */
public final class Launch {
  /** Added to the timeout until the first point is done: starting JVMs and MPI is not a hang. */
  private static final Duration START_UP = Duration.ofSeconds(20);

  private static final Duration LAST_WORDS = Duration.ofSeconds(2);
  private static final int LAST_SIGNAL = 64;

  /** Hears of a launch's progress. The ranks wait until a method returns. */
  public interface Listener {
    default void started(LaunchInfo launch) {}

    default void warn(Warning warning) {}

    /** A point is done; there is a measurement for each group. */
    default void measured(List<Measurement> groups) {}

    /** A round of links is done. Only a job with links has any. */
    default void linked(LinkRound round) {}

    /** Every point has had its turn. Returns whether the series go round again. */
    default boolean wantsAnotherPass() {
      return false;
    }

    /** A point of such a later pass is done. {@code vitals} are by rank. */
    default void repeated(List<Measurement> groups, List<Message.Vitals> vitals) {}

    /** A line that the launcher or a library printed. */
    default void printed(String line) {}
  }

  private final Job job;
  private final List<Point> points;
  private final Iterator<String> pieces;
  private final PlannedLaunch planned;
  private final Ranks launcher;
  private final Optional<Reachability> reach;
  private final Listener listener;
  private final LauncherOutput output;
  private final BlockingQueue<RankEvent> events = new LinkedBlockingQueue<>();
  private final Frames frames = new Frames();
  private List<RankInfo> ranks = List.of();
  private List<String> culprits = List.of();
  private Sickness.Symptom symptom = Sickness.Symptom.UNREACHABLE;
  private @Nullable Mishap mishap;
  private int done;
  private boolean isRepeating;
  private boolean noticesHelp;

  Launch(
      Job job,
      PlannedLaunch planned,
      Ranks launcher,
      Optional<Reachability> reach,
      Listener listener) {
    this.job = job;
    this.points = job.points();
    this.pieces = JobPieces.split(Serial.bytes(job)).iterator();
    this.planned = planned;
    this.launcher = launcher;
    this.reach = reach;
    this.listener = listener;
    this.output = new LauncherOutput(listener::printed);
  }

  /**
   * Returns when every point is measured.
   *
   * @throws CannotRun naming the cause, the rank and the point
   * @throws CancellationException at an interrupt
   */
  public void run() {
    try {
      runRanks();
    } catch (CannotRun fault) {
      Optional<CannotRun> lost = lostHost();
      if (lost.isEmpty() && noticesHelp) {
        output.release();
      }
      CannotRun told = lost.orElse(fault);
      // Its first sentence says what happened, and the rest what to do.
      String seen = String.valueOf(told.getMessage()).replaceFirst("(?s)\\.( [A-Z].*)?$", "");
      Optional<Point> point =
          ranks.isEmpty() ? Optional.empty() : points.stream().skip(done).findFirst();
      mishap = new Mishap(point, new Sickness(symptom, seen), culprits);
      throw told;
    }
  }

  /** Why it failed; or else the first wrong data, if it gave any. */
  public Optional<Mishap> mishap() {
    return Optional.ofNullable(mishap);
  }

  private void noteWrong(Point point, String where, String note) {
    if (mishap == null) {
      Sickness sickness = new Sickness(Sickness.Symptom.WRONG_DATA, where + ": " + note);
      mishap = new Mishap(Optional.of(point), sickness, List.of());
    }
  }

  private void noteWrong(List<Measurement> groups) {
    groups.stream()
        .filter(group -> group.check() == Check.WRONG)
        .forEach(group -> noteWrong(group.point(), group.point().text(), group.notes().getFirst()));
  }

  // A lost host shows first as whatever it breaks: a rank's error, the launcher's end, or a hang.
  private Optional<CannotRun> lostHost() {
    LauncherOutput last = new LauncherOutput(_ -> {});
    for (RankEvent event : events) {
      if (event instanceof RankEvent.Output(String line)) {
        last.accept(line);
      }
    }
    Map<String, String> faults =
        output
            .lostHost()
            .or(last::lostHost)
            .map(host -> Map.of(host, ""))
            .or(() -> reach.map(all -> all.unreachable(planned.layout().hosts())))
            .orElse(Map.of());
    if (faults.isEmpty()) {
      return Optional.empty();
    }
    symptom = Sickness.Symptom.UNREACHABLE;
    if (ranks.isEmpty()) {
      // The fault may lie in this launch's own arguments, so the hosts are not given up.
      output.release();
      return Optional.of(
          new CannotRun(
              "cannot start ranks on %s (%s). Check those hosts, and launcherArgs."
                  .formatted(
                      String.join(", ", faults.keySet()), faults.values().iterator().next())));
    }
    culprits = addresses(faults.keySet());
    return Optional.of(
        new CannotRun(
            "lost host %s %s. Check that it is up and on the network, then finish the run with --resume."
                .formatted(String.join(", ", faults.keySet()), where())));
  }

  private List<String> addresses(Collection<String> names) {
    return planned.layout().nodes().stream()
        .filter(node ->
            names.contains(node.survey().name()) || names.stream().anyMatch(node.host()::isNamed))
        .map(node -> node.host().address())
        .toList();
  }

  private void runRanks() {
    launcher.start(events::add);
    try {
      launcher.send(pieces.next());
      watch();
    } catch (InterruptedException e) {
      throw cancelled();
    } finally {
      launcher.stop();
    }
  }

  private CancellationException cancelled() {
    return new CancellationException("interrupted " + where() + ".");
  }

  private void watch() throws InterruptedException {
    long lastProgress = System.nanoTime();
    while (true) {
      Duration patience = done == 0 && !isRepeating ? job.timeout().plus(START_UP) : job.timeout();
      RankEvent event =
          events.poll(lastProgress + patience.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
      switch (event) {
        case null -> throw hang();
        case RankEvent.Lost _ ->
            throw new CannotRun("the ranks ended " + where() + ". See the launcher's lines.");
        case RankEvent.Ended(int exitCode) -> {
          requireFinished(exitCode);
          return;
        }
        case RankEvent.Output(String line) when Frames.isFrame(line) -> {
          frames.accept(line).ifPresent(this::receive);
          lastProgress = System.nanoTime();
        }
        case RankEvent.Output(String line) -> output.accept(line);
      }
    }
  }

  private void receive(Message message) {
    switch (message) {
      case Message.PieceRead _ -> launcher.send(pieces.next());
      case Message.Started started -> {
        ranks = started.ranks();
        requirePlannedHosts();
        warnOfOtherGpus();
        listener.started(
            new LaunchInfo(
                job.launch(),
                job.experiment(),
                job.settings(),
                launcher.command(),
                started.libraries(),
                started.hosts(),
                ranks,
                started.variables()));
      }
      case Message.Measured(List<Measurement> groups) -> {
        listener.measured(groups);
        noteWrong(groups);
        done++;
      }
      case Message.Repeated(List<Measurement> groups, List<Message.Vitals> vitals) -> {
        listener.repeated(groups, vitals);
        noteWrong(groups);
        done++;
      }
      case Message.PassEnded _ -> {
        boolean again = listener.wantsAnotherPass();
        isRepeating |= again;
        done = again ? job.linkRounds() : done;
        launcher.send(again ? Message.PassEnded.AGAIN : "next");
      }
      case Message.Warned(Warning warning) -> listener.warn(warning);
      case Message.Linked(LinkRound round) -> {
        listener.linked(round);
        round.faults().stream()
            .filter(fault -> fault.check() == Check.WRONG)
            .forEach(fault ->
                noteWrong(
                    points.get(done), "a link at " + Bytes.text(fault.sizeBytes()), fault.note()));
        done++;
      }
      case Message.Alive _, Message.Surveyed _ -> {}
      case Message.Failed(int rank, String host, String reason) -> {
        hearOut();
        throw new CannotRun("rank " + rank + " on " + host + " failed " + where() + ": " + reason);
      }
    }
    if (message.awaitsAnswer()) {
      launcher.send("next");
    }
  }

  // A rank may feel a lost host before the launcher says so, which it will not once it is stopped.
  private void hearOut() {
    long deadline = System.nanoTime() + LAST_WORDS.toNanos();
    try {
      while (planned.layout().nodes().size() > 1
          && output.lostHost().isEmpty()
          && events.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
              instanceof RankEvent.Output(String line)) {
        if (!Frames.isFrame(line)) {
          output.accept(line);
        }
      }
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  // Groups and CPUs were chosen for the planned hosts.
  private void requirePlannedHosts() {
    List<String> hostOfRank = planned.layout().hostOfRank();
    for (RankInfo rank : ranks) {
      if (!rank.host().equals(hostOfRank.get(rank.rank()))) {
        throw new CannotRun(
            "rank %s started on %s, not on %s. Remove launcherArgs and variables that map or number ranks."
                .formatted(rank.rank(), rank.host(), hostOfRank.get(rank.rank())));
      }
    }
  }

  private void warnOfOtherGpus() {
    for (RankInfo rank : ranks) {
      GpuInfo gpu = rank.device();
      if (gpu != null && !gpu.pci().equals(planned.pciAddresses().get(rank.rank()))) {
        listener.warn(
            new Warning(
                "Rank %s uses the GPU at %s, but was placed for the one at %s. Its CPUs, and its links' GPUs and classes, may be wrong."
                    .formatted(rank.rank(), gpu.pci(), planned.pciAddresses().get(rank.rank())),
                "Choose GPUs with gpus or env, not through the launcher."));
        return;
      }
    }
  }

  private void requireFinished(int exitCode) {
    if (exitCode == 0 && done == points.size()) {
      output.release();
      return;
    }
    String cause = output.deadRank().orElse(null);
    if (cause != null && cause.contains("signal")) {
      throw new CannotRun(
          "%s %s. Look in that host's kernel log (dmesg) for a crash or a lack of memory."
              .formatted(cause, where()));
    }
    if (!ranks.isEmpty() && output.daemonEnded()) {
      throw new CannotRun(
          "Open MPI's daemon on another host ended %s, though every host answers now. Look in their kernel logs (dmesg) for a crash or a lack of memory."
              .formatted(where()));
    }
    noticesHelp = true;
    if (cause == null) {
      String name = launcher.command().getFirst().replaceFirst(".*/", "");
      cause =
          exitCode > 128 && exitCode <= 128 + LAST_SIGNAL
              ? name + " died of signal " + (exitCode - 128)
              : name + " ended with exit code " + exitCode;
    }
    throw new CannotRun(
        cause + " " + where() + ". See any lines above, and try: " + CommandName.TYPED + " doctor");
  }

  private CannotRun hang() {
    noticesHelp = true;
    symptom = Sickness.Symptom.HUNG;
    List<RankInfo> stopped = new ArrayList<>(ranks.stream().filter(Launch::isStopped).toList());
    if (stopped.isEmpty() && !ranks.isEmpty()) {
      reach.ifPresent(all -> stopped.addAll(all.stopped(planned.layout().hosts(), ranks)));
    }
    culprits = addresses(stopped.stream().map(RankInfo::host).toList());
    String suspect =
        stopped.stream()
            .map(rank -> "; rank " + rank.rank() + " on " + rank.host() + " is stopped")
            .findFirst()
            .orElse("");
    return new CannotRun(
        "no progress for %s %s%s. Check the ranks' hosts and network, or raise timeout."
            .formatted(Durations.text(job.timeout()), where(), suspect));
  }

  private static boolean isStopped(RankInfo rank) {
    try {
      return rank.host().equals(ThisHost.name())
          && Files.readString(Path.of("/proc/" + rank.pid() + "/status")).contains("\nState:\tT");
    } catch (IOException gone) {
      return false;
    }
  }

  private String where() {
    return ranks.isEmpty() ? "while starting" : job.busyWith(done);
  }
}
