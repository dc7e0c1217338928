package ringside.rank.device.cuda;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import jcuda.NativePointerObject;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import ringside.rank.device.RuntimeApi;
import ringside.rank.device.StreamCalls;

/** The timed calls through JCuda. */
final class JCudaCalls implements StreamCalls {
  /** JCuda hides the address in its objects, and timed calls must reuse those. */
  private static final VarHandle RAW = rawAddress();

  private final CudaDriver driver;
  private final CUdeviceptr target = new CUdeviceptr();
  private final CUdeviceptr source = new CUdeviceptr();
  private final CUstream queue = new CUstream();
  private final CUevent first = new CUevent();
  private final CUevent second = new CUevent();
  private final CUgraphExec executable = new CUgraphExec();
  private final float[] millis = new float[1];

  JCudaCalls(CudaDriver driver) {
    this.driver = driver;
  }

  @Override
  public void copy(long to, long from, long bytes, long stream) {
    driver.check(
        JCudaDriver.cuMemcpyAsync(at(target, to), at(source, from), bytes, at(queue, stream)),
        "cuMemcpyAsync");
  }

  @Override
  public boolean isIdle(long stream) {
    int status = JCudaDriver.cuStreamQuery(at(queue, stream));
    if (status == RuntimeApi.NOT_READY) {
      return false;
    }
    driver.check(status, "cuStreamQuery");
    return true;
  }

  @Override
  public void recordEvent(long event, long stream) {
    driver.check(JCudaDriver.cuEventRecord(at(first, event), at(queue, stream)), "cuEventRecord");
  }

  @Override
  public void awaitEvent(long stream, long event) {
    driver.check(
        JCudaDriver.cuStreamWaitEvent(at(queue, stream), at(first, event), 0), "cuStreamWaitEvent");
  }

  @Override
  public float millisBetween(long start, long end) {
    driver.check(
        JCudaDriver.cuEventElapsedTime(millis, at(first, start), at(second, end)),
        "cuEventElapsedTime");
    return millis[0];
  }

  @Override
  public void launch(long graph, long stream) {
    driver.check(
        JCudaDriver.cuGraphLaunch(at(executable, graph), at(queue, stream)), "cuGraphLaunch");
  }

  private static <T extends NativePointerObject> T at(T object, long address) {
    RAW.set((NativePointerObject) object, address);
    return object;
  }

  private static VarHandle rawAddress() {
    try {
      return MethodHandles.privateLookupIn(NativePointerObject.class, MethodHandles.lookup())
          .findVarHandle(NativePointerObject.class, "nativePointer", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("JCuda has changed", e);
    }
  }
}
