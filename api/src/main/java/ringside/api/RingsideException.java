package ringside.api;

import java.util.function.Supplier;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.ExitCode;

/** Something was refused. The message names the cause and the fix, as the command line does. */
public final class RingsideException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** 2 or 3. */
  private final int exitCode;

  RingsideException(BadInput fault) {
    super(fault.text(), fault);
    exitCode = ExitCode.BAD_INPUT;
  }

  RingsideException(CannotRun fault) {
    super(fault.getMessage(), fault);
    exitCode = ExitCode.CANNOT_RUN;
  }

  static <T> T translating(Supplier<T> work) {
    try {
      return work.get();
    } catch (BadInput fault) {
      throw new RingsideException(fault);
    } catch (CannotRun fault) {
      throw new RingsideException(fault);
    }
  }

  /** 2 if a script, an option or a file is wrong; 3 if this machine cannot do what was asked. */
  public int exitCode() {
    return exitCode;
  }
}
