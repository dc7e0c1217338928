package ringside.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;

/** The right to write a run. The kernel takes it back when its process ends, however it ends. */
public final class RunLock implements AutoCloseable {
  private final FileChannel channel;

  private RunLock(Path folder) {
    try {
      Path samples = Files.createDirectories(folder.resolve(RunFiles.SAMPLES));
      channel = FileChannel.open(samples.resolve(".lock"), CREATE, WRITE, NOFOLLOW_LINKS);
    } catch (IOException e) {
      throw RunWriter.cannotWrite(folder, e);
    }
  }

  /** For a folder just claimed, which is this process's even where the file system has no locks. */
  public static RunLock onNewRun(Path folder) {
    RunLock lock = new RunLock(folder);
    try {
      lock.take(folder);
    } catch (IOException noLocks) {
      // Then nobody else can lock the run either.
    }
    return lock;
  }

  /** For a run that exists. Read it again once the lock is held. */
  public static RunLock onStoredRun(Path folder) {
    StoredRun.open(folder);
    RunLock lock = new RunLock(folder);
    try {
      lock.take(folder);
      return lock;
    } catch (IOException e) {
      lock.close();
      throw new CannotRun(
          "cannot lock %s (%s), so it may still be running. Copy it to a file system with locks, and use the copy."
              .formatted(folder, e.getMessage()),
          e);
    }
  }

  private void take(Path folder) throws IOException {
    try {
      if (channel.tryLock() != null) {
        return;
      }
    } catch (OverlappingFileLockException heldByThisProcess) {
      // As taken as if another held it.
    }
    close();
    throw new BadInput(
        folder + " is still being written by another process. Wait for it to end, or stop it.");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      // The lock ends with the process at the latest.
    }
  }
}
