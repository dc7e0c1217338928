package ringside.dsl;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Links;
import ringside.plan.Names;
import ringside.plan.Word;
import ringside.plan.Words;

/** The names that a script may use without declaring them. */
final class Vocabulary {
  static final String AFTER_RUN = "afterRun";
  static final String ON_FINISH = "onFinish";
  static final String SIZES = "sizes";
  static final String HOSTFILE = "hostfile";
  static final String ENV = "env";
  static final String EXPECT = "expect";
  static final String EXPERIMENT = "experiment";
  static final String INCLUDE = "include";
  static final String LINKS = "links";
  static final String STEP = "step";
  static final String PARAM = "param";
  static final String EXPERIMENT_FORM = "write this as: experiment('name') { ... }";

  static final List<String> WORDS =
      Stream.concat(
              Words.all().stream().filter(word -> !word.isOption()).map(Word::name),
              Stream.of(
                  LINKS,
                  Links.AMONG.name(),
                  Links.CONCURRENT.name(),
                  Links.PEERS.name(),
                  Links.TOLERANCE.name(),
                  StepDraft.COMPUTE,
                  StepDraft.REPEAT,
                  StepDraft.OVERLAP,
                  StepDraft.SEQUENCE,
                  SIZES,
                  HOSTFILE,
                  ENV,
                  EXPECT,
                  EXPERIMENT,
                  INCLUDE,
                  AFTER_RUN,
                  ON_FINISH,
                  PARAM))
          .toList();

  static final List<String> VALUES =
      Stream.concat(
              Words.all().stream().flatMap(word -> word.values().names().stream()),
              Stream.concat(Stream.of(SizeArguments.MAX), ExpectArguments.METRICS.stream()))
          .distinct()
          .toList();

  // These two lists never grow. Any other name is newer than some scripts, which may use it for
  // their own ends, so it counts as Ringside's only where Groovy finds no other meaning for it.
  private static final Set<String> RESERVED_WORDS =
      folded(
          """
          description launches timeout unit ranks nodes ranksPerHost hosts device mpiBinding affinity
          gpus profile launcher launcherArgs backend groups ops dtypes reductions root inPlace timing
          nonBlocking graphs warmups trials precision budget memoryFactor verify seed links op among
          concurrent sizes hostfile env expect experiment include afterRun param
          """);
  private static final Set<String> RESERVED_VALUES =
      folded(
          """
          GBps auto host cuda hip official direct none socket single single_unique
          socket_unique_interleaved socket_unique_continuous near best zentorch mpirun srun mpi nccl
          all per_host across_hosts blocks stride all_reduce all_gather reduce_scatter all_to_all
          broadcast reduce gather scatter pt2pt sendrecv barrier host_to_device device_to_host
          device_to_device bool int8 uint8 int16 int32 uint32 int64 uint64 float16 bfloat16 float32
          float64 complex64 complex128 float8_e4m3 float8_e5m2 bf16 double float fp16 fp32 half int
          long sum prod min max avg isolated pipelined median p99 algbw busbw alpha beta no_slow_links
          no_slow_groups
          """);

  private Vocabulary() {}

  private static Set<String> folded(String names) {
    return Set.copyOf(List.of(Names.fold(names).split("\\s+")));
  }

  /** Whether it is a word, whatever else the script means by it. */
  static boolean isReservedWord(String typed) {
    return RESERVED_WORDS.contains(Names.fold(typed));
  }

  static boolean isReservedValue(String typed) {
    return RESERVED_VALUES.contains(Names.fold(typed));
  }

  /** Whether it is a word only where the script has no other use for it. */
  static boolean isSoftWord(String typed) {
    return !isReservedWord(typed)
        && (spelling(typed).isPresent()
            || LinksDraft.word(typed).isPresent()
            || StepDraft.word(typed).isPresent());
  }

  /** The usual spelling of a word. */
  static Optional<String> spelling(String typed) {
    return WORDS.stream().filter(word -> Names.fold(word).equals(Names.fold(typed))).findAny();
  }

  static Optional<Word<?>> setting(String typed) {
    return spelling(typed)
        .flatMap(name -> Words.all().stream().filter(word -> word.name().equals(name)).findAny());
  }

  static boolean isValue(String typed) {
    return VALUES.stream().anyMatch(value -> Names.fold(value).equals(Names.fold(typed)));
  }

  static BadInput needsValue(String word) {
    return new BadValue(
        word, word + " needs a value on the same line: " + word + " VALUE, or " + word + "(...)");
  }
}
