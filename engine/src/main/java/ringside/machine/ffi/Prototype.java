package ringside.machine.ffi;

import java.lang.foreign.FunctionDescriptor;

/** A C function's name and signature. */
public record Prototype(String name, FunctionDescriptor descriptor) {
  /** Readies arguments for {@link CFunction#callPadded}, which cannot check their number. */
  public long[] arguments(long... values) {
    if (values.length != descriptor.argumentLayouts().size()) {
      throw new IllegalArgumentException(values.length + " arguments for " + name + descriptor);
    }
    return CFunction.padded(values);
  }
}
