package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import ringside.reports.analysis.compare.Comparison.Figure;
import ringside.reports.analysis.compare.Comparison.Row;
import ringside.reports.analysis.compare.Judgement.Change;
import ringside.reports.analysis.compare.RollingBaseline.Standing;
import ringside.reports.analysis.links.Endpoint;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.links.LinkSamples;
import ringside.reports.analysis.links.LinkSamples.LaunchCost;
import ringside.reports.analysis.results.SeriesKey;
import ringside.run.HostRecord;
import ringside.run.Point;

/**
 * Holds links against their own past. They match by the hosts and GPUs at their ends, since ranks
 * are dealt anew in each job. A link's number stands where a series has a size, so that few nights
 * of many links tell the noise together.
 */
final class LinkMatches {
  /** So many are tested at a time, as a cluster may have millions. */
  private static final int TOGETHER = 256;

  /** An earlier run's profiles. */
  record PastProfiles(int night, Standing standing, List<LinkSamples> profiles) {}

  private record LinkIdentity(SeriesMatcher.SeriesIdentity series, String one, String other) {}

  private record Located(LinkSamples samples, Link link) {
    String name() {
      return samples.profile().name(link);
    }
  }

  private final List<Row> rows = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();
  private final Set<Integer> nights = new HashSet<>();
  private final List<PointStatus> statuses = new ArrayList<>();
  private final List<Unmatched> onlyInRun = new ArrayList<>();

  LinkMatches(List<PastProfiles> earlier, List<LinkSamples> run, double tolerance) {
    SeriesMatcher matcher =
        matcher(Stream.concat(earlier.stream().map(PastProfiles::profiles), Stream.of(run)));
    List<Map<LinkIdentity, Located>> theirs =
        earlier.stream().map(one -> index(one.profiles, matcher)).toList();
    Map<LinkIdentity, Located> ours = index(run, matcher);
    SlowdownTest.Rules rules =
        Nights.createRules(
            tolerance,
            2 * SlowdownTest.tests(ours.size()),
            2 * Math.ceilDiv(ours.size(), TOGETHER));
    for (List<LinkIdentity> some :
        ours.keySet().stream().gather(Gatherers.windowFixed(TOGETHER)).toList()) {
      BitSet matched = new BitSet();
      for (Figure figure : List.of(Figure.ALPHA, Figure.BETA)) {
        RollingBaseline past = new RollingBaseline();
        for (int at = 0; at < earlier.size(); at++) {
          Readings night = readings(some, theirs.get(at), figure);
          if (night.sizes().length > 0) {
            past.add(earlier.get(at).night, night, earlier.get(at).standing, rules);
          }
        }
        RollingBaseline.SeriesEvaluation evaluation =
            past.evaluate(readings(some, ours, figure), rules);
        nights.addAll(evaluation.getRunNumbers());
        SlowdownTest test = evaluation.test;
        for (int at = 0; at < test.points(); at++) {
          int number = (int) test.size(at);
          matched.set(number);
          Located link = Objects.requireNonNull(ours.get(some.get(number)));
          add(link, figure, test, at);
        }
      }
      matched.flip(0, some.size());
      matched.stream()
          .forEach(number ->
              onlyInRun.add(unmatched(Objects.requireNonNull(ours.get(some.get(number))))));
    }
  }

  /** The links of {@code some} that {@code others} lack. */
  static List<Unmatched> lacking(List<LinkSamples> some, List<LinkSamples> others) {
    return findAbsent(some, others, matcher(Stream.of(some, others))).values().stream()
        .map(LinkMatches::unmatched)
        .toList();
  }

  /** The links of {@code baseline} whose ends {@code run} has, in a profile with untimed pairs. */
  static List<Unmatched> findUntimed(List<LinkSamples> baseline, List<LinkSamples> run) {
    SeriesMatcher matcher = matcher(Stream.of(baseline, run));
    Map<SeriesMatcher.SeriesIdentity, Set<String>> endsByProfile = new HashMap<>();
    run.stream()
        .map(LinkSamples::profile)
        .filter(profile -> profile.links().size() < profile.pairs())
        .forEach(profile ->
            endsByProfile.put(matcher.identify(key(profile)), Set.copyOf(devices(profile.ends()))));
    Map<LinkIdentity, Located> absent = findAbsent(baseline, run, matcher);
    absent
        .keySet()
        .removeIf(link ->
            !endsByProfile
                .getOrDefault(link.series, Set.of())
                .containsAll(List.of(link.one, link.other)));
    return absent.values().stream().map(LinkMatches::unmatched).toList();
  }

