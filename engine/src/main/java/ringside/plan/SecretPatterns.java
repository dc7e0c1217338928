package ringside.plan;

import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What looks like a secret, by its name or by its place in a text. */
public final class SecretPatterns {
  public static final String REDACTED = "(hidden)";

  /** Shorter values, such as {@code 1}, also occur in other text by coincidence. */
  private static final int MIN_DISTINCTIVE_LENGTH = 4;

  /** Names that hide any value. */
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)SECRET|PASSW|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)KEY"
              + "|TOKEN(_|$)|(^|_)(KEY|AUTH|PASS|PWD|COOKIE|JWT)(_|$)");

  /** Names that hide all but ordinary values. PAT is also an algorithm: NCCL_PAT_ENABLE. */
  private static final Pattern LIKELY_NAME =
      Pattern.compile(
          "(?i)WEBHOOK|AUTHORIZATION|BEARER|(^|_)(KEYS|TOKENS|COOKIES|CREDS|SAS|DSN)(_|$)"
              + "|(^|_)(PAT|PW|SIG|SIGNATURE)$"
              // As in SSHPASS and GITHUBTOKEN2, but not BYPASS or InfiniBand's PKEY and RKEY.
              + "|((?<!BY)PASS|(?<!(^|_)[A-Z])KEY|TOKEN|PWD)\\d*(_|$)");

  /** The variables of communication, GPU and math libraries, and of the C and Java runtimes. */
  private static final Pattern LIBRARY_VARIABLE =
      Pattern.compile(
          "(NCCL|RCCL|MSCCL|NVSHMEM|GLOO|TORCH|PYTORCH|UCX|UCC|HCOLL|SHARP|FI|OFI|PSM[23]?|MLX5"
              + "|OMPI|OPAL|PRTE|PMIX|MPICH|MPIR|I_MPI|MV2|MVP|SLURM|HWLOC"
              + "|CUDA|NVIDIA|HIP|HSA|ROCR|ROCM|AMD|GPU|OMP|GOMP|KMP|MKL|DNNL|ONEDNN|ZENDNN"
              + "|MALLOC|LD|LC)_.*|GLIBC_TUNABLES|PATH|LANG|TZ|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS");

  /** A list of numbers, a short word, or a list of paths. */
  private static final Pattern SIMPLE_VALUE =
      Pattern.compile(
          "(?s).{0,3}|[\\w.-]{4,6}|[A-Za-z][a-z_-]{0,11}|[A-Z_]{1,12}"
              + "|(?:-?\\d{1,12}+(?:[.,:-]|[KMG]i?B?$|$))++"
              + "|(?:[~.]*+/[\\w./+@-]*+:?)++");

  private static final Pattern LOGIN_IN_URL =
      Pattern.compile("(://[^/@\\s]+:|https?://)[^/@\\s]+@");

  private static final Pattern ORDINARY =
      Pattern.compile(
          "(?i)[\\d.]{0,6}|true|false|none|null|auto|on|off|yes|no|0x\\p{XDigit}{1,4}|[~.]*/[\\w./-]*|\\$\\{.*|\\(hidden.*");

  /** To the closing quote, or else to a separator. A comma ends it only before another NAME=. */
  private static final String VALUE =
      "['\"]?(?<value>(?<=')[^'\\n]+|(?<=\")[^\"\\n]+|(?!-)[^\\s;&'\"]+?(?=,\\w+=|[\\s;&'\"]|$))";

  // They look ahead, as one value may hold the next name: --export=ALL,TOKEN=x.
  private static final List<Pattern> NAMED =
      Stream.of(
              "(?<![\\w-])(?<name>[\\w-]++)=",
              "(?<![\\w-])(?<name>[\\w-]++)['\"]? *[:=] *(?=['\"]|\\S*\\d)",
              "(?<![\\w-])(?:-+\\w*mca +|-)(?<name>[\\w-]++) +")
          .map(name -> Pattern.compile(name + "(?=" + VALUE + ")"))
          .toList();

  private static final List<Pattern> UNNAMED =
      Stream.of(
              ":(?:\\\\?/){2}[^/@\\s:]*:(?!\\d+/)(?<value>[^\\s'\"]+)@",
              "https?://(?<value>[^/@\\s:]+)@",
              "(?:://hooks\\.[^/\\s]+|/webhook\\w*)/(?<value>[^\\s'\"]{8,})",
              "(?<![\\w-])(?:-[uU] *|--(?:proxy-)?user[ =]+)['\"]?[\\w.@+-]++:(?!//)(?<value>[^\\s'\"]+)",
              "\\bsshpass +-p *['\"]?(?<value>[^\\s'\"]+)",
              "PRIVATE KEY-----(?<value>[^-]{16,})",
              "\\bBasic +(?=[\\w+/]*[\\d=])(?<value>[\\w+/=]{12,})",
              // A random key has both cases and digits; a commit hash has one case.
              "(?<!\\p{Alnum})(?=\\p{Alnum}*\\d)(?=\\p{Alnum}*[a-z])(?=\\p{Alnum}*[A-Z])(?<value>\\p{Alnum}{20,})",
              "(?:\\bBearer|Authorization: *\\w+) +(?<value>[\\w.~+/=-]{8,})",
              "\\b(?<value>(?:gh[pousr]_|github_pat_|glpat-|hf_|sk-|xox[abp]-|AKIA|eyJ)(?=[\\w-]*[A-Z])[\\w.-]{16,})")
          .map(Pattern::compile)
          .toList();

  private static final Pattern URL_PATH =
      Pattern.compile("https?:(?:\\\\?/){2}[^/\\s'\"]++([^\\s'\"]++)");
  private static final Pattern URL_SEGMENT = Pattern.compile("(?<![\\w$.{%~+-])[\\w.%~+-]{8,}+");

  /** Words with a short version number, as in {@code sendMessage} or {@code nccl-2.22}. */
  private static final Pattern READABLE_SEGMENT =
      Pattern.compile(
          "(?:(?:(?:[A-Z]?[a-z]{2,15}+){1,4}+\\d{0,4}+|[A-Z]{1,12}+|[A-Za-z]?\\d{1,8}+|[a-z])?"
              + "(?:[._-]|$)){1,12}+");

  private SecretPatterns() {}

  /** Whether a value is specific enough to be replaced wherever it occurs. */
  public static boolean isDistinctive(String value) {
    return value.length() >= MIN_DISTINCTIVE_LENGTH && !value.matches("(?i)true|false");
  }

  public static boolean isSimpleValue(String value) {
    return SIMPLE_VALUE.matcher(value).matches();
  }

  /** Whether no known library reads this variable, and its value is not evidently harmless. */
  public static boolean isOpaque(String name, String value) {
    return !LIBRARY_VARIABLE.matcher(name).matches()
        && !value.startsWith("(hidden")
        && !isSimpleValue(value);
  }

  /** As a script's variable or parameter, {@code key} is far more often a map's key. */
  public static boolean isGenericKeyName(String name) {
    return name.equals("key") || name.equals("keys");
  }

  /** The secrets in {@code -P name=value}. */
  public static Stream<String> findInParameter(String name, String value) {
    boolean isSecret = isNamed(name, value) && !(isGenericKeyName(name) && isSimpleValue(value));
    // A parameter with a list as its default is split at commas.
    Stream<String> whole =
        isSecret
            ? Stream.concat(Stream.of(value), Stream.of(value.split(",")).map(String::strip))
            : Stream.empty();
    return Stream.concat(whole, within(value)).filter(SecretPatterns::isDistinctive).distinct();
  }

  /** Replaces each of these values that is distinctive, the longest first. */
  public static String redactValues(String text, List<String> values) {
    return values.stream()
        .filter(SecretPatterns::isDistinctive)
        .sorted(Comparator.comparingInt(String::length).reversed())
        .reduce(text, (redacted, value) -> redacted.replace(value, REDACTED));
  }

  /** By the first release's rule, which decides how its runs name and number their secrets. */
  public static boolean isPlainly(String name, String value) {
    return NAME.matcher(name).find() || LOGIN_IN_URL.matcher(value).find();
  }

  public static boolean isNamed(String name, String value) {
    String parts = name.replaceAll("(?<=[a-z])(?=[A-Z])|-", "_");
    return (NAME.matcher(parts).find() || LIKELY_NAME.matcher(parts).find())
        && !ORDINARY.matcher(value).matches();
  }

  /** The secrets within a URL, a connection string, a command line or a sentence. */
  public static Stream<String> within(String text) {
    return Stream.concat(findByPattern(text), findInUrls(text));
  }

  /** Bots, webhooks and signed links carry their key in the path, in no fixed position. */
  private static Stream<String> findInUrls(String text) {
    return URL_PATH
        .matcher(text)
        .results()
        .flatMap(url -> URL_SEGMENT.matcher(url.group(1)).results())
        .map(MatchResult::group)
        .filter(segment -> !READABLE_SEGMENT.matcher(segment).matches());
  }

  private static Stream<String> findByPattern(String text) {
    return Stream.concat(
            NAMED.stream()
                .flatMap(pattern -> pattern.matcher(text).results())
                .filter(found -> isNamed(found.group("name"), found.group("value"))),
            UNNAMED.stream().flatMap(pattern -> pattern.matcher(text).results()))
        .map(found -> found.group("value"));
  }
}
