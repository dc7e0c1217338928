package ringside.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.MathArrays;
import org.jspecify.annotations.Nullable;
import ringside.cli.commands.TimeRatio.Agreement;
import ringside.fault.CannotRun;
import ringside.fault.ExitCode;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Words;
import ringside.reports.analysis.results.Result;
import ringside.reports.text.Figures;
import ringside.run.LaunchInfo;
import ringside.run.LaunchInfo.Library;
import ringside.run.StoredRun;

/**
 * Holds one op's times against those of nccl-tests, which takes a turn after each launch of ours.
 */
final class PeerComparison {
  static final String EXPERIMENT = "speed";

  private static final String ROW = "%-12s %10s %14s %14s %7s %17s  %s";
  static final String HEADING =
      ROW.formatted(
          "op", "size", "rank_mean_us", "nccl-tests us", "ratio", "95% interval", "verdict");

  private final Op op;
  private final @Nullable Path file;
  private final Set<Path> loaded = new HashSet<>();
  private @Nullable LaunchInfo ours;
  private @Nullable CannotRun fault;

  PeerComparison(Op op, Optional<Path> program) {
    this.op = op;
    file = program.orElse(null);
  }

  boolean hasProgram() {
    return file != null;
  }

  void takeTurn(LaunchInfo after, long largest, Path folder) throws InterruptedException {
    ours = after;
    if (file != null && fault == null && otherFile(after).isEmpty()) {
      try {
        loaded.addAll(new PerfProgram(op, file, folder).launch(after.ranks(), largest));
      } catch (CannotRun failed) {
        fault = failed;
      }
    }
  }

  /** Enters the verdict in the list, and returns the rows of the table behind it. */
  List<String> judge(StoredRun run, Checklist list) {
    String what = "Times of " + Names.of(op) + " against nccl-tests";
    if (file == null) {
      list.skipped(what, "no " + PerfProgram.nameOf(op) + " on the PATH. Build it with MPI=1");
    } else if (ours == null) {
      list.skipped(what, "Ringside's own launches did not run");
    } else if (fault != null) {
      list.failed(what, String.valueOf(fault.getMessage()), ExitCode.CANNOT_RUN);
    } else {
      try {
        StoredRun theirs = new PerfProgram(op, file, run.folder()).importLog(ours.ranks().size());
        if (!differInLibrary(ours, theirs, what, list)) {
          return compare(run, theirs, ours.ranks().size(), what, list);
        }
      } catch (CannotRun unreadable) {
        list.failed(what, String.valueOf(unreadable.getMessage()), ExitCode.CANNOT_RUN);
      }
    }
    return List.of();
  }

  private boolean differInLibrary(LaunchInfo own, StoredRun theirs, String what, Checklist list) {
    Library library = nccl(own).orElseThrow();
    List<String> versions =
        theirs.info().launches().stream()
            .flatMap(launch -> nccl(launch).stream())
            .map(Library::version)
            .toList();
    Optional<String> other =
        otherFile(own)
            .map(Path::toString)
            .or(() -> versions.stream().filter(one -> !one.equals(library.version())).findFirst());
    String same = "One library for Ringside and " + PerfProgram.nameOf(op);
    String described = library.name() + " " + library.version() + ", " + library.path();
    if (other.isPresent()) {
      list.skipped(
          what,
          "it loads %s, and Ringside %s. Make both load one, as with LD_LIBRARY_PATH"
              .formatted(other.get(), described));
    } else if (loaded.isEmpty()) {
      list.skipped(same, "it was not seen to load a file of NCCL. Link it dynamically");
    } else if (versions.isEmpty()) {
      list.skipped(same, "its log names no version. Unset NCCL_DEBUG and NCCL_DEBUG_FILE");
    } else {
      list.checked(same, described);
    }
    return other.isPresent();
  }

  private Optional<Path> otherFile(LaunchInfo own) {
    Path path = Path.of(nccl(own).orElseThrow().path());
    return loaded.stream().filter(one -> !one.equals(path)).findFirst();
  }

  private static Optional<Library> nccl(LaunchInfo launch) {
    return launch.libraries().stream().filter(one -> one.name().matches("[NR]CCL")).findFirst();
  }

  private List<String> compare(
      StoredRun run, StoredRun peer, int ranks, String what, Checklist list) {
    Map<Long, double[]> own = micros(run, EXPERIMENT::equals);
    Map<Long, double[]> theirs = micros(peer, _ -> true);
    // The smallest size that nccl-tests has, and those from 1 MiB.
    long smallest = op == Op.ALL_REDUCE ? 8 : (long) Series.GPU_ALIGNMENT * ranks;
    List<Long> sizes = new ArrayList<>(List.of(smallest));
    own.keySet().stream().filter(size -> size > Bytes.MIB / 2).forEach(sizes::add);
    List<String> rows = new ArrayList<>();
    List<Agreement> verdicts = new ArrayList<>();
    for (long size : sizes) {
      double[] mine = own.getOrDefault(size, new double[0]);
      double[] other = theirs.getOrDefault(size, new double[0]);
      if (mine.length < 2 || mine.length != other.length) {
        String why =
            "cannot tell: %s and %s launches gave a time".formatted(mine.length, other.length);
        rows.add(ROW.formatted(Names.of(op), Bytes.text(size), "-", "-", "-", "-", why));
        verdicts.add(Agreement.CANNOT_TELL);
      } else {
        TimeRatio ratio = TimeRatio.of(size, mine, other);
        rows.add(row(ratio, mine, other));
        verdicts.add(ratio.agreement());
      }
    }
    Agreement worst = verdicts.stream().max(Comparator.naturalOrder()).orElseThrow();
    String share =
        "%s of %s"
            .formatted(
                verdicts.stream().filter(worst::equals).count(),
                Figures.count(sizes.size(), "size"));
    switch (worst) {
      case WITHIN -> list.checked(what, "within the limits at " + share);
      case OUTSIDE -> list.failed(what, "outside the limits at " + share, ExitCode.GATE_FAILED);
      case CANNOT_TELL ->
          list.skipped(what, "cannot tell at " + share + ". Raise --launches, on an idle machine");
    }
    return rows;
  }

  /** The out-of-place times of this op by size, one for each launch that has a sound one. */
  private Map<Long, double[]> micros(StoredRun run, Predicate<String> experiment) {
    Map<Long, double[]> bySize = new TreeMap<>();
    run.forEachMeasurement(point -> {
      Result result = Result.of(List.of(point));
      if (experiment.test(point.experiment())
          && point.settings().get(Words.OP) == op
          && !point.settings().get(Words.IN_PLACE)
          && result.isSound()) {
        double time = result.times().orElseThrow().rankMeanNanos() / 1000;
        bySize.merge(point.sizeBytes(), new double[] {time}, MathArrays::concatenate);
      }
    });
    return bySize;
  }

  private String row(TimeRatio ratio, double[] mine, double[] other) {
    return ROW.formatted(
        Names.of(op),
        Bytes.text(ratio.sizeBytes()),
        fixed(StatUtils.geometricMean(mine)),
        fixed(StatUtils.geometricMean(other)),
        fixed(ratio.value()),
        fixed(ratio.interval().low()) + " to " + fixed(ratio.interval().high()),
        switch (ratio.agreement()) {
              case WITHIN -> "within ";
              case OUTSIDE -> "NOT within ";
              case CANNOT_TELL -> "cannot tell at ";
            }
            + Math.round(100 * ratio.limit())
            + "%");
  }

  private static String fixed(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }
}
