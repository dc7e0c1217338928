// libnvidia-ml.so.1. It sees every slot, whatever CUDA_VISIBLE_DEVICES says.
#include "gpu.h"
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_PEER = -1, SWITCH = -2, SWITCH_LINKS = 12 };
// As on an A6000, whose links are slower than others of the same NVLink version.
enum { LINK_MBPS = 14062 };

static char handles[MOST_GPUS];
static bool started;

static int slot_of(nvmlDevice_t device) { return (int)((char *)device - handles); }

static int peer_of(nvmlDevice_t device, unsigned link) {
  const char *links = getenv("DOUBLE_NVLINKS");
  if (links && strcmp(links, "switch") == 0) {
    return link < SWITCH_LINKS ? SWITCH : NO_PEER;
  }
  int a, b, length, slot = slot_of(device);
  for (; links && sscanf(links, "%d-%d%n", &a, &b, &length) == 2;
       links += length + (links[length] == ',')) {
    if ((a == slot || b == slot) && link-- == 0) {
      return a + b - slot;
    }
  }
  return NO_PEER;
}

nvmlReturn_t nvmlInit_v2(void) {
  started = true;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *text, unsigned room) {
  snprintf(text, room, "560.35.03");
  return started ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *address, nvmlDevice_t *device) {
  unsigned bus = 0;
  sscanf(address, "%*x:%x:", &bus);
  for (int slot = 0; started && slot < slot_count(); slot++) {
    if (slot_bus(slot) == (int)bus) {
      *device = (nvmlDevice_t)&handles[slot];
      return NVML_SUCCESS;
    }
  }
  return started ? NVML_ERROR_NOT_FOUND : NVML_ERROR_UNINITIALIZED;
}

