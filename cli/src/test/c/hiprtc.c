// libhiprtc.so. Its "code" is the source, which only the HIP double loads.
#include "gpu.h"
#include <hip/hiprtc.h>
#include <stdlib.h>
#include <string.h>

const char *hiprtcGetErrorString(hiprtcResult status) {
  return status == HIPRTC_ERROR_COMPILATION ? "HIPRTC_ERROR_COMPILATION" : "HIPRTC_ERROR";
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name,
                                 int header_count, const char **headers, const char **names) {
  *program = (hiprtcProgram)strdup(source);
  return name && !header_count && !headers && !names ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_INPUT;
}

// Without an option that names a GPU, it compiles for the current one.
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char **options) {
  return program && !option_count && !options && gpu_current() >= 0 && !has_fault("no_compiler")
             ? HIPRTC_SUCCESS
             : HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *bytes) {
  *bytes = strlen((char *)program);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code) {
  memcpy(code, program, strlen((char *)program));
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program) {
  free(*program);
  return HIPRTC_SUCCESS;
}
