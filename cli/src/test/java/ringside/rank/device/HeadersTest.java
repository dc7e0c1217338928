package ringside.rank.device;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.cli.GpuDoubles;
import ringside.machine.ffi.CApi;
import ringside.machine.ffi.Prototype;

/** A C++ compiler says what the vendors' headers hold for all that the bindings assume. */
class HeadersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "ringside.rank.device.cuda.CudaDriver, cuda.h, CUDA_ERROR_NOT_READY",
    "ringside.rank.device.cuda.Nvml, nvml.h, sizeof(nvmlPciInfo_t)",
    "ringside.rank.device.hip.HipRuntime, hip/hip_runtime_api.h, hipMemcpyDefault",
    "ringside.rank.device.hip.Hiprtc, hip/hiprtc.h, HIPRTC_SUCCESS",
    "ringside.rank.backend.nccl.Nccl, nccl.h, ncclFloat8e5m2"
  })
  void everyConstantSizeAndSignatureIsTheHeaders(String binding, String header, String oneOfThem)
      throws ReflectiveOperationException, IOException {
    // These declare their parts of NCCL.
    for (String part : List.of("Elements", "NcclMemory", "RegisteredBuffers")) {
      Class.forName("ringside.rank.backend.nccl." + part);
    }
    var field = Class.forName(binding).getDeclaredField("API");
    field.setAccessible(true);
    CApi api = (CApi) field.get(null);
    List<String> assumed = new ArrayList<>();
    StringBuilder program = new StringBuilder("#include <" + header + ">\n");
    program.append("#include \"header_check.h\"\nint main() {\n");
    api.constants()
        .forEach((expression, value) -> {
          assumed.add(expression + " = " + value);
          program.append("CONSTANT(" + expression + ");\n");
        });
    for (Prototype function : api.functions()) {
      assumed.add(function.name() + ": " + shape(function));
      program.append("FUNCTION(" + function.name() + ");\n");
    }
    Files.writeString(folder.resolve("check.cc"), program + "}\n");

    GpuDoubles.make(folder.resolve("check").toString());

    assertThat(api.constants()).containsKey(oneOfThem);
    assertThat(GpuDoubles.run(folder.resolve("check").toString()).lines())
        .containsExactlyElementsOf(assumed);
  }

  @ParameterizedTest
  @CsvSource({
    "first_wrong,sm_70",
    "first_wrong,sm_90",
    "first_wrong,sm_100",
    "busy,sm_70",
    "busy,sm_100"
  })
  void nvidiasAssemblerTakesTheKernel(String name, String gpu) {
    GpuDoubles.make("all");
    String kernel =
        System.getProperty("ringside.root")
            + "/engine/src/main/resources/ringside/rank/device/cuda/"
            + name
            + ".ptx";
    Path code = folder.resolve("kernel.cubin");

    GpuDoubles.run(
        GpuDoubles.SDK + "-ptxas/bin/ptxas",
        "-Werror",
        "-arch=" + gpu,
        kernel,
        "-o",
        code.toString());

    assertThat(code).isNotEmptyFile();
  }

  private static String shape(Prototype function) {
    return function.descriptor().returnLayout().map(HeadersTest::shape).orElse("void")
        + function.descriptor().argumentLayouts().stream()
            .map(argument -> " " + shape(argument))
            .collect(joining());
  }

  private static String shape(MemoryLayout layout) {
    boolean real = layout instanceof ValueLayout.OfFloat || layout instanceof ValueLayout.OfDouble;
    return (layout instanceof GroupLayout ? "struct" : real ? "float" : "word") + layout.byteSize();
  }
}
