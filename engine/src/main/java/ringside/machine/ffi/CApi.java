package ringside.machine.ffi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that is assumed of a C header, in one place, so that a test can hold it against the real. */
public final class CApi {
  private final List<Prototype> functions = new ArrayList<>();
  private final Map<String, Integer> constants = new LinkedHashMap<>();

  /** Declares a function that returns a status. */
  public Prototype function(String name, MemoryLayout... arguments) {
    return declare(name, FunctionDescriptor.of(JAVA_INT, arguments));
  }

  /** Declares a function that returns a string. */
  public Prototype textFunction(String name, MemoryLayout... arguments) {
    return declare(name, FunctionDescriptor.of(ADDRESS, arguments));
  }

  /** Declares a function that takes and returns nothing. */
  public Prototype procedure(String name) {
    return declare(name, FunctionDescriptor.ofVoid());
  }

  /** Declares the value of a C expression, such as an enum's name or a {@code sizeof}. */
  public int constant(String expression, int value) {
    constants.put(expression, value);
    return value;
  }

  public List<Prototype> functions() {
    return List.copyOf(functions);
  }

  public Map<String, Integer> constants() {
    return Map.copyOf(constants);
  }

  private Prototype declare(String name, FunctionDescriptor descriptor) {
    Prototype function = new Prototype(name, descriptor);
    functions.add(function);
    return function;
  }
}
