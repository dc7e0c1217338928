package ringside.reports.analysis.links;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ringside.run.LinkRound;
import ringside.run.StoredRun;

/** A profile of links with the cost of each link in each launch, which the t-test needs. */
public final class LinkSamples {
  public record LaunchCost(int launch, Cost cost) {}

  /** A prime above the largest rank, so that each pair has a key and a hash code of its own. */
  private static final long PAIR_KEY_BASE = 65_599;

  private final LinkProfile profile;
  private final Map<Long, List<LaunchCost>> costsByPair = new HashMap<>();

  private LinkSamples(LinkProfile profile) {
    this.profile = profile;
  }

  public static List<LinkSamples> readAll(StoredRun run) {
    List<LinkSamples> all = LinkProfile.allOf(run).stream().map(LinkSamples::new).toList();
    if (!all.isEmpty()) {
      run.forEachLinkRound(round -> all.forEach(samples -> samples.addRound(round)));
    }
    return all;
  }

  public LinkProfile profile() {
    return profile;
  }

  /** In the order of the launches. */
  public List<LaunchCost> getCosts(Link link) {
    return costsByPair.getOrDefault(link.a().rank() * PAIR_KEY_BASE + link.b().rank(), List.of());
  }

  // Rechecks of single links have other settings, and earlier launches ran on other hosts.
  private void addRound(LinkRound round) {
    if (round.launch() < profile.launch()
        || !round.experiment().equals(profile.experiment())
        || !round.settings().equals(profile.settings())) {
      return;
    }
    for (int index = 0; index < round.from().length; index++) {
      List<LaunchCost> costs =
          costsByPair.computeIfAbsent(
              round.from()[index] * PAIR_KEY_BASE + round.to()[index], _ -> new ArrayList<>(1));
      Cost.of(round.sizes(), round.medianNanos()[index])
          .ifPresent(cost -> costs.add(new LaunchCost(round.launch(), cost)));
    }
  }
}
