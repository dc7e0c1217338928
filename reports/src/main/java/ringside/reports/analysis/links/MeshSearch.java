package ringside.reports.analysis.links;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Makes the islands of the fastest classes the rows of a mesh, and then moves slow links off its
 * axes. A healthy link counts as its class does, so noise does not shuffle the ranks.
 */
final class MeshSearch {
  private static final int MOST_MOVES = 64;

  private final LinkProfile profile;
  private final int count;

  /** By the places of both ends. */
  private final Cost[][] costs;

  /** The place of the end in each cell, row by row. */
  private int[] cells;

  private int width;

  MeshSearch(LinkProfile profile) {
    this.profile = profile;
    count = profile.ends().size();
    costs = new Cost[count][count];
    for (Link link : profile.links()) {
      costs[link.a().place()][link.b().place()] = link.expectedCost();
      costs[link.b().place()][link.a().place()] = link.expectedCost();
    }
    cells = IntStream.range(0, count).toArray();
    width =
        IntStream.rangeClosed(1, count)
            .filter(divisor -> count % divisor == 0 && divisor * divisor >= count)
            .findFirst()
            .orElseThrow();
  }

  Mesh mesh() {
    takeIslandsAsRows();
    profile.links().stream()
        .filter(link -> link.verdict() == Link.Verdict.SLOW)
        .filter(link -> shareAnAxis(cellOf(link.a()), cellOf(link.b())))
        .limit(MOST_MOVES)
        .forEach(link -> moveIfBetter(cellOf(link.b())));
    List<List<Integer>> rows = new ArrayList<>();
    for (int start = 0; start < count; start += width) {
      rows.add(
          Arrays.stream(cells, start, start + width)
              .mapToObj(place -> profile.ends().get(place).rank())
              .toList());
    }
    return new Mesh(
        rows, worst(true), rows.size() == 1 ? Optional.empty() : Optional.of(worst(false)));
  }

  /** Of the cuts between classes that leave equal islands, the one where bandwidth drops most. */
  private void takeIslandsAsRows() {
    List<Double> betas =
        profile.classes().stream().map(tier -> tier.linkClass().cost().betaNanosPerByte()).toList();
    double deepest = 1;
    for (int next = 1; next < betas.size(); next++) {
      double drop = betas.get(next) / betas.get(next - 1);
      Collection<List<Integer>> islands = islands(betas.get(next - 1));
      if (drop > deepest
          && islands.size() > 1
          && islands.stream().allMatch(island -> island.size() * islands.size() == count)) {
        deepest = drop;
        width = count / islands.size();
        cells = islands.stream().flatMap(List::stream).mapToInt(Integer::intValue).toArray();
      }
    }
  }

  private Collection<List<Integer>> islands(double slowestBeta) {
    int[] island = IntStream.range(0, count).toArray();
    for (Link link : profile.links()) {
      int kept = island[link.a().place()];
      int merged = island[link.b().place()];
      if (kept != merged && link.linkClass().cost().betaNanosPerByte() <= slowestBeta) {
        Arrays.setAll(island, place -> island[place] == merged ? kept : island[place]);
      }
    }
    return IntStream.range(0, count).boxed().collect(inOrder(place -> island[place])).values();
  }

  private void moveIfBetter(int cell) {
    int best = cell;
    double bestGain = 0;
    for (int other = 0; other < count; other++) {
      double before = burden(cell, other);
      swap(cell, other);
      double gain = before - burden(cell, other);
      swap(cell, other);
      if (gain > bestGain) {
        bestGain = gain;
        best = other;
      }
    }
    swap(cell, best);
  }

  private double burden(int one, int other) {
    return Math.max(
            worstFrom(one, true).betaNanosPerByte(), worstFrom(other, true).betaNanosPerByte())
        + Math.max(
            worstFrom(one, false).betaNanosPerByte(), worstFrom(other, false).betaNanosPerByte());
  }

  private Cost worst(boolean inRows) {
    return IntStream.range(0, count)
        .mapToObj(cell -> worstFrom(cell, inRows))
        .reduce(Cost.NONE, Cost::worse);
  }

  private Cost worstFrom(int cell, boolean inRow) {
    int first = inRow ? cell - cell % width : cell % width;
    int end = inRow ? first + width : count;
    Cost worst = Cost.NONE;
    for (int mate = first; mate < end; mate += inRow ? 1 : width) {
      worst = mate == cell ? worst : worst.worse(costs[cells[cell]][cells[mate]]);
    }
    return worst;
  }

  private boolean shareAnAxis(int one, int other) {
    return one / width == other / width || one % width == other % width;
  }

  private int cellOf(Endpoint end) {
    int cell = 0;
    while (cells[cell] != end.place()) {
      cell++;
    }
    return cell;
  }

  private void swap(int one, int other) {
    int place = cells[one];
    cells[one] = cells[other];
    cells[other] = place;
  }
}
