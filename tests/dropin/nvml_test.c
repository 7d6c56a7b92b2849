/* NVML's device, memory and version queries. */
#include "expect.h"

#include <nvml.h>

static void initialisation_is_counted(void)
{
    unsigned count = 0;
    EQUAL(nvmlDeviceGetCount(&count), NVML_ERROR_UNINITIALIZED);
    OK(nvmlInit());
    OK(nvmlInit());
    OK(nvmlShutdown());
    OK(nvmlDeviceGetCount(&count));
    HOLDS(count > 0);
    OK(nvmlShutdown());
    EQUAL(nvmlShutdown(), NVML_ERROR_UNINITIALIZED);
    HOLDS(*nvmlErrorString(NVML_ERROR_UNINITIALIZED));
}

static void the_device_describes_itself(void)
{
    nvmlDevice_t device, found = NULL;
    char text[96] = "";
    int version = 0, minor;
    nvmlMemory_t memory = {0};
    nvmlMemory_v2_t newer = {.version = nvmlMemory_v2};
    OK(nvmlInit());
    OK(nvmlSystemGetDriverVersion(text, sizeof text));
    HOLDS(strtol(text, NULL, 10) >= 500);
    OK(nvmlSystemGetCudaDriverVersion_v2(&version));
    HOLDS(version >= 13000);
    EQUAL(nvmlDeviceGetHandleByIndex(99, &device), NVML_ERROR_INVALID_ARGUMENT);
    OK(nvmlDeviceGetHandleByIndex(0, &device));
    EQUAL(nvmlDeviceGetName(device, text, 2), NVML_ERROR_INSUFFICIENT_SIZE);
    OK(nvmlDeviceGetUUID(device, text, sizeof text));
    HOLDS(strlen(text) == 40 && strncmp(text, "GPU-", 4) == 0);
    OK(nvmlDeviceGetHandleByUUID(text, &found));
    HOLDS(found == device);
    OK(nvmlDeviceGetCudaComputeCapability(device, &version, &minor));
    HOLDS(version >= 7);
    OK(nvmlDeviceGetMemoryInfo(device, &memory));
    HOLDS(memory.free > 0 && memory.free + memory.used <= memory.total);
    OK(nvmlDeviceGetMemoryInfo_v2(device, &newer));
    EQUAL(newer.total, memory.total);
    EQUAL(nvmlDeviceGetMemoryInfo(NULL, &memory), NVML_ERROR_INVALID_ARGUMENT);
}

static void a_monitor_gets_answers(void)
{
    nvmlDevice_t device;
    nvmlUtilization_t rates = {101, 101};
    nvmlProcessInfo_t processes[64];
    unsigned count = 64, is_part = true;
    OK(nvmlInit());
    OK(nvmlDeviceGetHandleByIndex(0, &device));
    OK(nvmlDeviceGetUtilizationRates(device, &rates));
    HOLDS(rates.gpu <= 100 && rates.memory <= 100);
    OK(nvmlDeviceGetComputeRunningProcesses(device, &count, processes));
    HOLDS(count < 64);
    OK(nvmlDeviceIsMigDeviceHandle(device, &is_part));
    HOLDS(!is_part);
}

MAIN(TEST(a_monitor_gets_answers), TEST(initialisation_is_counted),
     TEST(the_device_describes_itself))
