package ringside.rank.backend.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ringside.machine.ffi.CFunction;
import ringside.machine.ffi.Environment;
import ringside.machine.ffi.Loader;
import ringside.machine.ffi.RawMemory;
import ringside.machine.survey.GpuStack;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.plan.Workload.Transfer;

/**
 * What Open MPI can do with a GPU's pointers. It crashes on one that it cannot handle, and its own
 * answer tells little more than how it was built, so the parts that it runs with are looked at too.
 *
 * @param api {@code cuda} or {@code rocm}
 * @param claims the library's own answer
 * @param major its version
 * @param layer its messaging layer, with the transport under {@code cm}: {@code ucx}, {@code
 *     cm/ofi}
 * @param components those that it has kept open, such as {@code btl/tcp}
 * @param ucxHasModule whether UCX has loaded its module for this GPU
 * @param variables the process's, by name
 */
public record MpiAwareness(
    String api,
    boolean claims,
    int major,
    String layer,
    Set<String> components,
    boolean ucxHasModule,
    Function<String, Optional<String>> variables) {

  /** Of {@code mca_component_name}, in the struct that every component of 4 and 5 starts with. */
  private static final int COMPONENT_NAME_AT = 84;

  /** Under ob1 only smcuda and tcp take a GPU's pointers. Each of these goes before tcp. */
  private static final List<String> WITHIN_HOST = List.of("btl/vader", "btl/sm");

  private static final List<String> BETWEEN_HOSTS =
      List.of("btl/openib", "btl/ofi", "btl/uct", "btl/usnic", "btl/ugni", "btl/portals4");

  private static final String SMCUDA = "btl/smcuda";
  private static final List<String> HOST_REDUCERS = List.of("coll/cuda", "coll/accelerator");
  private static final List<String> OFFLOADERS = List.of("coll/hcoll", "coll/ucc");

  /** Call after {@code MPI_Init}. */
  public static MpiAwareness ofThisProcess(GpuStack vendor, Mpi mpi) {
    String api = vendor == GpuStack.NVIDIA ? "cuda" : "rocm";
    long query = Loader.symbol("MPIX_Query_" + api + "_support");
    long switchedOn = vendor == GpuStack.NVIDIA ? Loader.symbol("opal_cuda_support") : 0;
    String pml = nameOf(Loader.symbol("mca_pml_base_selected_component"));
    long mtl = Loader.symbol("ompi_mtl_base_selected_component");
    return new MpiAwareness(
        api,
        query != 0
            && (int) function(query).call() == 1
            && (switchedOn == 0 || RawMemory.ALL.get(JAVA_BOOLEAN, switchedOn)),
        mpi.major(),
        pml.equals("cm") && mtl != 0 ? "cm/" + nameOf(RawMemory.ALL.get(JAVA_LONG, mtl)) : pml,
        Stream.of(WITHIN_HOST, BETWEEN_HOSTS, List.of(SMCUDA), HOST_REDUCERS, OFFLOADERS)
            .flatMap(List::stream)
            .filter(MpiAwareness::isOpen)
            .collect(toSet()),
        hasLoaded("libuct_" + api),
        Environment::get);
  }

  /** Why this transfer cannot be given the GPU's pointers, if that is so. */
  Optional<String> obstacle(Transfer transfer, boolean crossesHosts) {
    if (!claims) {
      return Optional.of("this MPI is not GPU-aware");
    }
    return inTransport(crossesHosts).or(() -> inOp(transfer));
  }

  /** What becomes of a reduction that is given the GPU's pointers. */
  String reductionNote() {
    return "Open MPI copies to the host and back to reduce"
        + (anyOpen(OFFLOADERS).isPresent() ? ", unless HCOLL or UCC takes the call" : "");
  }

  private Optional<String> inTransport(boolean crossesHosts) {
    if (layer.equals("ucx")) {
      return unless(ucxReachesGpus(), "MPI runs over ucx without " + api + " support");
    }
    if (api.equals("rocm")) {
      return Optional.of("MPI runs over " + layer + ", and supports rocm only over ucx");
    }
    return switch (layer) {
      case "ob1" -> {
        boolean smcuda = components.contains(SMCUDA);
        yield anyOpen(smcuda ? List.of() : WITHIN_HOST)
            .or(() -> anyOpen(smcuda && !crossesHosts ? List.of() : BETWEEN_HOSTS))
            .map(btl -> "MPI runs over ob1 with " + btl + ", which takes no cuda memory");
      }
      case "cm/ofi" ->
          unless(major >= 5, "MPI runs over cm/ofi, which is cuda-aware from Open MPI 5");
      case "cm/psm2" ->
          unless(
              !variables.apply("PSM2_CUDA").equals(Optional.of("0")),
              "MPI runs over cm/psm2 with PSM2_CUDA=0");
      default -> Optional.of("MPI runs over " + layer + " without cuda support");
    };
  }

  private Optional<String> inOp(Transfer transfer) {
    Op op = transfer.op();
    boolean betweenTwo = op == Op.PT2PT || op == Op.SENDRECV;
    if (betweenTwo ? transfer.inPlace() : transfer.nonBlocking()) {
      return Optional.of("Open MPI's GPU support leaves out this form of the op");
    }
    // It copies one block to the host, and then reads one for each rank there.
    if (op == Op.REDUCE_SCATTER && transfer.inPlace()) {
      return Optional.of("Open MPI overruns its buffer in this op in place on GPUs");
    }
    if (!op.has(Op.Trait.REDUCES)) {
      return Optional.empty();
    }
    return unless(anyOpen(HOST_REDUCERS).isPresent(), "this MPI cannot reduce GPU memory")
        .or(() ->
            unless(
                transfer.reduction() != Reduction.AVG && !HalfFloatOps.covers(transfer.dtype()),
                "the reduction is computed on the host"));
  }

  private static Optional<String> unless(boolean fine, String obstacle) {
    return fine ? Optional.empty() : Optional.of(obstacle);
  }

  private Optional<String> anyOpen(List<String> names) {
    return names.stream().filter(components::contains).findFirst();
  }

  private boolean ucxReachesGpus() {
    String transports = variables.apply("UCX_TLS").orElse("all");
    boolean excludes = transports.startsWith("^");
    List<String> named = List.of(transports.substring(excludes ? 1 : 0).split(",", -1));
    return ucxHasModule
        && Stream.of("all", api, api + "_copy").anyMatch(named::contains) != excludes;
  }

  private static String nameOf(long component) {
    return component == 0 ? "unknown" : RawMemory.ALL.getString(component + COMPONENT_NAME_AT);
  }

  private static boolean hasLoaded(String library) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/self/maps")), UTF_8).contains(library);
    } catch (IOException _) {
      return false;
    }
  }

  // A component that is not built, is left out or finds no hardware has no group of parameters.
  private static boolean isOpen(String component) {
    long find = Loader.symbol("mca_base_var_group_find");
    String[] parts = component.split("/", 2);
    try (Arena arena = Arena.ofConfined()) {
      long project = arena.allocateFrom(parts[0].equals("btl") ? "opal" : "ompi").address();
      long framework = arena.allocateFrom(parts[0]).address();
      return find != 0
          && (int) function(find).call(project, framework, arena.allocateFrom(parts[1]).address())
              >= 0;
    }
  }

  private static CFunction function(long address) {
    return new CFunction(MemorySegment.ofAddress(address));
  }
}
