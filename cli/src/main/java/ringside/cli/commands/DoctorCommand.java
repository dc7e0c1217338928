package ringside.cli.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;

@Command(
    name = "doctor",
    customSynopsis = CommandName.IN_HELP + " doctor",
    description = "Says what this machine has and lacks, each lack with its fix.")
final class DoctorCommand implements Callable<Integer> {
  /** Looks at one part of the machine, and tells each diagnosis as soon as it has it. */
  interface Examination {
    void examine(Consumer<Diagnosis> tell);
  }

  private static final List<Examination> EXAMINATIONS =
      List.of(DoctorCommand::examineJava, MpiExamination::examine, GpuExamination::examine);

  @Override
  public Integer call() {
    List<Diagnosis.Grade> verdicts = new ArrayList<>();
    for (Examination examination : EXAMINATIONS) {
      examination.examine(diagnosis -> {
        System.out.println(diagnosis.line());
        verdicts.add(diagnosis.verdict());
      });
    }
    boolean failed = verdicts.contains(Diagnosis.Grade.FAILED);
    System.out.println(
        failed ? "\nRingside cannot run here until that is fixed." : "\nRingside can run here.");
    return failed ? ExitCode.CANNOT_RUN : ExitCode.OK;
  }

  // A Java that is too old never gets here: the jar's entry class says what to install.
  private static void examineJava(Consumer<Diagnosis> tell) {
    tell.accept(Diagnosis.ok("Java", Runtime.version() + ", " + System.getProperty("java.home")));
  }
}
