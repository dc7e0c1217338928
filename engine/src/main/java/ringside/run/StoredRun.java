package ringside.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.fault.LimitExceeded;
import ringside.plan.Bytes;
import ringside.plan.CpuSet;
import ringside.plan.Links;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;

/** A run folder, opened for reading. Nothing in it is ever executed. */
public record StoredRun(Path folder, RunInfo info) {
  /** Redaction can make a stored script longer than the 256 KiB that a script may have. */
  private static final long MAX_SCRIPT_BYTES = Bytes.MIB;

  /** Readers act on these words. Others are only text to them, and may be another tool's. */
  private static final List<Word<?>> ACTED_ON =
      List.of(
          Words.OP,
          Words.DTYPE,
          Words.GROUPS,
          Words.SEED,
          Words.BACKEND,
          Words.UNIT,
          Words.LAUNCHES,
          Words.LINK_RATE,
          Words.DURATION,
          Words.ON_HOST_FAILURE,
          Links.PEERS,
          Links.TOLERANCE,
          Links.PASS);

  public static StoredRun open(Path folder) {
    Path file = folder.resolve(RunFiles.INFO);
    if (!Files.isRegularFile(file)) {
      throw new BadInput(folder + " is not a run: it has no run.json. Name one run's own folder.");
    }
    try {
      JsonNode tree = RunFiles.JSON.readTree(file.toFile());
      int format = tree.path("format").asInt(0);
      int newest = tree.has("pruned") ? RunInfo.PRUNED_FORMAT : RunInfo.FORMAT;
      if (format > newest) {
        throw new BadInput(
            "%s has format %s, and this Ringside reads up to %s. Use a newer runner.jar."
                .formatted(file, format, newest));
      }
      if (format < 1) {
        throw damaged(file.toString(), "'format' is missing");
      }
      RunInfo info = RunFiles.JSON.treeToValue(tree, RunInfo.class);
      requireWhole(info, file.toString());
      for (RunInfo.PlannedExperiment experiment : info.plan()) {
        requireKnown(experiment.settings(), file.toString());
        experiment.tasks().forEach(task -> requireKnown(task.settings(), file.toString()));
      }
      for (LaunchInfo launch : info.launches()) {
        for (RankInfo rank : launch.ranks()) {
          requireParsed(
              () -> List.of(rank.cpus(), rank.plannedCpus()).forEach(CpuSet::parse),
              file.toString());
        }
      }
      return new StoredRun(folder, info);
    } catch (StreamConstraintsException _) {
      throw new LimitExceeded(RunFiles.formatLimitMessage(file.toString()));
    } catch (JsonProcessingException e) {
      throw damaged(file.toString(), e.getOriginalMessage());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** Reads a record that {@link RunWriter#write} stored. */
  public static <T> T read(Path file, Class<T> type) {
    try {
      T read =
          RunFiles.JSON
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
              .readValue(file.toFile());
      requireWhole(read, file.toString());
      return read;
    } catch (StreamConstraintsException _) {
      throw new LimitExceeded(RunFiles.formatLimitMessage(file.toString()));
    } catch (JsonProcessingException e) {
      throw damaged(file.toString(), e.getOriginalMessage());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static void requireWhole(@Nullable Object read, String where) {
    Optional<String> gap = Gaps.firstIn(read, "record");
    if (gap.isPresent()) {
      throw damaged(where, "'" + gap.get() + "' is missing");
    }
  }

  private static void requireKnown(Settings settings, String where) {
    requireParsed(() -> ACTED_ON.forEach(settings::find), where);
  }

  private static void requireParsed(Runnable parsing, String where) {
    try {
      parsing.run();
    } catch (BadInput unknown) {
      throw damaged(where, String.valueOf(unknown.getMessage()));
    }
  }

  /** The script and what it included, where the folder still holds them. */
  public List<Plan.Source> sources() {
    List<Plan.Source> sources = new ArrayList<>();
    for (String path : new LinkedHashSet<>(info.scripts())) {
      try {
        Path file = folder.resolve(path);
        // A run may come from anyone, so it must not pull the reader's own files into a report.
        if (Files.isRegularFile(file) && file.toRealPath().startsWith(folder.toRealPath())) {
          if (Files.size(file) > MAX_SCRIPT_BYTES) {
            throw new LimitExceeded(
                "%s is over %s, the limit for a stored script. Restore it from a copy, or delete it."
                    .formatted(file, Bytes.text(MAX_SCRIPT_BYTES)));
          }
          sources.add(
              new Plan.Source(path, new String(Files.readAllBytes(file), StandardCharsets.UTF_8)));
        }
      } catch (InvalidPathException _) {
        // This system cannot name such a file, so the folder does not hold it.
      } catch (IOException e) {
        throw unreadable(folder.resolve(path), e);
      }
    }
    return sources;
  }

  /**
   * Streams the whole records in the order they were measured, holding one at a time. Records that
   * were lost or damaged are a {@link BadInput}, at the latest after the last one.
   */
  public void forEachMeasurement(Consumer<Measurement> action) {
    SampleFiles.points(this)
        .forEach(Measurement.class, (read, where) -> action.accept(checked(read, where)));
  }

  /** Likewise for the rounds of links. */
  public void forEachLinkRound(Consumer<LinkRound> action) {
    SampleFiles.links(this)
        .forEach(
            LinkRound.class,
            (read, where) -> {
              requireWhole(read, where);
              requireKnown(read.settings(), where);
              if (!read.columnsAgree()) {
                throw damaged(where, "its pairs, sizes and times do not fit together");
              }
              action.accept(read);
            });
  }

  /** Likewise for the slices of a burn-in. */
  public void forEachSlice(Consumer<Slice> action) {
    SampleFiles.slices(this)
        .forEach(
            Slice.class,
            (read, where) -> {
              requireWhole(read, where);
              requireKnown(read.settings(), where);
              if (!read.columnsAgree()) {
                throw damaged(where, "its groups, sizes and times do not fit together");
              }
              action.accept(read);
            });
  }

  /** Without what run.json promises of the samples, so that lost ones can be measured again. */
  public StoredRun remains() {
    if (info.pruned() != null) {
      throw new BadInput(
          folder + " is complete and was pruned, so it takes no more points. Start a new run.");
    }
    return new StoredRun(folder, info.with(null, Map.of()));
  }

  private static Measurement checked(Measurement read, String where) {
    requireWhole(read, where);
    requireKnown(read.settings(), where);
    if (read.sizeBytes() < 0 || read.members().isEmpty()) {
      throw damaged(where, "its size is negative or its group is empty");
    }
    double[] times =
        read.logged() == null ? read.nanos() : new double[] {read.logged().meanNanos()};
    if (!Arrays.stream(times).allMatch(nanos -> nanos >= 0 && Double.isFinite(nanos))) {
      throw damaged(where, "a time is negative or not a number");
    }
    if (read.condensed() != null && !read.condensed().holdsTimes()) {
      throw damaged(where, "its condensed samples do not fit together");
    }
    return read;
  }

  static BadInput damaged(String where, String why) {
    return new BadInput(where + " is damaged: " + why + ". Restore the run from a copy.");
  }

  static BadInput unreadable(Path file, IOException cause) {
    return new BadInput("cannot read " + file + " (" + cause + "). Check its permissions.");
  }
}
