package ringside.rank.backend.mpi;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ringside.fault.CannotRun;

/**
 * The classes of Open MPI's {@code mpi.jar}. They are found by name, because the jar must match the
 * user's library and so can be neither bundled nor built against.
 */
final class MpiJar {
  /** Every argument that a method of {@code mpi.Comm} takes, in the order of {@link #UNIFORM}. */
  enum Argument {
    COMM,
    SEND,
    RECEIVE,
    COUNT,
    TYPE,
    OP,
    ROOT,
    DESTINATION,
    SOURCE,
    TAG,
    SEND_COUNTS,
    SEND_STARTS,
    RECEIVE_COUNTS,
    RECEIVE_STARTS
  }

  private static final MethodType UNIFORM =
      MethodType.methodType(
          Object.class,
          Object.class,
          ByteBuffer.class,
          ByteBuffer.class,
          int.class,
          Object.class,
          Object.class,
          int.class,
          int.class,
          int.class,
          int.class,
          int[].class,
          int[].class,
          int[].class,
          int[].class);

  private static final Map<String, MethodHandle> METHODS = new HashMap<>();

  private MpiJar() {}

  private interface Reflective<T> {
    T get() throws ReflectiveOperationException;
  }

  static void initialize() {
    reflect(
        () -> type("MPI").getMethod("Init", String[].class).invoke(null, (Object) new String[0]));
  }

  static String path() {
    return reflect(() -> type("MPI").getProtectionDomain().getCodeSource().getLocation().getPath());
  }

  /** A datatype or reduction, such as {@code MPI.FLOAT}. */
  static Object constant(String name) {
    return reflect(() -> type("MPI").getField(name).get(null));
  }

  /** Java's view of a communicator that exists already. */
  static Object communicator(long handle) {
    return reflect(() -> {
      Constructor<?> wrap = type("Intracomm").getDeclaredConstructor(long.class);
      wrap.setAccessible(true);
      return wrap.newInstance(handle);
    });
  }

  /** Java's view of a user-defined reduction that exists already. */
  static Object reduction(long handle) {
    return reflect(() -> {
      Object op =
          type("Op").getConstructor(type("UserFunction"), boolean.class).newInstance(null, true);
      Field field = type("Op").getDeclaredField("handle");
      field.setAccessible(true);
      field.setLong(op, handle);
      return op;
    });
  }

  /** A method of {@code mpi.Request} without arguments, taking an {@code Object}. */
  static MethodHandle ofRequest(String name, Class<?> result) {
    return reflect(() ->
        MethodHandles.publicLookup()
            .findVirtual(type("Request"), name, MethodType.methodType(result))
            .asType(MethodType.methodType(result, Object.class)));
  }

  /**
   * A method of {@code mpi.Comm}, adapted to take all of {@link Argument}. One handle serves every
   * point and its rehearsal, so the code compiled for it stays in use.
   */
  static MethodHandle method(String name, List<Argument> arguments) {
    return METHODS.computeIfAbsent(name + arguments, _ -> reflect(() -> adapt(name, arguments)));
  }

  private static MethodHandle adapt(String name, List<Argument> arguments)
      throws ReflectiveOperationException {
    Class<?>[] declared = new Class<?>[arguments.size()];
    int[] order = new int[arguments.size() + 1];
    for (int index = 0; index < declared.length; index++) {
      Argument argument = arguments.get(index);
      order[index + 1] = List.of(Argument.values()).indexOf(argument);
      declared[index] =
          switch (argument) {
            // Non-blocking methods take direct buffers alone; the others take arrays too.
            case SEND, RECEIVE -> name.startsWith("i") ? Buffer.class : Object.class;
            case TYPE -> type("Datatype");
            case OP -> type("Op");
            case SEND_COUNTS, SEND_STARTS, RECEIVE_COUNTS, RECEIVE_STARTS -> int[].class;
            default -> int.class;
          };
    }
    MethodHandle method =
        MethodHandles.publicLookup().unreflect(type("Comm").getMethod(name, declared));
    List<Class<?>> passed =
        Arrays.stream(order).<Class<?>>mapToObj(UNIFORM::parameterType).toList();
    return MethodHandles.permuteArguments(
        method.asType(MethodType.methodType(Object.class, passed)), UNIFORM, order);
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName("mpi." + name);
  }

  private static <T> T reflect(Reflective<T> action) {
    try {
      return action.get();
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      throw new CannotRun(
          "Open MPI's Java bindings do not work (%s). Use an mpi.jar that matches the library, or mpiBinding direct."
              .formatted(cause),
          e);
    }
  }
}