  /** The ends of {@code baseline} that the same profile of {@code run} lacks on its own hosts. */
  static List<Unmatched> findLostEnds(
      List<LinkSamples> baseline, List<LinkSamples> run, List<HostRecord> hosts) {
    SeriesMatcher matcher = matcher(Stream.of(baseline, run));
    // A host that the script did not need has neither a hostname nor a sickness.
    Set<String> requestedHosts = new HashSet<>();
    hosts.stream()
        .filter(host -> !host.hostname().isEmpty() || host.sickness() != null)
        .forEach(host -> requestedHosts.addAll(List.of(host.host(), host.hostname())));
    Map<SeriesMatcher.SeriesIdentity, Set<String>> endsByProfile = new HashMap<>();
    for (LinkSamples samples : run) {
      endsByProfile
          .computeIfAbsent(matcher.identify(key(samples.profile())), _ -> new HashSet<>())
          .addAll(devices(samples.profile().ends()));
    }
    List<Unmatched> lost = new ArrayList<>();
    for (LinkSamples samples : baseline) {
      Set<String> present = endsByProfile.get(matcher.identify(key(samples.profile())));
      List<String> devices = devices(samples.profile().ends());
      samples.profile().ends().stream()
          .filter(end ->
              present != null
                  && requestedHosts.contains(end.host())
                  && !present.contains(devices.get(end.place())))
          .forEach(end -> lost.add(new Unmatched("the links of " + end.name(), List.of(), true)));
    }
    return lost;
  }

  private static Map<LinkIdentity, Located> findAbsent(
      List<LinkSamples> some, List<LinkSamples> others, SeriesMatcher matcher) {
    Map<LinkIdentity, Located> absent = index(some, matcher);
    absent.keySet().removeAll(index(others, matcher).keySet());
    return absent;
  }

  List<Row> rows() {
    return rows;
  }

  List<Change> changes() {
    return changes;
  }

  /** Those that the links were held against. */
  Set<Integer> nights() {
    return nights;
  }

  List<PointStatus> getStatuses() {
    return statuses;
  }

  List<Unmatched> onlyInRun() {
    return onlyInRun;
  }

  private void add(Located link, Figure figure, SlowdownTest test, int index) {
    LinkProfile profile = link.samples.profile();
    Row row = Track.row(link.name(), figure, 0, test, index);
    rows.add(row);
    if (row.outcome() == Outcome.SLOWER || row.outcome() == Outcome.FASTER) {
      changes.add(Change.of(row, row, profile.columns(link.link), test, index, index + 1));
    }
    statuses.add(
        PointStatus.of(new Point(profile.experiment(), profile.settings(), 0), row, test, index));
  }

  private static Unmatched unmatched(Located link) {
    return new Unmatched(link.name(), List.of(), true);
  }

  private static Readings readings(
      List<LinkIdentity> some, Map<LinkIdentity, Located> night, Figure figure) {
    LongStream.Builder numbers = LongStream.builder();
    IntStream.Builder starts = IntStream.builder().add(0);
    IntStream.Builder launches = IntStream.builder();
    DoubleStream.Builder values = DoubleStream.builder();
    int valueCount = 0;
    for (int number = 0; number < some.size(); number++) {
      Located found = night.get(some.get(number));
      int start = valueCount;
      for (LaunchCost sample :
          found == null ? List.<LaunchCost>of() : found.samples.getCosts(found.link)) {
        double value =
            figure == Figure.ALPHA ? sample.cost().alphaNanos() : sample.cost().betaNanosPerByte();
        if (value > 0) {
          launches.add(sample.launch());
          values.add(value);
          valueCount++;
        }
      }
      if (valueCount > start) {
        numbers.add(number);
        starts.add(valueCount);
      }
    }
    return Readings.ofFigures(
        numbers.build().toArray(),
        starts.build().toArray(),
        launches.build().toArray(),
        values.build(),
        false);
  }

  private static SeriesMatcher matcher(Stream<List<LinkSamples>> runs) {
    return SeriesMatcher.among(
        runs.map(run -> run.stream().map(one -> key(one.profile())).toList()).toList());
  }

  private static Map<LinkIdentity, Located> index(
      List<LinkSamples> profiles, SeriesMatcher matcher) {
    Map<LinkIdentity, Located> index = new LinkedHashMap<>();
    for (LinkSamples samples : profiles) {
      LinkProfile profile = samples.profile();
      SeriesMatcher.SeriesIdentity series = matcher.identify(key(profile));
      List<String> devices = devices(profile.ends());
      for (Link link : profile.links()) {
        List<String> ends =
            Stream.of(link.a(), link.b()).map(end -> devices.get(end.place())).sorted().toList();
        index.put(
            new LinkIdentity(series, ends.getFirst(), ends.getLast()), new Located(samples, link));
      }
    }
    return index;
  }

  /** Ranks that share a host and a GPU, or have no GPU, are told apart by their order. */
  private static List<String> devices(List<Endpoint> ends) {
    Map<String, Integer> taken = new HashMap<>();
    List<String> devices = new ArrayList<>();
    for (Endpoint end : ends) {
      String device = end.host() + " " + end.gpu();
      devices.add(device + " " + taken.merge(device, 1, Integer::sum));
    }
    return devices;
  }

  static SeriesKey key(LinkProfile profile) {
    return SeriesMatcher.ofLinks(profile.experiment(), profile.settings());
  }
}
