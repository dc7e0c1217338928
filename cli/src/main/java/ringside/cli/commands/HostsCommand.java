package ringside.cli.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.fault.BadInput;
import ringside.fault.ExitCode;
import ringside.reports.Reports;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.render.export.SlurmLists;
import ringside.reports.render.page.HostGrid;
import ringside.reports.text.Phrases;
import ringside.run.StoredRun;

/** Prints a run's verdicts on its hosts. It fails only if a list would mislead Slurm. */
@Command(name = "hosts", description = "Lists a run's bad or good hosts, as Slurm takes them.")
final class HostsCommand implements Callable<Integer> {
  /** Slurm rejects this name, whereas an empty list would restrict nothing. */
  private static final String INVALID_NODE_NAME = "ringside-cleared-no-host";

  @Parameters(paramLabel = "RUN", description = "The run's folder, which holds run.json.")
  private Path folder = Path.of("");

  @Option(names = "--bad", description = "One line for --exclude: the bad and the untested hosts.")
  private boolean bad;

  @Option(names = "--good", description = "One line for --nodelist. Fails if no host is good.")
  private boolean good;

  @Option(names = "--drain", description = "An scontrol line for each bad host. None is run.")
  private boolean drain;

  @Override
  public Integer call() {
    if (Stream.of(bad, good, drain).filter(given -> given).count() > 1) {
      throw new BadInput("give only one of --bad, --good and --drain.");
    }
    List<HostVerdict> all = Reports.read(StoredRun.open(folder)).hosts();
    if (all.isEmpty() && (bad || good)) {
      return printInvalidList("This run names no host");
    }
    if (all.isEmpty()) {
      RunConsole.printWarning("This run names no host.");
    } else if (bad || good || drain) {
      return printList(all);
    } else {
      System.out.print(HostGrid.of(all).plainText());
    }
    return ExitCode.OK;
  }

  private int printList(List<HostVerdict> all) {
    List<HostVerdict> selected =
        all.stream()
            .filter(host ->
                good
                    ? host.health() == HostVerdict.Health.GOOD
                    : host.isBad() || (bad && host.isOpen()))
            .toList();
    List<HostVerdict> listed =
        selected.stream().filter(host -> SlurmLists.isNodeName(host.host())).toList();
    warnOf(
        "Slurm would misread these names, so they are left out",
        selected.stream().filter(host -> !SlurmLists.isNodeName(host.host())));
    warnOf(
        "These are untested, so --bad lists them, and --good and --drain do not",
        all.stream().filter(HostVerdict::isOpen));
    if (drain) {
      listed.stream().map(SlurmLists::drainLine).forEach(System.out::println);
    } else if (!listed.isEmpty()) {
      System.out.println(SlurmLists.nodeList(listed));
    } else if (good) {
      return printInvalidList("No host is good");
    }
    return ExitCode.OK;
  }

  private int printInvalidList(String cause) {
    System.out.println(INVALID_NODE_NAME);
    System.err.println(
        "%s, so the list holds a name that Slurm rejects. For the reasons, run: hosts %s"
            .formatted(cause, folder));
    return ExitCode.GATE_FAILED;
  }

  private static void warnOf(String why, Stream<HostVerdict> hosts) {
    List<String> names = hosts.map(HostVerdict::host).toList();
    if (!names.isEmpty()) {
      RunConsole.printWarning(Phrases.oneLine(why + ": " + Phrases.list(names) + "."));
    }
  }
}
