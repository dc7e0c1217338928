package ringside.dsl;

import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Bytes;
import ringside.plan.Traffic;
import ringside.plan.TrafficMatrix;

/** A traffic matrix as nccl-tests' {@code alltoallv_perf} reads it: a square of byte counts. */
final class MatrixFile {
  static final String OPTION = "matrix";

  private static final TextFile MATRICES =
      new TextFile("traffic matrix", 2 << 20, "use fewer ranks in a group");
  private static final long MOST_CELL_BYTES = 1024 * Bytes.GIB;

  private MatrixFile() {}

  static TrafficMatrix read(String name, Path script) {
    Path file = TextFile.find(name, script, MatrixFile::cells);
    return TrafficMatrix.of(String.valueOf(file.getFileName()), cells(file));
  }

  private static List<List<Long>> cells(Path file) {
    try {
      return parse(file.toString(), MATRICES.read(file));
    } catch (NoSuchFileException missing) {
      throw new BadInput(
          "no traffic matrix at " + file + "; give its path from the script's folder");
    }
  }

  static List<List<Long>> parse(String file, String text) {
    List<List<Long>> rows = new ArrayList<>();
    List<String> lines = text.lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at).replaceAll("[\\h\\uFEFF\\u200B\\x1A]+", " ").strip();
      String place = file + ":" + (at + 1) + ": ";
      if (!line.isEmpty()) {
        rows.add(Stream.of(line.split(" ", -1)).map(cell -> bytes(cell, place)).toList());
        if (rows.getLast().size() != rows.getFirst().size()) {
          throw new BadInput(
              "%sthis row has %s numbers, and the first has %s; give each row one for each rank"
                  .formatted(place, rows.getLast().size(), rows.getFirst().size()));
        }
      }
    }
    if (rows.isEmpty() || rows.size() != rows.getFirst().size()) {
      throw new BadInput(
          "%s has %s rows of %s numbers; write a square, with a row of bytes for each sender"
              .formatted(file, rows.size(), rows.isEmpty() ? 0 : rows.getFirst().size()));
    }
    if (rows.size() > TrafficMatrix.MOST_RANKS) {
      throw new BadInput(
          "%s has %s rows, and %s is the most; use smaller groups"
              .formatted(file, rows.size(), TrafficMatrix.MOST_RANKS));
    }
    return rows;
  }

  private static long bytes(String cell, String place) {
    if (!cell.matches("\\+?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,3})?")
        || Double.parseDouble(cell) > MOST_CELL_BYTES) {
      throw new BadInput(
          "%s'%.40s' is no number of bytes from 0 to %s; write plain numbers with blanks between them"
              .formatted(place, cell, Bytes.text(MOST_CELL_BYTES)));
    }
    return (long) Double.parseDouble(cell) / Traffic.UNIT * Traffic.UNIT;
  }
}
