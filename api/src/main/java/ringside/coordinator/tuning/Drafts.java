package ringside.coordinator.tuning;

import java.nio.file.Path;
import ringside.plan.Names;
import ringside.plan.Plan;
import ringside.reports.TuningReports;

/** Files of rules that are on trial. They stay in the tuning's run, named by what they hold. */
record Drafts(Path folder) {
  Path save(Plan.Source file) {
    Path path = resolve(Names.digest(file.text()) + "-" + file.path());
    TuningReports.write(path, file.text());
    return path;
  }

  Path resolve(String name) {
    return folder.resolve(name).toAbsolutePath().normalize();
  }
}