// With this fault, another process holds half of the GPU in the last slot.
static bool is_busy(nvmlDevice_t device) {
  return has_fault("busy") && slot_of(device) == slot_count() - 1;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  memory->total = (unsigned long long)slot_memory();
  // As a NUMA node, a GPU keeps the pages of a process that has ended.
  memory->used = is_busy(device) || has_fault("numa_node") ? memory->total / 2 : 0;
  memory->free = memory->total - memory->used;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetNumaNodeId(nvmlDevice_t device, unsigned *node) {
  *node = 2 + (unsigned)slot_of(device);
  return has_fault("numa_node") ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                     nvmlProcessInfo_t *processes) {
  if (*count > 0 || processes) {
    return NVML_ERROR_INVALID_ARGUMENT;
  }
  *count = is_busy(device);
  return *count ? NVML_ERROR_INSUFFICIENT_SIZE : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCpuAffinity(nvmlDevice_t device, unsigned words, unsigned long *cpus) {
  memset(cpus, 0, words * sizeof *cpus);
  const char *list = getenv("DOUBLE_NEAR_CPUS");
  for (int skipped = 0; list && skipped < slot_of(device); skipped++) {
    list = strchr(list, ';') ? strchr(list, ';') + 1 : NULL;
  }
  for (char *end; list && *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
    long first = strtol(list, &end, 10), last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    for (long cpu = first; cpu <= last && cpu < 64L * words; cpu++) {
      cpus[cpu / 64] |= 1UL << cpu % 64;
    }
  }
  return NVML_SUCCESS;
}

// Each slot has its own clock, so that a mix-up shows.
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *mhz) {
  *mhz = type == NVML_CLOCK_SM ? 1400 + (unsigned)slot_of(device) : 2619;
  return type == NVML_CLOCK_SM || type == NVML_CLOCK_MEM ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *mhz) {
  *mhz = 1980;
  return device && type == NVML_CLOCK_SM ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

#ifdef OLD_API
#define nvmlDeviceGetCurrentClocksEventReasons nvmlDeviceGetCurrentClocksThrottleReasons
#endif
nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t device,
                                                    unsigned long long *reasons) {
  *reasons = has_fault("hot") && slot_of(device) == slot_count() - 1
                 ? nvmlClocksThrottleReasonSwThermalSlowdown
                 : nvmlClocksThrottleReasonGpuIdle;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t device, unsigned link,
                                      nvmlEnableState_t *state) {
  *state = peer_of(device, link) == NO_PEER ? NVML_FEATURE_DISABLED : NVML_FEATURE_ENABLED;
  return link < NVML_NVLINK_MAX_LINKS ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

static nvmlReturn_t read_field(nvmlDevice_t device, nvmlFieldValue_t *field) {
  unsigned scope = field->scopeId, *value = &field->value.uiVal;
  bool is_active = peer_of(device, scope) != NO_PEER;
  switch (field->fieldId) {
  case NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON:
    *value = LINK_MBPS;
    return has_fault("old_fields") ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
  case NVML_FI_DEV_NVLINK_GET_STATE:
    *value = is_active;
    return has_fault("old_fields") || scope >= NVML_NVLINK_MAX_LINKS ? NVML_ERROR_NOT_SUPPORTED
                                                                     : NVML_SUCCESS;
  case NVML_FI_DEV_NVLINK_GET_SPEED:
    *value = LINK_MBPS;
    return has_fault("old_fields") || !is_active ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
  case NVML_FI_DEV_C2C_LINK_COUNT:
    *value = 10;
    return has_fault("superchip") ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
  case NVML_FI_DEV_C2C_LINK_GET_STATUS:
    *value = scope != 9;
    return NVML_SUCCESS;
  case NVML_FI_DEV_C2C_LINK_GET_MAX_BW:
    *value = 44712;
    return NVML_SUCCESS;
  default:
    return NVML_ERROR_NOT_SUPPORTED;
  }
}

// The call succeeds even if a field does not, and the value of such a field is undefined.
nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *fields) {
  for (int index = 0; index < count; index++) {
    fields[index].nvmlReturn = read_field(device, &fields[index]);
    if (fields[index].nvmlReturn != NVML_SUCCESS) {
      fields[index].value.uiVal = 1;
    }
  }
  return NVML_SUCCESS;
}

// The switches of a single host complete their registration too, with a cluster UUID of zero.
nvmlReturn_t nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t device, nvmlGpuFabricInfoV_t *info) {
  if (!device || info->version != nvmlGpuFabricInfo_v2) {
    return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  }
  memset(info->clusterUuid, has_fault("superchip") ? 0xab : 0, sizeof info->clusterUuid);
  info->cliqueId = 7;
  info->state = NVML_GPU_FABRIC_STATE_COMPLETED;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetPerformanceState(nvmlDevice_t device, nvmlPstates_t *state) {
  *state = has_fault("power_saving") ? NVML_PSTATE_8 : NVML_PSTATE_0;
  return device ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetCurrPcieLinkGeneration(nvmlDevice_t device, unsigned *generation) {
  bool is_downtrained = has_fault("downtrained") && slot_of(device) == slot_count() - 1;
  *generation = has_fault("power_saving") ? 1 : is_downtrained ? 3 : 5;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMaxPcieLinkGeneration(nvmlDevice_t device, unsigned *generation) {
  *generation = 5;
  return device ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetMaxPcieLinkWidth(nvmlDevice_t device, unsigned *width) {
  *width = 16;
  return device ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetCurrPcieLinkWidth(nvmlDevice_t device, unsigned *width) {
  return nvmlDeviceGetMaxPcieLinkWidth(device, width);
}

nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo_v2(nvmlDevice_t device, unsigned link,
                                                 nvmlPciInfo_t *pci) {
  int peer = peer_of(device, link);
  snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, 0,
           peer == SWITCH ? 0xf0 : slot_bus(peer), 0);
  return peer == NO_PEER ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t device, unsigned link,
                                                 nvmlIntNvLinkDeviceType_t *type) {
  int peer = peer_of(device, link);
  *type = peer == SWITCH ? NVML_NVLINK_DEVICE_TYPE_SWITCH : NVML_NVLINK_DEVICE_TYPE_GPU;
  return peer == NO_PEER ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}
