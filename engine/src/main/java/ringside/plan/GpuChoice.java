package ringside.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import ringside.fault.BadInput;

/** Which of a host's visible GPUs its ranks use. */
public sealed interface GpuChoice {
  /** Local rank r uses GPU r. */
  record ByLocalRank() implements GpuChoice {}

  /** The best connected GPUs. */
  record Best() implements GpuChoice {}

  /** Local rank r uses the r-th of these. */
  record Listed(List<Integer> ordinals) implements GpuChoice {}

  static Word.Values<GpuChoice> words() {
    return new Word.Values<>(GpuChoice::parse, GpuChoice::print, List.of("best"));
  }

  private static GpuChoice parse(String text) {
    if (text.isBlank()) {
      return new ByLocalRank();
    }
    if (Names.fold(text.strip()).equals("best")) {
      return new Best();
    }
    List<Integer> ordinals = new ArrayList<>();
    for (String ordinal : text.replaceAll("['\"]", "").strip().split("[,\\s]+", -1)) {
      if (!ordinal.matches("\\d{1,4}")) {
        throw new BadInput(
            "gpus takes indexes such as 0, 3 or the word best, not '" + text + "'",
            Names.nearest(text, List.of("best")).orElse(null));
      }
      ordinals.add(Integer.valueOf(ordinal));
    }
    return new Listed(List.copyOf(ordinals));
  }

  private static String print(GpuChoice choice) {
    return switch (choice) {
      case ByLocalRank _ -> "";
      case Best _ -> "best";
      case Listed listed ->
          listed.ordinals().stream().map(String::valueOf).collect(Collectors.joining(" "));
    };
  }
}
