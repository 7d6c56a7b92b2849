/* The device, errors, streams and events. */
#include "hip/hip.h"

#include "machine/chip.h"

#include <stdio.h>
#include <string.h>

GMutex machine_lock;
_Atomic hipError_t lasting_error;
_Atomic size_t stack_limit_bytes = 1024;

HIP_API hipInit(unsigned flags)
{
    (void)flags;
    HOLD_MACHINE();
    return chip.name || choose_chip() ? hipSuccess : hipErrorNoDevice;
}

/* Errors */

static hipError_t describe_error(hipError_t error, const char **name, const char **text)
{
#define AS_ROW(name, value, text) {name, #name, text},
    static const struct {
        hipError_t error;
        const char *name, *text;
    } errors[] = {HIP_ERRORS(AS_ROW)};
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (errors[i].error == error) {
            *name = errors[i].name;
            *text = errors[i].text;
            return hipSuccess;
        }
    return hipErrorInvalidValue;
}

HIP_API hipDrvGetErrorName(hipError_t error, const char **name)
{
    return describe_error(error, name, &(const char *){NULL});
}

HIP_API hipDrvGetErrorString(hipError_t error, const char **text)
{
    return describe_error(error, &(const char *){NULL}, text);
}

HIP_API hipGetLastError(void)
{
    return lasting_error;
}

/* The device */

static _Thread_local int current_device;

/* They share the machine, and so its memory. */
static int count_devices(void)
{
    const char *count = g_getenv("AMD_INTERPRETER_DEVICES");
    return count ? (int)g_ascii_strtoll(count, NULL, 10) : 1;
}

static hipError_t check_device(int device)
{
    return device >= 0 && device < count_devices() ? hipSuccess : hipErrorInvalidDevice;
}

HIP_API hipGetDeviceCount(int *count)
{
    *count = count_devices();
    return hipSuccess;
}

HIP_API hipSetDevice(int device)
{
    if (!check_device(device))
        current_device = device;
    return check_device(device);
}

HIP_API hipGetDevice(int *device)
{
    *device = current_device;
    return hipSuccess;
}

HIP_API hipDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return check_device(ordinal);
}

HIP_API hipDeviceGetName(char *name, int size_bytes, int device)
{
    snprintf(name, size_bytes, "interpreted %s", chip.name);
    return check_device(device);
}

HIP_API hipDeviceTotalMem(size_t *bytes, int device)
{
    *bytes = DEVICE_MEMORY_BYTES;
    return check_device(device);
}

HIP_API hipDeviceGetAttribute(int *value, int attribute, int device)
{
    enum { BLOCK_X = 26, GRID_X = 29, MULTIPROCESSORS = 63, SHARED_BYTES = 74, WARP_SIZE = 87 };
    const int values[][2] = {{BLOCK_X, 1024},
                             {BLOCK_X + 1, 1024},
                             {BLOCK_X + 2, 1024},
                             {GRID_X, INT32_MAX},
                             {GRID_X + 1, UINT16_MAX},
                             {GRID_X + 2, UINT16_MAX},
                             {MULTIPROCESSORS, COMPUTE_UNITS},
                             {SHARED_BYTES, MAX_LDS_BYTES},
                             {WARP_SIZE, (int)chip.lanes}};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (values[i][0] == attribute) {
            *value = values[i][1];
            return check_device(device);
        }
    return hipErrorInvalidValue;
}

HIP_API hipGetDevicePropertiesR0600(char *properties, int device)
{
    enum { PROPERTIES_BYTES = 1472, ARCH_OFFSET = 1160, ARCH_BYTES = 256 };
    memset(properties, 0, PROPERTIES_BYTES);
    snprintf(properties + ARCH_OFFSET, ARCH_BYTES, "%s%s", chip.name, chip.features);
    return check_device(device);
}

enum { STACK_LIMIT = 0 };

HIP_API hipDeviceGetLimit(size_t *value, int limit)
{
    *value = stack_limit_bytes;
    return limit == STACK_LIMIT ? hipSuccess : hipErrorInvalidValue;
}

HIP_API hipDeviceSetLimit(int limit, size_t value)
{
    if (limit != STACK_LIMIT || value > chip.max_scratch_bytes)
        return hipErrorInvalidValue;
    stack_limit_bytes = value;
    return hipSuccess;
}

/* Another thread's kernel may be running. */
HIP_API hipDeviceSynchronize(void)
{
    HOLD_MACHINE();
    return lasting_error;
}

/* Streams */

HIP_API hipStreamCreateWithFlags(void **stream, unsigned flags)
{
    *stream = g_memdup2(&flags, sizeof flags);
    return hipSuccess;
}

HIP_API hipStreamDestroy(void *stream)
{
    g_free(stream);
    return stream ? hipSuccess : hipErrorInvalidHandle;
}

HIP_API hipStreamSynchronize(void *stream)
{
    (void)stream;
    return hipDeviceSynchronize();
}

HIP_API hipStreamQuery(void *stream)
{
    return hipStreamSynchronize(stream);
}

HIP_API hipStreamWaitEvent(void *stream, void *event, unsigned flags)
{
    (void)stream, (void)flags;
    return event ? hipSuccess : hipErrorInvalidHandle;
}

HIP_API hipStreamIsCapturing(void *stream, int *status)
{
    (void)stream;
    *status = 0;
    return hipSuccess;
}

HIP_API hipThreadExchangeStreamCaptureMode(int *mode)
{
    static _Thread_local int current;
    const int previous = current;
    current = *mode;
    *mode = previous;
    return hipSuccess;
}

HIP_API hipLaunchHostFunc(void *stream, void (*function)(void *), void *data)
{
    (void)stream;
    function(data);
    return hipSuccess;
}

/* Events. Each is the time at which it was recorded, in microseconds, or 0. */

HIP_API hipEventCreateWithFlags(gint64 **event, unsigned flags)
{
    (void)flags;
    *event = g_new0(gint64, 1);
    return hipSuccess;
}

HIP_API hipEventDestroy(gint64 *event)
{
    g_free(event);
    return event ? hipSuccess : hipErrorInvalidHandle;
}

HIP_API hipEventRecord(gint64 *event, void *stream)
{
    (void)stream;
    if (!event)
        return hipErrorInvalidHandle;
    *event = g_get_monotonic_time();
    return hipSuccess;
}

HIP_API hipEventSynchronize(gint64 *event)
{
    return event ? hipDeviceSynchronize() : hipErrorInvalidHandle;
}

HIP_API hipEventQuery(gint64 *event)
{
    return hipEventSynchronize(event);
}

HIP_API hipEventElapsedTime(float *milliseconds, const gint64 *start, const gint64 *stop)
{
    if (!start || !stop || !*start || !*stop)
        return hipErrorInvalidHandle;
    *milliseconds = (float)(*stop - *start) / 1000;
    return hipSuccess;
}
