package ringside.cli.commands;

import static java.util.stream.Collectors.joining;

import java.util.function.Consumer;
import ringside.fault.CannotRun;
import ringside.machine.survey.GpuSurvey;
import ringside.plan.MpiBinding;
import ringside.run.Secrets;
import ringside.runner.launch.OpenMpi;

/** Finds Open MPI, and proves each binding with two real ranks. */
final class MpiExamination {
  private static final String DIRECT = "direct binding";
  private static final String OFFICIAL = "official binding";

  private MpiExamination() {}

  static void examine(Consumer<Diagnosis> tell) {
    OpenMpi mpi;
    try {
      mpi = OpenMpi.find(System.getenv());
    } catch (CannotRun missing) {
      String lack = String.valueOf(missing.getMessage());
      tell.accept(
          GpuSurvey.take().first(GpuSurvey.State.READY).isPresent()
              ? Diagnosis.limited(
                  "Open MPI", lack + "\nUntil then, scripts run on one GPU, with NCCL or copies.")
              : Diagnosis.failed("Open MPI", lack));
      return;
    }
    tell.accept(
        Diagnosis.ok("Open MPI", mpi.version() + ", " + mpi.mpirun() + ", " + mpi.libmpi()));
    if (examineDirect(tell)) {
      tell.accept(examineOfficial(mpi));
    }
  }

  private static boolean examineDirect(Consumer<Diagnosis> tell) {
    try {
      TrialLaunch trial = TrialLaunch.run(MpiBinding.DIRECT);
      tell.accept(Diagnosis.ok(DIRECT, trial.summary()));
      trial
          .warnings()
          .forEach(warning -> tell.accept(Diagnosis.limited("timings", warning.text())));
      return true;
    } catch (CannotRun fault) {
      tell.accept(Diagnosis.failed(DIRECT, fault.getMessage() + "\n" + advice()));
      return false;
    }
  }

  // Open MPI's own notice, which would name a bad value, does not always arrive.
  private static String advice() {
    String set =
        System.getenv().entrySet().stream()
            .filter(variable -> variable.getKey().startsWith("OMPI_MCA_"))
            .map(variable ->
                variable.getKey() + "=" + Secrets.shown(variable.getKey(), variable.getValue()))
            .sorted()
            .collect(joining(" "));
    return "Mend what those lines name" + (set.isEmpty() ? "." : ", or try without " + set);
  }

  private static Diagnosis examineOfficial(OpenMpi mpi) {
    if (mpi.mpiJar().isEmpty()) {
      return Diagnosis.limited(
          OFFICIAL,
          """
          no mpi.jar with libmpi_java.so; only 'mpiBinding official' needs them.
          For apt's Open MPI, install libopenmpi-dev and run scripts/quickstart.
          Configure any other with --enable-mpi-java.\
          """);
    }
    try {
      return Diagnosis.ok(
          OFFICIAL, TrialLaunch.run(MpiBinding.OFFICIAL).summary() + ", " + mpi.mpiJar().get());
    } catch (CannotRun fault) {
      return Diagnosis.limited(
          OFFICIAL,
          "%s\nReplace %s with one built for this Open MPI, or use mpiBinding direct."
              .formatted(fault.getMessage(), mpi.mpiJar().get()));
    }
  }
}
