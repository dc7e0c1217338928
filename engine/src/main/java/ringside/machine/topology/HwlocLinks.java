package ringside.machine.topology;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** hwloc's matrices of NVLink and XGMI bandwidth. Objects go by their {@code gp_index}. */
final class HwlocLinks {
  private final Map<List<String>, Interconnect> direct = new HashMap<>();
  private final Map<String, Double> toSwitches = new HashMap<>();

  HwlocLinks(SavedText text, XmlElement root) {
    for (XmlElement matrix : root.children()) {
      switch (matrix.get("name")) {
        case "NVLinkBandwidth" -> read(text, matrix, Interconnect.Kind.NVLINK);
        case "XGMIBandwidth" -> read(text, matrix, Interconnect.Kind.XGMI);
        default -> {}
      }
    }
  }

  private void read(SavedText text, XmlElement matrix, Interconnect.Kind kind) {
    List<String> objects = words(matrix, "indexes");
    List<String> values = words(matrix, "u64values");
    if (values.size() != (long) objects.size() * objects.size()
        || !values.stream().allMatch(value -> value.matches("\\d{1,18}"))) {
      throw text.fault(
          matrix.line(),
          "the matrix needs a number for each pair of its %s objects; save the file again with lstopo --of xml"
              .formatted(objects.size()));
    }
    for (int at = 0; at < values.size(); at++) {
      String from = withoutType(objects.get(at / objects.size()));
      String to = objects.get(at % objects.size());
      double gigabytes = Long.parseLong(values.get(at)) / 1e3;
      if (gigabytes > 0 && to.startsWith("PCIDev:")) {
        toSwitches.merge(from, gigabytes, Double::sum);
      } else if (gigabytes > 0) {
        direct.put(List.of(from, withoutType(to)), new Interconnect(kind, gigabytes));
      }
    }
  }

  boolean isEmpty() {
    return direct.isEmpty() && toSwitches.isEmpty();
  }

  // A host's NVSwitches form one fabric, though hwloc does not see the links between them.
  Optional<Interconnect> between(String gpu, String other) {
    double switched =
        Math.min(toSwitches.getOrDefault(gpu, 0.0), toSwitches.getOrDefault(other, 0.0));
    return switched > 0
        ? Optional.of(new Interconnect(Interconnect.Kind.NVLINK, switched))
        : Optional.ofNullable(direct.get(List.of(gpu, other)));
  }

  private static String withoutType(String object) {
    return object.substring(object.indexOf(':') + 1);
  }

  private static List<String> words(XmlElement matrix, String tag) {
    return matrix.children(tag).stream()
        .flatMap(part -> Arrays.stream(part.content().toString().strip().split("\\s+")))
        .toList();
  }
}
