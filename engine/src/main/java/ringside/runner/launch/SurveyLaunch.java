package ringside.runner.launch;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.machine.survey.GpuViews;
import ringside.machine.survey.HostSurvey;
import ringside.plan.Durations;
import ringside.plan.Host;
import ringside.run.Sickness;
import ringside.runner.launch.Ranks.RankEvent;
import ringside.wire.Frames;
import ringside.wire.Message;
import ringside.wire.Serial;

/** One short launch that has every host describe itself, or names those that cannot run ranks. */
final class SurveyLaunch {
  private static final String SURVEY_MAIN = "ringside.rank.SurveyMain";
  private static final Pattern TOLD = Pattern.compile("@ringside-host (\\d{1,5}) (\\w+) ?(.*)");
  private static final int MOST_NAMED = 8;

  private final Route route;
  private final List<Host> hosts;
  private final Duration timeout;
  private final Reachability reach;
  private final BlockingQueue<RankEvent> events = new LinkedBlockingQueue<>();
  private final Frames frames = new Frames();
  private final List<String> printed = new ArrayList<>();
  private final SortedMap<Integer, HostSurvey> answers = new TreeMap<>();
  private final Map<String, List<String>> hostsByFault = new LinkedHashMap<>();
  private boolean reached;
  private boolean ended;

  SurveyLaunch(Route route, List<Host> hosts, Duration timeout) {
    this.route = route;
    this.hosts = hosts;
    this.timeout = timeout;
    this.reach = new Reachability(route, timeout);
  }

  /** In the order of the hosts. */
  List<HostSurvey> run(RankJvm jvm, List<Path> libraries, GpuViews.Wanted views) {
    List<String> command = command(jvm, libraries);
    command.add(Serial.line(views));
    Ranks surveyors =
        new LauncherProcess(
            route.forOneOnEach(hosts, new Program(route.inherited(hosts), command)));
    surveyors.start(events::add);
    try {
      await();
    } catch (InterruptedException e) {
      // The hosts that have not answered yet are not at fault.
      throw CannotRun.ofInterrupt(e);
    } finally {
      surveyors.stop();
    }
    if (answers.size() < hosts.size()) {
      throw fault();
    }
    return List.copyOf(answers.values());
  }

  private static List<String> command(RankJvm jvm, List<Path> libraries) {
    String jar = jvm.classPath().getFirst().toString();
    String checksum = Tools.output("sh", "-c", "cksum <\"$0\"", jar).strip();
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", Tools.script("survey.sh"), "ringside-survey"));
    command.addAll(List.of(jar, checksum, jvm.java().toString()));
    Stream.concat(jvm.classPath().stream(), libraries.stream())
        .forEach(file -> command.add(file.toString()));
    command.add("--");
    command.addAll(jvm.quickCommand());
    command.add(SURVEY_MAIN);
    return command;
  }

  // The launcher starts nothing until it has reached every host, and ssh may wait for minutes.
  private void await() throws InterruptedException {
    listen(reach.patience().dividedBy(2));
    if (!reached) {
      Map<String, String> unreachable = reach.unreachable(hosts);
      listen(Duration.ZERO);
      if (!reached && !unreachable.isEmpty()) {
        throw unreachable(unreachable);
      }
    }
    listen(timeout.plus(reach.patience()));
  }

  private void listen(Duration longest) throws InterruptedException {
    long deadline = System.nanoTime() + longest.toNanos();
    while (!ended) {
      switch (events.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        case null -> {
          return;
        }
        case RankEvent.Output(String line) -> hear(line);
        case RankEvent.Ended _, RankEvent.Lost _ -> ended = true;
      }
    }
  }

  private void hear(String line) {
    Matcher told = TOLD.matcher(line);
    if (told.find()) {
      reached = true;
      String fault =
          switch (told.group(2)) {
            case "lacks" -> "no " + told.group(3);
            case "differs" -> "another version of " + told.group(3);
            case "fails" -> told.group(3) + " cannot run Ringside";
            default -> "";
          };
      if (!fault.isEmpty()) {
        hostsByFault
            .computeIfAbsent(fault, _ -> new ArrayList<>())
            .add(hosts.get(Integer.parseInt(told.group(1))).address());
      }
    } else if (!Frames.isFrame(line)) {
      printed.add(line.stripTrailing());
    } else if (frames.accept(line).orElse(null)
        instanceof Message.Surveyed(int place, HostSurvey survey)) {
      answers.put(place, survey);
    }
  }

  private CannotRun unreachable(Map<String, String> faults) {
    Map<String, Sickness> sick = new LinkedHashMap<>();
    faults.forEach((host, said) ->
        sick.put(
            host,
            new Sickness(Sickness.Symptom.UNREACHABLE, "no process starts there (" + said + ")")));
    return new UnfitHosts(
        "cannot start a process on %s (%s). Check that %s, or leave such hosts out. If they are only slow, raise timeout."
            .formatted(
                few(List.copyOf(faults.keySet())),
                faults.values().iterator().next(),
                route.pool().isAllocated()
                    ? "Slurm's srun works there, and that Open MPI is at the same path"
                    : "ssh gets there without a password, and that Open MPI is at the same path"),
        sick);
  }

  private CannotRun fault() {
    List<String> lines = new ArrayList<>(printed);
    lines.removeIf(String::isBlank);
    Map<String, Sickness> sick = new LinkedHashMap<>();
    hostsByFault.forEach((fault, names) -> {
      lines.add("on " + few(names.stream().sorted().toList()) + ": " + fault);
      names.forEach(
          name -> sick.putIfAbsent(name, new Sickness(Sickness.Symptom.UNREACHABLE, fault)));
    });
    if (hostsByFault.isEmpty()) {
      List<String> silent =
          IntStream.range(0, hosts.size())
              .filter(place -> !answers.containsKey(place))
              .mapToObj(place -> hosts.get(place).address())
              .toList();
      // A launcher that gives up over one host cuts off the others too.
      if (ended
          ? silent.size() == 1 && !answers.isEmpty()
          : reached && !Thread.currentThread().isInterrupted()) {
        Sickness.Symptom symptom = ended ? Sickness.Symptom.UNREACHABLE : Sickness.Symptom.HUNG;
        silent.forEach(host ->
            sick.put(host, new Sickness(symptom, "no description of its CPUs and GPUs came")));
      }
      lines.add(
          "no description came from %s%s. See any lines above, and run doctor there."
              .formatted(few(silent), ended ? "" : " in " + Durations.text(timeout)));
    } else {
      lines.add(
          "Every host needs this Java, this jar and Open MPI, at the same paths. Copy them, or run from a shared folder.");
    }
    return new UnfitHosts(String.join("\n", lines), sick);
  }

  private static String few(List<String> names) {
    return names.size() <= MOST_NAMED
        ? String.join(", ", names)
        : "%s and %s more"
            .formatted(String.join(", ", names.subList(0, MOST_NAMED)), names.size() - MOST_NAMED);
  }
}
