package ringside.reports.analysis.links;

import java.util.List;
import java.util.stream.Stream;

/** A pair's cost, before it has a class. */
record PairCost(Endpoint a, Endpoint b, Cost cost, Ways ways) {
  List<Integer> getRanks() {
    return List.of(a.rank(), b.rank());
  }

  /** The distinct GPU models of its ends, sorted. */
  List<String> getGpuModels() {
    return Stream.of(a.gpuModel(), b.gpuModel()).distinct().sorted().toList();
  }

  double beta() {
    return cost.betaNanosPerByte();
  }
}
