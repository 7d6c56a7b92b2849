/* The part of HIP's API that warpc's runtime calls. There is one device, and all work is done
 * before the call that asks for it returns. */
#ifndef AMD_INTERPRETER_HIP_HIP_H
#define AMD_INTERPRETER_HIP_HIP_H

#include <glib.h>
#include <stddef.h>

#define HIP_ERRORS(X)                                                    \
    X(hipSuccess, 0, "no error")                                         \
    X(hipErrorInvalidValue, 1, "invalid argument")                       \
    X(hipErrorOutOfMemory, 2, "out of memory")                           \
    X(hipErrorInvalidConfiguration, 9, "invalid configuration argument") \
    X(hipErrorNoDevice, 100, "no device")                                \
    X(hipErrorInvalidDevice, 101, "invalid device ordinal")              \
    X(hipErrorNoBinaryForGpu, 209, "the code is not for this device")    \
    X(hipErrorInvalidHandle, 400, "invalid resource handle")             \
    X(hipErrorNotFound, 500, "named symbol not found")                   \
    X(hipErrorIllegalAddress, 700, "an illegal memory access")           \
    X(hipErrorLaunchTimeOut, 702, "the launch timed out")                \
    X(hipErrorHostMemoryAlreadyRegistered, 712, "already registered")    \
    X(hipErrorHostMemoryNotRegistered, 713, "not registered")            \
    X(hipErrorLaunchFailure, 719, "the launch failed")

#define AS_ENUMERATOR(name, value, text) name = value,
typedef enum { HIP_ERRORS(AS_ENUMERATOR) } hipError_t;

#define HIP_API __attribute__((visibility("default"))) hipError_t

/* Held by every call that reaches the machine. */
extern GMutex machine_lock;
#define HOLD_MACHINE() \
    g_autoptr(GMutexLocker) held_ G_GNUC_UNUSED = g_mutex_locker_new(&machine_lock)

/* A kernel's fault, which every later wait returns. */
extern _Atomic hipError_t lasting_error;
extern _Atomic size_t stack_limit_bytes;

#define DEVICE_MEMORY_BYTES ((size_t)8 << 30)

#endif
