package ringside.runner.launch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.machine.survey.HostSurvey;
import ringside.plan.Host;
import ringside.plan.HostList;
import ringside.plan.LauncherKind;
import ringside.plan.MpiBinding;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.runner.schedule.Layout;

/**
 * The layout of ranks that the user's launcher started, which a script cannot change. Pure.
 *
 * @param byRank the host as each rank sees it
 */
record RunningWorld(LauncherKind launcher, List<HostSurvey> byRank) {
  /** NCCL reads these at its first call; all others are read before the script is. */
  private static final Pattern READ_LATE = Pattern.compile("[NR]CCL_(?!HOME|DEBUG).*");

  Layout layout(Settings asked) {
    Map<String, List<HostSurvey>> byHost = new LinkedHashMap<>();
    byRank.forEach(rank -> byHost.computeIfAbsent(rank.name(), _ -> new ArrayList<>()).add(rank));
    List<String> names = List.copyOf(byHost.keySet());
    require(asked, Words.RANKS, Set.of(byRank.size()));
    require(asked, Words.NODES, Set.of(names.size()));
    require(
        asked,
        Words.RANKS_PER_HOST,
        byHost.values().stream().map(List::size).collect(Collectors.toSet()));
    asked.find(Words.HOSTS).ifPresent(hosts -> requireHosts(hosts, names));
    refuseWhatComesTooLate(asked);
    return new Layout(
        launcher,
        byHost.values().stream()
            .map(ranks ->
                new Layout.Node(
                    new Host(ranks.getFirst().name(), ranks.size()), HostSurvey.joined(ranks)))
            .toList(),
        byRank.stream().map(rank -> names.indexOf(rank.name())).toList(),
        byHost.values().stream()
            .anyMatch(ranks -> ranks.stream().map(HostSurvey::allowed).distinct().count() > 1));
  }

  private static void require(Settings asked, Word<Integer> word, Set<Integer> started) {
    if (asked.find(word).filter(count -> !started.equals(Set.of(count))).isPresent()) {
      throw refusal(
          "%s is %s, but the launcher has %s"
              .formatted(
                  word.name(),
                  asked.get(word),
                  started.stream()
                      .sorted()
                      .map(String::valueOf)
                      .collect(Collectors.joining(" and "))));
    }
  }

  private static void requireHosts(List<Host> named, List<String> started) {
    if (named.size() != started.size()
        || !IntStream.range(0, named.size())
            .allMatch(at -> named.get(at).isNamed(started.get(at)))) {
      throw refusal(
          "the hosts are %.200s, but the launcher has %.200s"
              .formatted(HostList.text(named), String.join(",", started)));
    }
  }

  private static void refuseWhatComesTooLate(Settings asked) {
    List<String> late = new ArrayList<>();
    for (Word<?> word : List.of(Words.LAUNCHER_ARGS, Words.PROFILE, Words.GPUS)) {
      if (!asked.get(word).equals(Settings.NONE.get(word))) {
        late.add(word.name());
      }
    }
    if (asked.get(Words.MPI_BINDING) == MpiBinding.OFFICIAL) {
      late.add("mpiBinding official");
    }
    asked.variables().keySet().stream()
        .filter(READ_LATE.asMatchPredicate().negate())
        .forEach(name -> late.add("env " + name));
    if (!late.isEmpty()) {
      throw refusal(String.join(", ", late) + " cannot change ranks that are already running");
    }
  }

  private static BadInput refusal(String why) {
    return new BadInput(why + "; leave that out, or " + OuterLaunch.START_WITHOUT);
  }
}
