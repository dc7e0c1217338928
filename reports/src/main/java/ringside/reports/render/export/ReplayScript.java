package ringside.reports.render.export;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import ringside.reports.analysis.trace.Burst;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.analysis.trace.TypicalStep;
import ringside.reports.importers.trace.RankTrace;
import ringside.reports.render.words.TraceWords;
import ringside.reports.text.Phrases;

/** {@code replay.groovy}: a job's typical step, as finely as fits a page. */
public final class ReplayScript {
  // What a step and a script may hold, less room for the rest of the script.
  private static final int MOST_CALLS = 10_000;
  private static final int MOST_PARTS = 1_000;
  private static final int MOST_CHARACTERS = 200_000;

  private static final int PAGE_LINES = 80;

  /** Shares of the step. Shorter stretches of compute are gathered, so that more calls fold. */
  private static final List<Double> GRAINS = List.of(0.005, 0.02, 0.1);

  private static final String RING =
      """
          // Gloo's all-reduce is a ring. Without this line, Open MPI chooses its own algorithm.
          env    OMPI_MCA_coll_tuned_use_dynamic_rules: 1, OMPI_MCA_coll_tuned_allreduce_algorithm: 'ring'
          // Without these, Open MPI's two directions over TCP can block each other, which doubles a call.
          env    OMPI_MCA_btl_tcp_eager_limit: 4.MiB, OMPI_MCA_btl_tcp_rndv_eager_limit: 4.MiB,
                 OMPI_MCA_btl_tcp_max_send_size: 4.MiB
      """;

  private final List<String> notes = new ArrayList<>();
  private final ReplayLines writer;

  private ReplayScript(int ranks) {
    writer = new ReplayLines(ranks);
  }

  public static String text(JobAnalysis analysis) {
    int ranks = analysis.job().worldSize();
    boolean onHost = analysis.job().ranks().stream().noneMatch(RankTrace::onGpu);
    ReplayScript script = new ReplayScript(ranks);
    List<String> body = analysis.typical().map(script::body).orElse(List.of());
    if (body.isEmpty()) {
      script.notes.add("The traces hold nothing to replay, so a barrier stands in for the step.");
      body = List.of("barrier()");
    }
    return """
    %s//
    //   java -jar runner.jar replay.groovy -P hosts=a,b
    experiment('replay') {
        ranks  param('ranks', %s)
        hosts  param('hosts', null)
        device param('device', %s)
        budget param('budget', 10.s)
    %s    step('train') {
    %s    }
    }
    """
        .formatted(
            script.notes.stream().map(note -> "// " + inert(note) + "\n").collect(joining()),
            ranks,
            onHost ? "host" : "auto",
            onHost ? RING : "",
            body.stream()
                .map(line -> ReplayLines.INDENT.repeat(2) + line + "\n")
                .collect(joining()));
  }

  private List<String> body(TypicalStep step) {
    notes.add(
        "Step %s of a PyTorch job, as rank %s saw it. It took %s."
            .formatted(step.number(), step.rank(), TraceWords.time(step.micros())));
    notes.add("All but the transfers is compute here, and every rank does as that one did.");
    List<String> leftOut =
        step.leftOut().stream()
            .collect(groupingBy(TraceWords::call, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(kind -> kind.getValue() + " x " + kind.getKey())
            .toList();
    if (!leftOut.isEmpty()) {
      notes.add("Compute stands in for calls with no known kind, size, time or peers:");
      notes.add(Phrases.list(leftOut) + ".");
    }
    int calls = Math.min(step.callCount(), MOST_CALLS);
    Optional<List<String>> lines = lines(step, calls);
    while (lines.isEmpty()) {
      calls = calls * 3 / 4;
      lines = lines(step, calls);
    }
    if (calls < step.callCount()) {
      notes.add(
          "This is only its start: %s of %s calls. A script's step holds no more."
              .formatted(calls, step.callCount()));
    }
    if (lines.get().stream().anyMatch(line -> line.contains("all_to_all_v"))) {
      notes.add("all_to_all_v has its mean size and even shares. Give it a traffic to skew them.");
    }
    return lines.get();
  }

  /** The finest that fit a page, or else the fewest, if a script can hold those. */
  private Optional<List<String>> lines(TypicalStep step, int calls) {
    List<Burst> bursts = step.bursts(calls);
    List<String> best = writer.of(bursts);
    for (double grain : GRAINS) {
      if (best.size() > PAGE_LINES) {
        List<String> coarser = writer.of(Burst.coarsen(bursts, grain * step.micros()));
        best = coarser.size() < best.size() ? coarser : best;
      }
    }
    long parts = best.size() + best.stream().filter(line -> line.endsWith(" }")).count();
    return parts <= MOST_PARTS && best.stream().mapToLong(String::length).sum() <= MOST_CHARACTERS
        ? Optional.of(best)
        : Optional.empty();
  }

  // Groovy reads Unicode escapes before comments, so even a backslash could end one.
  private static String inert(String note) {
    String plain = note.replace("µ", "u").replaceAll("[^ -~]|\\\\", "?");
    return plain.length() > 500 ? plain.substring(0, 500) + "..." : plain;
  }
}
