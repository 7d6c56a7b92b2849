/* libnvidia-ml.so.1: the device, memory and version queries, for the device that libcuda shows.
 * As in libcuda, every function of the header is exported, and defining wc_nvml_MODULE_NAME binds
 * one. There are no sensors, for which NVML_ERROR_NOT_SUPPORTED is also a GPU's answer. */
#include "nvml_api.h"

#include "dropin/common/identity.h"
#include "runtime/core/devices.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IMPLEMENTATION(module, name, version) WC_VERSIONED_##version(wc_nvml_##module##_##name)
#define NVML_DEF_NAME(function, module, name, base, version, variant)                             \
    __attribute__((weak, visibility("hidden"))) __typeof__(function) IMPLEMENTATION(module, name, \
                                                                                    version);     \
    static __typeof__(function) *const binding_of_##function =                                    \
        IMPLEMENTATION(module, name, version);
#include "nvml.def"

static nvmlReturn_t refuse(const char *function, _Atomic bool *has_said)
{
    wc_say_unsupported(function, has_said);
    return NVML_ERROR_NOT_SUPPORTED;
}

#define NVML_DEF_FUNCTION(type, name, parameters, arguments)             \
    type(name) parameters                                                \
    {                                                                    \
        static _Atomic bool has_said;                                    \
        __typeof__(name) *bound = binding_of_##name;                     \
        return bound ? bound arguments : (type)refuse(#name, &has_said); \
    }
#include "nvml.def"

#define REQUIRE_ELSE(condition, error) \
    do {                               \
        if (!(condition))              \
            return error;              \
    } while (0)
#define REQUIRE_INIT() REQUIRE_ELSE(init_count > 0, NVML_ERROR_UNINITIALIZED)
#define REQUIRE(condition) \
    REQUIRE_INIT();        \
    REQUIRE_ELSE(condition, NVML_ERROR_INVALID_ARGUMENT)

/* The only handle is this variable's address. */
static const warpc_device *_Atomic device;
#define HANDLE ((nvmlDevice_t) & device)
static atomic_int init_count;

nvmlReturn_t wc_nvml_nvml_init_v2(void)
{
    const struct wc_device *selected = wc_open_exec_device();
    REQUIRE_ELSE(selected, NVML_ERROR_DRIVER_NOT_LOADED);
    device = &selected->info;
    init_count++;
    return NVML_SUCCESS;
}
WC_SAME_AS(wc_nvml_nvml_init, wc_nvml_nvml_init_v2);

nvmlReturn_t wc_nvml_nvml_init_with_flags(unsigned flags)
{
    (void)flags;
    return wc_nvml_nvml_init_v2();
}

nvmlReturn_t wc_nvml_nvml_shutdown(void)
{
    int count = init_count;
    while (count && !atomic_compare_exchange_weak(&init_count, &count, count - 1))
        ;
    return count ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

const char *wc_nvml_nvml_error_string(nvmlReturn_t result)
{
    static const struct {
        const char *name; /* NULL if it is of another type */
        long long value;
    } enumerators[] = {
#define NVML_DEF_ENUMERATOR(type, name, value) \
    {__builtin_strcmp(#type, "enum_nvmlReturn_enum") ? NULL : #name, value},
#include "nvml.def"
    };
    for (size_t i = 0; i < sizeof enumerators / sizeof *enumerators; i++)
        if (enumerators[i].name && enumerators[i].value == result)
            return enumerators[i].name;
    return "NVML_ERROR_UNKNOWN";
}

static nvmlReturn_t give_text(char *buffer, unsigned size_bytes, const char *prefix,
                              const char *text)
{
    REQUIRE(buffer);
    REQUIRE_ELSE(strlen(prefix) + strlen(text) < size_bytes, NVML_ERROR_INSUFFICIENT_SIZE);
    stpcpy(stpcpy(buffer, prefix), text);
    return NVML_SUCCESS;
}

/* Versions */

nvmlReturn_t wc_nvml_system_get_driver_version(char *version, unsigned size_bytes)
{
    return give_text(version, size_bytes, "", WC_DRIVER_RELEASE);
}

nvmlReturn_t wc_nvml_system_get_nvml_version(char *version, unsigned size_bytes)
{
    return give_text(version, size_bytes, NVML_API_VERSION_STR ".", WC_DRIVER_RELEASE);
}

nvmlReturn_t wc_nvml_system_get_cuda_driver_version_v2(int *version)
{
    REQUIRE_ELSE(version, NVML_ERROR_INVALID_ARGUMENT);
    *version = WC_DRIVER_VERSION;
    return NVML_SUCCESS;
}
WC_SAME_AS(wc_nvml_system_get_cuda_driver_version, wc_nvml_system_get_cuda_driver_version_v2);

/* Finding the device */

struct uuid_text {
    char text[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
};

static struct uuid_text format_uuid(void)
{
    struct uuid_text uuid = {"GPU"};
    char *end = strchr(uuid.text, '\0');
    for (size_t i = 0; i < sizeof wc_uuid; i++)
        end += sprintf(end, i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x",
                       wc_uuid[i]);
    return uuid;
}

nvmlReturn_t wc_nvml_device_get_count_v2(unsigned *count)
{
    REQUIRE(count);
    *count = 1;
    return NVML_SUCCESS;
}
WC_SAME_AS(wc_nvml_device_get_count, wc_nvml_device_get_count_v2);

nvmlReturn_t wc_nvml_device_get_handle_by_index_v2(unsigned index, nvmlDevice_t *handle)
{
    REQUIRE(index == 0 && handle);
    *handle = HANDLE;
    return NVML_SUCCESS;
}
WC_SAME_AS(wc_nvml_device_get_handle_by_index, wc_nvml_device_get_handle_by_index_v2);

nvmlReturn_t wc_nvml_device_get_handle_by_uuid(const char *uuid, nvmlDevice_t *handle)
{
    REQUIRE(uuid);
    REQUIRE_ELSE(strcasecmp(uuid, format_uuid().text) == 0, NVML_ERROR_NOT_FOUND);
    return wc_nvml_device_get_handle_by_index_v2(0, handle);
}

nvmlReturn_t wc_nvml_device_get_handle_by_pci_bus_id_v2(const char *id, nvmlDevice_t *handle)
{
    REQUIRE(id);
    REQUIRE_ELSE(wc_is_our_bus_id(id), NVML_ERROR_NOT_FOUND);
    return wc_nvml_device_get_handle_by_index_v2(0, handle);
}
WC_SAME_AS(wc_nvml_device_get_handle_by_pci_bus_id, wc_nvml_device_get_handle_by_pci_bus_id_v2);

/* Describing it */

nvmlReturn_t wc_nvml_device_get_name(nvmlDevice_t handle, char *name, unsigned size_bytes)
{
    REQUIRE(handle == HANDLE);
    return give_text(name, size_bytes, WC_NAME_PREFIX, device->name);
}

nvmlReturn_t wc_nvml_device_get_uuid(nvmlDevice_t handle, char *uuid, unsigned size_bytes)
{
    REQUIRE(handle == HANDLE);
    return give_text(uuid, size_bytes, "", format_uuid().text);
}

#define DEFINE_CONSTANT(name, Type, constant)                                \
    nvmlReturn_t wc_nvml_device_get_##name(nvmlDevice_t handle, Type *value) \
    {                                                                        \
        REQUIRE(handle == HANDLE && value);                                  \
        *value = constant;                                                   \
        return NVML_SUCCESS;                                                 \
    }

DEFINE_CONSTANT(index, unsigned, 0)
DEFINE_CONSTANT(minor_number, unsigned, 0)
DEFINE_CONSTANT(brand, nvmlBrandType_t, NVML_BRAND_UNKNOWN)
DEFINE_CONSTANT(architecture, nvmlDeviceArchitecture_t, NVML_DEVICE_ARCH_HOPPER)
DEFINE_CONSTANT(compute_mode, nvmlComputeMode_t, NVML_COMPUTEMODE_DEFAULT)
DEFINE_CONSTANT(persistence_mode, nvmlEnableState_t, NVML_FEATURE_DISABLED)
DEFINE_CONSTANT(display_mode, nvmlEnableState_t, NVML_FEATURE_DISABLED)
DEFINE_CONSTANT(display_active, nvmlEnableState_t, NVML_FEATURE_DISABLED)
DEFINE_CONSTANT(multi_gpu_board, unsigned, false)
DEFINE_CONSTANT(max_mig_device_count, unsigned, 0)
DEFINE_CONSTANT(num_gpu_cores, unsigned, device->multiprocessors * device->warp_size)

nvmlReturn_t wc_nvml_device_is_mig_device_handle(nvmlDevice_t handle, unsigned *is_part)
{
    REQUIRE(handle == HANDLE && is_part);
    *is_part = false;
    return NVML_SUCCESS;
}

/* Nothing records which processes use the device, so the lists are empty, as in a container. */
#define DEFINE_PROCESSES(name, Process)                                                         \
    nvmlReturn_t wc_nvml_device_get_##name(nvmlDevice_t handle, unsigned *count, Process *list) \
    {                                                                                           \
        (void)list;                                                                             \
        REQUIRE(handle == HANDLE && count);                                                     \
        *count = 0;                                                                             \
        return NVML_SUCCESS;                                                                    \
    }

DEFINE_PROCESSES(compute_running_processes, nvmlProcessInfo_v1_t)
DEFINE_PROCESSES(compute_running_processes_v2, nvmlProcessInfo_v2_t)
DEFINE_PROCESSES(compute_running_processes_v3, nvmlProcessInfo_t)
DEFINE_PROCESSES(graphics_running_processes, nvmlProcessInfo_v1_t)
DEFINE_PROCESSES(graphics_running_processes_v2, nvmlProcessInfo_v2_t)
DEFINE_PROCESSES(graphics_running_processes_v3, nvmlProcessInfo_t)

/* The CPU's is its load over the last minute. Nothing measures its memory's. */
nvmlReturn_t wc_nvml_device_get_utilization_rates(nvmlDevice_t handle, nvmlUtilization_t *rates)
{
    double load;
    REQUIRE(handle == HANDLE && rates);
    REQUIRE_ELSE(strcmp(device->kind, "cpu") == 0 && getloadavg(&load, 1) == 1,
                 NVML_ERROR_NOT_SUPPORTED);
    const double share = load / (double)sysconf(_SC_NPROCESSORS_ONLN);
    *rates = (nvmlUtilization_t){.gpu = share < 1 ? (unsigned)(100 * share) : 100};
    return NVML_SUCCESS;
}

nvmlReturn_t wc_nvml_device_get_cuda_compute_capability(nvmlDevice_t handle, int *major, int *minor)
{
    REQUIRE(handle == HANDLE && major && minor);
    *major = WC_COMPUTE_MAJOR;
    *minor = WC_COMPUTE_MINOR;
    return NVML_SUCCESS;
}

/* The older versions' callers have room for only the first members. */
static nvmlReturn_t give_pci_info(nvmlDevice_t handle, nvmlPciInfo_t *info, size_t size_bytes)
{
    REQUIRE(handle == HANDLE && info);
    const nvmlPciInfo_t ours = {
        .busIdLegacy = WC_PCI_BUS_ID, .bus = WC_PCI_BUS, .busId = "0000" WC_PCI_BUS_ID};
    memcpy(info, &ours, size_bytes);
    return NVML_SUCCESS;
}

nvmlReturn_t wc_nvml_device_get_pci_info_v3(nvmlDevice_t handle, nvmlPciInfo_t *info)
{
    return give_pci_info(handle, info, sizeof *info);
}

nvmlReturn_t wc_nvml_device_get_pci_info_v2(nvmlDevice_t handle, nvmlPciInfo_t *info)
{
    return give_pci_info(handle, info, offsetof(nvmlPciInfo_t, busId));
}
WC_SAME_AS(wc_nvml_device_get_pci_info, wc_nvml_device_get_pci_info_v2);

nvmlReturn_t wc_nvml_device_get_memory_info(nvmlDevice_t handle, nvmlMemory_t *memory)
{
    REQUIRE(handle == HANDLE && memory);
    size_t total = device->memory_bytes, available;
    const struct wc_visit visit = wc_begin_visit(NULL);
    const bool is_known = !warpc_select_device(device->id) && !warpc_memory_available(&available);
    wc_end_visit(&visit);
    REQUIRE_ELSE(is_known, NVML_ERROR_UNKNOWN);
    available = available < total ? available : total;
    *memory = (nvmlMemory_t){.total = total, .free = available, .used = total - available};
    return NVML_SUCCESS;
}

nvmlReturn_t wc_nvml_device_get_memory_info_v2(nvmlDevice_t handle, nvmlMemory_v2_t *memory)
{
    REQUIRE(memory);
    REQUIRE_ELSE(memory->version == nvmlMemory_v2, NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
    nvmlMemory_t old;
    nvmlReturn_t result = wc_nvml_device_get_memory_info(handle, &old);
    if (result == NVML_SUCCESS)
        *memory = (nvmlMemory_v2_t){nvmlMemory_v2, .total = old.total, .free = old.free,
                                    .used = old.used};
    return result;
}
