package ringside.reports.importers.trace;

import static java.nio.charset.CodingErrorAction.REPLACE;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import ringside.fault.BadInput;
import ringside.fault.LimitExceeded;
import ringside.plan.LimitedInput;
import ringside.plan.UserText;
import ringside.reports.importers.InputFiles;

/** Reads files, folders and tar archives, gzipped or not. */
public final class TraceFiles {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int TAR_HEADER_BYTES = 512;

  private final GroupTable.MemberLists lists = new GroupTable.MemberLists();
  private final List<RankTrace> ranks = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();
  private int calls;
  private int stepCount;

  private TraceFiles() {}

  /** A file that was asked for by name must be a trace. One that was only found is left out. */
  public static JobTrace read(List<Path> given) {
    TraceFiles all = new TraceFiles();
    Set<Path> seen = new HashSet<>();
    for (Path path : given) {
      for (Path file : InputFiles.in(path, "trace")) {
        if (seen.add(file.toAbsolutePath())) {
          all.read(file, Files.isDirectory(path));
        }
      }
    }
    if (all.ranks.isEmpty()) {
      throw new BadInput(
          all.leftOut.isEmpty()
              ? given.getFirst() + " holds no file. Give the traces, or their folder."
              : "no trace can be read. " + all.leftOut.getFirst());
    }
    return JobTrace.of(all.ranks, all.leftOut);
  }

  private void read(Path file, boolean wasFound) {
    String name = file.toString();
    // Files.newInputStream cannot tell what a pipe has available.
    try (LimitedInput stored = new LimitedInput(new FileInputStream(file.toFile()))) {
      InputStream plain = decompressIfGzip(stored, stored, name);
      byte[] start = peek(plain, TAR_HEADER_BYTES);
      if (TarArchiveInputStream.matches(start, start.length)) {
        readArchive(name, stored, new LimitedInput(plain));
      } else {
        readTrace(name, plain, wasFound);
      }
    } catch (IOException fault) {
      refuse(unreadable(name, fault), name, wasFound);
    }
  }

  private void readArchive(String name, LimitedInput stored, LimitedInput archive)
      throws IOException {
    // The library holds a long name or a pax header in memory, whatever its size.
    int maxHeaderBytes = TraceLimit.ENTRY_HEADER_BYTES.getMaximum();
    String headerMessage = TraceLimit.ENTRY_HEADER_BYTES.formatMessage(name);
    archive.limitNextBytes(maxHeaderBytes, headerMessage);
    TarArchiveInputStream tar = new TarArchiveInputStream(archive);
    int entryCount = 0;
    for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
      TraceLimit.ARCHIVE_ENTRIES.checkCount(++entryCount, name);
      TraceLimit.ENTRY_NAME_CHARACTERS.checkCount(entry.getName().length(), name);
      archive.limitNextBytes(entry.getSize() + maxHeaderBytes, headerMessage);
      if (entry.isFile() && !entry.getName().matches("(.*/)?\\.[^/]*")) {
        readTrace(name + ":" + entry.getName(), decompressIfGzip(stored, tar, name), true);
      }
    }
  }

  private void readTrace(String name, InputStream bytes, boolean wasFound) {
    try {
      ranks.add(TraceParser.read(name, UserText.reader(bytes, REPLACE), lists));
      calls += ranks.getLast().calls().size();
      stepCount += ranks.getLast().steps().size();
    } catch (BadInput fault) {
      refuse(fault, name, wasFound);
    } catch (IOException fault) {
      refuse(unreadable(name, fault), name, wasFound);
    }
    TraceLimit.CALLS.checkCount(calls, name);
    TraceLimit.TOTAL_STEPS.checkCount(stepCount, name);
  }

  /** A trace past a limit is never left out: its rank may be the late one. */
  private void refuse(BadInput fault, String name, boolean wasFound) {
    if (!wasFound || fault instanceof LimitExceeded) {
      throw fault;
    }
    leftOut.add(fault.text());
    TraceLimit.SKIPPED_FILES.checkCount(leftOut.size(), name);
  }

  private static BadInput unreadable(String name, IOException fault) {
    return fault instanceof EOFException
        ? TraceParser.cutOff(name)
        : new BadInput(
            "%s cannot be read (%s). Check the file and its rights."
                .formatted(name, fault.getMessage()));
  }

  private static InputStream decompressIfGzip(LimitedInput stored, InputStream bytes, String name)
      throws IOException {
    InputStream buffered = new BufferedInputStream(bytes, BUFFER_BYTES);
    byte[] start = peek(buffered, 2);
    return GzipCompressorInputStream.matches(start, start.length)
        ? stored.decompress(buffered, name)
        : buffered;
  }

  private static byte[] peek(InputStream bytes, int count) throws IOException {
    bytes.mark(count);
    byte[] start = bytes.readNBytes(count);
    bytes.reset();
    return start;
  }
}
