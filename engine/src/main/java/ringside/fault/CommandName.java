package ringside.fault;

/** How the user starts Ringside, for advice. A bundle's Java sets the property. */
public final class CommandName {
  /** The jar's, which the bundled scripts' comments use too. */
  public static final String JAR = "java -jar runner.jar";

  private static final String PROPERTY = "ringside.command";

  public static final String TYPED = System.getProperty(PROPERTY, JAR);

  /** The same for picocli's annotations, which fill it in. */
  public static final String IN_HELP = "${sys:" + PROPERTY + ":-" + JAR + "}";

  private CommandName() {}
}
