package ringside.machine.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A square table of devices, as both vendors' tools print it.
 *
 * @param devices the names that head both its columns and its rows, GPUs first
 * @param more the header's words after those names
 */
record GpuMatrix(List<String> devices, List<String> more, List<DeviceRow> rows) {
  static final Pattern HEADER = Pattern.compile("^ *GPU\\d+( +(GPU\\d|NIC\\d|CPU|[a-z]+\\d)| *$)");
  private static final Pattern GPU = Pattern.compile("GPU\\d{1,4}|" + PciDevice.ADDRESS);

  /** A row's cell for each device, and the words after them. */
  record DeviceRow(int line, List<String> cells, List<String> more) {}

  static GpuMatrix read(SavedText text, int headerLine) {
    List<String> header = text.words(headerLine);
    int count = header.contains("CPU") ? header.indexOf("CPU") : header.size();
    List<String> devices = header.subList(0, count);
    text.requireFewDevices(headerLine, count);
    if (!GPU.matcher(devices.getFirst()).matches() || devices.stream().distinct().count() < count) {
      throw text.fault(headerLine, "the header must name each device once, from GPU0 on");
    }
    List<DeviceRow> rows = new ArrayList<>();
    int line = headerLine;
    for (String device : devices) {
      line = text.skipBlank(line + 1);
      if (line == text.lines().size() || !text.words(line).getFirst().equals(device)) {
        throw text.cutOff(line, "the row of " + device + " is missing");
      }
      List<String> words = text.words(line);
      if (words.size() <= count) {
        throw text.cutOff(line, "%s has %s of %s links".formatted(device, words.size() - 1, count));
      }
      rows.add(
          new DeviceRow(line, words.subList(1, count + 1), words.subList(count + 1, words.size())));
    }
    return new GpuMatrix(devices, header.subList(count, header.size()), rows);
  }

  int gpuCount() {
    return (int) devices.stream().takeWhile(GPU.asMatchPredicate()).count();
  }

  /** Of the GPU that heads this row and column. amd-smi's have addresses in place of numbers. */
  int gpuIndex(int place) {
    return pciAddress(place).isEmpty()
        ? Integer.parseInt(devices.get(place).substring("GPU".length()))
        : place;
  }

  /** Empty where the heading is none. */
  String pciAddress(int place) {
    return devices.get(place).startsWith("GPU") ? "" : devices.get(place).toLowerCase(Locale.ROOT);
  }

  String cell(int row, int column) {
    return rows.get(row).cells.get(column);
  }
}
