package ringside.cli.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.fault.BadInput;
import ringside.fault.ExitCode;
import ringside.plan.Bytes;
import ringside.plan.Op;
import ringside.reports.analysis.predict.Prediction;
import ringside.reports.render.export.PredictionsJson;
import ringside.reports.render.words.PredictionWords;
import ringside.run.StoredRun;

@Command(
    name = "predict",
    description = "Estimates an op's time at a size, from a run's curves or links.")
final class PredictCommand implements Callable<Integer> {
  @Parameters(paramLabel = "RUN", description = "The run's folder, which holds run.json.")
  private Path folder = Path.of("");

  @Option(names = "--op", required = true, paramLabel = "OP", description = "Such as all_reduce.")
  private String op = "";

  @Option(names = "--size", required = true, paramLabel = "SIZE", description = "Such as 25M.")
  private String size = "";

  @Option(
      names = "--ranks",
      paramLabel = "N",
      description = "Extrapolates from the run's links, by ring and tree models.")
  private @Nullable Integer ranks;

  @Option(names = "--json", description = "Prints a JSON list, with times in microseconds.")
  private boolean json;

  @Override
  public Integer call() {
    if (ranks != null && ranks < 2) {
      throw new BadInput("--ranks takes 2 or more, not " + ranks);
    }
    OptionalInt count = ranks == null ? OptionalInt.empty() : OptionalInt.of(ranks);
    List<Prediction> predictions =
        Prediction.allOf(StoredRun.open(folder), Op.named(op), Bytes.parse(size), count);
    if (json) {
      System.out.println(PredictionsJson.of(predictions));
    } else {
      predictions.forEach(one -> System.out.println(PredictionWords.sentence(one)));
    }
    return ExitCode.OK;
  }
}
