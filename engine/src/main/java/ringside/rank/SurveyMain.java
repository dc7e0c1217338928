package ringside.rank;

import java.nio.charset.StandardCharsets;
import ringside.machine.survey.GpuViews;
import ringside.machine.survey.HostSurvey;
import ringside.wire.Frames;
import ringside.wire.Message;
import ringside.wire.Serial;

/** Describes its host to the runner. The launcher starts one on each, and none of them uses MPI. */
public final class SurveyMain {
  private static final int LINE_BYTES = 1024;

  private SurveyMain() {}

  // All hosts write at once, and mpirun passes on what it reads, 4096 bytes at a time. Standard
  // error is a pipe, so with lines of one length no read ends inside a line.
  public static void main(String[] wanted) {
    HostSurvey host = HostSurvey.ofThisHost(Serial.fromLine(wanted[0], GpuViews.Wanted.class));
    int place = RankEnvironment.current().rank();
    for (String line : Frames.lines(place, new Message.Surveyed(place, host))) {
      String padded = line + " ".repeat(LINE_BYTES - 1 - line.length()) + "\n";
      System.err.writeBytes(padded.getBytes(StandardCharsets.US_ASCII));
      System.err.flush();
    }
  }
}
