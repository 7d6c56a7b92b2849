/* The one device that libcuda and NVML both show, and what they say of it. */
#ifndef WC_DROPIN_IDENTITY_H
#define WC_DROPIN_IDENTITY_H

#include <stdbool.h>
#include <warpc/runtime.h>

/* How `warpc exec` passes on its --on and --check. */
#define WC_EXEC_VARIABLE "WARPC_EXEC_ON"
#define WC_EXEC_CHECK_VARIABLE "WARPC_EXEC_CHECK"

#define WC_PCI_BUS_ID "0000:01:00.0"
/* In the form of NVIDIA's, with the first release that serves CUDA 13. */
#define WC_DRIVER_RELEASE "580.00"
#define WC_NAME_PREFIX "warpc "
extern const unsigned char wc_uuid[16];
enum { WC_COMPUTE_MAJOR = 9, WC_COMPUTE_MINOR = 0, WC_PCI_BUS = 1, WC_DRIVER_VERSION = 13000 };
enum { WC_LEAST_PRIORITY = 0, WC_GREATEST_PRIORITY = -5, WC_DEFAULT_SHARED_BYTES = 48 << 10 };

/* Code from CUDA or PTX has these lanes in a warp, whatever the device has. */
enum { WC_CUDA_WARP_LANES = 32 };

/* The values of a stream's attributes, by their ids. The driver and cudart lay them out alike. */
struct wc_api_stream;
void *wc_stream_hints(struct wc_api_stream *stream);

/* 0 for a feature that the device lacks. */
int wc_device_attribute(const warpc_device *device, int attribute);

/* If it is unusable, says why on stderr and returns NULL. */
struct wc_device *wc_open_exec_device(void);

struct wc_bus_id {
    unsigned long domain, bus, device;
};

bool wc_read_bus_id(const char *text, struct wc_bus_id *id);
bool wc_is_our_bus_id(const char *text);

/* Prints a line on stderr, after this name. */
extern const char *wc_speaker;
void wc_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void wc_say_unsupported(const char *function, _Atomic bool *has_said);

/* What follows an implementation's name: nothing for a function's first version. */
#define WC_VERSIONED_1(name) name
#define WC_VERSIONED_2(name) name##_v2
#define WC_VERSIONED_3(name) name##_v3
#define WC_VERSIONED_4(name) name##_v4
#define WC_VERSIONED_5(name) name##_v5
#define WC_VERSIONED_6(name) name##_v6

/* Serves one function with another's implementation, which has the same type. */
#define WC_SAME_AS(function, implementation) \
    extern __typeof__(implementation) function __attribute__((alias(#implementation)))

#endif
