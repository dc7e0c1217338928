package ringside.reports.importers.trace;

import com.fasterxml.jackson.databind.JsonNode;
import ringside.fault.BadInput;

/**
 * Who wrote a file.
 *
 * @param host empty in older versions
 * @param baseMicros what its times count from, since 1970
 */
public record TraceHeader(
    String file, int rank, int worldSize, String backend, String host, double baseMicros) {
  private static final int MOST_RANKS = 65_536;

  /** Of the members of a file's top object. */
  static TraceHeader of(String file, JsonNode top) {
    JsonNode info = top.path("distributedInfo");
    if (!info.has("rank") || !info.has("world_size")) {
      throw new BadInput(
          file
              + " does not name its rank: it has no distributedInfo. Profile the job after"
              + " init_process_group.");
    }
    int rank = info.path("rank").asInt(-1);
    int world = info.path("world_size").asInt(-1);
    if (rank < 0 || rank >= world || world > MOST_RANKS) {
      throw new BadInput(
          "%s is of rank %s of %s. A rank lies below world_size, which can be up to %s. Export the trace again."
              .formatted(file, info.path("rank"), info.path("world_size"), MOST_RANKS));
    }
    return new TraceHeader(
        file,
        rank,
        world,
        info.path("backend").asText(""),
        top.path("host_name").asText(""),
        top.path("baseTimeNanoseconds").asDouble() / 1000);
  }
}
