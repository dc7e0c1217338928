package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import ringside.fault.BadInput;
import ringside.plan.Names;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.run.StoredRun;

/**
 * Compares within one run: each later value of an axis against its first. Values go by their
 * labels, such as {@code NCCL_ALGO=Tree}.
 */
public record AxisComparison(String first, Map<String, Judgement> others) {
  private static final String EXPERIMENT = "experiment";

  public static AxisComparison of(StoredRun run, String typed, double tolerance) {
    ComparedRun whole = ComparedRun.of(run);
    String axis = axis(whole, typed);
    Map<String, ComparedRun> sides = sides(whole, axis);
    String value = sides.keySet().iterator().next();
    ComparedRun first = Objects.requireNonNull(sides.remove(value));
    long tests =
        sides.values().stream()
            .flatMap(side -> side.curves().stream())
            .mapToLong(curve -> SlowdownTest.tests(curve.sound().size()))
            .sum();
    Map<String, Judgement> others = new LinkedHashMap<>();
    sides.forEach((other, side) ->
        others.put(
            Axes.label(axis, other),
            judge(
                first,
                side,
                curve -> without(axis, curve),
                new SlowdownTest.Rules(tolerance, tests))));
    return new AxisComparison(Axes.label(axis, value), others);
  }

  private static Judgement judge(
      ComparedRun first,
      ComparedRun other,
      Function<Curve, Object> identity,
      SlowdownTest.Rules rules) {
    Map<Object, Curve> theirs = first.index(identity);
    List<Track> tracks = new ArrayList<>();
    List<Comparison.Row> fits = new ArrayList<>();
    for (Curve curve : other.curves()) {
      Curve match = theirs.get(identity.apply(curve));
      if (match != null) {
        Readings before = first.timesOf(match).readings();
        Readings own = other.timesOf(curve).readings();
        tracks.add(Track.ofTimes(curve, own, SlowdownTest.withinRun(before, own, rules)));
        tracks
            .getLast()
            .fits(List.of(before), own, rules.tolerance())
            .flatMap(Track::rows)
            .forEach(fits::add);
      }
    }
    return Judgement.of(
        rules.tolerance(),
        tracks,
        fits,
        new LinkMatches(List.of(), List.of(), rules.tolerance()),
        first.lackingIn(other, identity),
        other.lackingIn(first, identity),
        Judgement.Earlier.NONE);
  }

  private static String axis(ComparedRun run, String typed) {
    List<String> axes =
        run.curves().stream()
            .flatMap(curve -> place(curve).keySet().stream())
            .distinct()
            .filter(axis -> sides(run, axis).size() > 1)
            .toList();
    if (axes.isEmpty()) {
      throw new BadInput("this run sweeps nothing but sizes, so --by has nothing to compare.");
    }
    return axes.stream()
        .filter(axis -> isNamed(axis, typed))
        .findFirst()
        .orElseThrow(() ->
            new BadInput(
                "this run does not sweep '%s'; choose from %s"
                    .formatted(typed, String.join(", ", axes))));
  }

  private static boolean isNamed(String axis, String typed) {
    return List.of(axis, Axes.name(axis), Words.byColumn(axis).map(Word::name).orElse(axis))
        .stream()
        .anyMatch(name -> Names.fold(name).equals(Names.fold(typed)));
  }

  private static Map<String, ComparedRun> sides(ComparedRun run, String axis) {
    Map<String, ComparedRun> sides = new LinkedHashMap<>();
    for (Curve curve : run.curves()) {
      String value = place(curve).get(axis);
      if (value != null) {
        sides
            .computeIfAbsent(value, _ -> new ComparedRun(run.info(), new ArrayList<>(), List.of()))
            .curves()
            .add(curve);
      }
    }
    return sides;
  }

  private static Map<String, String> place(Curve curve) {
    Map<String, String> place = new LinkedHashMap<>(curve.coordinates());
    place.put(EXPERIMENT, curve.key().experiment());
    return place;
  }

  private static Map<String, String> without(String axis, Curve curve) {
    Map<String, String> rest = new HashMap<>(place(curve));
    rest.remove(axis);
    return rest;
  }
}
