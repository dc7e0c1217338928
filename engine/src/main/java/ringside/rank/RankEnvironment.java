package ringside.rank;

import ringside.machine.survey.LauncherVariables;

/** A rank's place in the launch, which the launcher tells it before MPI starts. */
record RankEnvironment(int rank, int size, int localRank, int localSize) {
  static RankEnvironment current() {
    LauncherVariables told = new LauncherVariables(System.getenv());
    return new RankEnvironment(
        told.worldRank(), told.worldSize(), told.localRank(), told.localSize());
  }
}
