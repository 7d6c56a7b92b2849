/* The contract between the public API and a kind of device. Shared code has checked the arguments,
 * and a back end reports each failure with wc_error(). Every call may come from any thread. */
#ifndef WC_RUNTIME_BACKEND_H
#define WC_RUNTIME_BACKEND_H

#include "runtime/core/cause.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <warpc/runtime.h>

struct wc_code;
struct wc_function;
struct wc_image;
struct wc_texture_unit;

/* Lives as long as the process. `info` points at the texts below. */
struct wc_device {
    warpc_device info;
    const struct wc_backend *backend;
    struct wc_device *next; /* of the same kind */
    int ordinal;            /* -1 stands for a driver that gave no devices */
    bool absent;            /* the problem is only that there is no such hardware */
    /* The vendors' APIs promise that no work runs after a kernel's fault. The CPU, which would go
     * on, keeps that promise once `stops_at_fault` is set, and notes the first cause in `fault`. */
    atomic_bool stops_at_fault;
    _Atomic enum wc_cause fault;
    atomic_bool is_shared; /* runtime/work has objects here. See core/streams.h. */
    char id[24], name[256], arch[256], problem[512];
};

/* Where code is loaded: a vendor's context, or a whole device. Lives as long as the process. */
struct wc_context {
    struct wc_device *device;
    const struct wc_backend *backend;
    struct wc_work_home *home; /* runtime/work's, under its lock; NULL until that is used */
};

enum wc_memory_kind { WC_MEMORY_DEVICE, WC_MEMORY_PINNED, WC_MEMORY_MANAGED, WC_MEMORY_REGISTERED };
enum { WC_ALLOCATION_ALIGNMENT = 256 };

/* A copy or a fill. It is never empty, and its variables are already device addresses. */
struct wc_transfer {
    void *to;
    const void *from; /* NULL to fill one row with `byte` */
    size_t to_pitch_bytes, from_pitch_bytes, row_bytes, rows;
    unsigned char byte;
    bool to_variable, from_variable;
    bool blocking;  /* the host may use either end on return */
    bool is_pinned; /* the host keeps both ends until it has run, even if they are ordinary */
    warpc_stream stream;
};

/* For the vendors' APIs, which check their own transfers and know no variable's host address. */
warpc_status wc_run_transfer(const struct wc_transfer *transfer);

/* The error for a heap that kernels have used. */
warpc_status wc_refuse_new_heap_size(void);

/* Within the device's limits and the kernel's, and never empty. */
struct wc_launch {
    struct wc_function *function;
    uint32_t grid[3], block[3], shared_bytes;
    warpc_stream stream;
    void *arguments; /* borrowed */
    /* All of its blocks run at once. wc_check_cooperation() has passed it. */
    bool is_cooperative;
};

/* A driver's own graphs, which it launches faster than their work one by one. One is made by
 * queueing the work on the stream that begin() gives. Nodes are the driver's handles. */
struct wc_graph_calls {
    warpc_status (*begin)(struct wc_context *context, warpc_stream *stream);
    /* The work that is queued next follows just these nodes. */
    warpc_status (*follow)(struct wc_context *context, warpc_stream stream, void **nodes,
                           size_t count);
    /* The nodes that the next work would follow. The array lasts until the stream's next use. */
    warpc_status (*frontier)(struct wc_context *context, warpc_stream stream, void ***nodes,
                             size_t *count);
    /* Destroys the stream, even on failure. */
    warpc_status (*end)(struct wc_context *context, warpc_stream stream, void **graph);
    warpc_status (*launch)(struct wc_context *context, void *graph, warpc_stream stream);
    /* Launches that are queued still run. */
    void (*destroy)(void *graph);
};

struct wc_backend {
    const char *kind;
    bool is_host; /* its kernels run in this process, with no driver */
    /* Sees each object's code as it is registered, before any device is opened. May be NULL. */
    void (*notice)(const struct wc_code *code);
    /* Opens the driver on the first call. Gives at least one device, if only with a problem. */
    struct wc_device *(*devices)(void);
    /* Makes the device the vendor's current one in this thread. */
    warpc_status (*select)(struct wc_device *device);
    /* Finds this thread's context, on `device` unless the vendor has another one current.
     * *context is the last answer or NULL. Every call of the API starts here, so it is quick. */
    warpc_status (*enter)(struct wc_device *device, struct wc_context **context);

    /* Sets image->handle. */
    warpc_status (*load)(struct wc_image *image);
    /* Waits for the image's launches. Its context may not be current, or may be gone. */
    void (*unload)(struct wc_image *image);
    /* Sets function->handle, and may tighten its limits. */
    warpc_status (*find_function)(struct wc_function *function);
    warpc_status (*find_variable)(struct wc_image *image, uint32_t index, void **address);
    warpc_status (*launch)(struct wc_context *context, const struct wc_launch *launch);
    /* As wc_occupancy(). May be NULL, for one block. */
    warpc_status (*occupancy)(const struct wc_launch *launch, unsigned *blocks);

    warpc_status (*alloc)(struct wc_context *context, enum wc_memory_kind kind, size_t bytes,
                          void **pointer);
    /* Waits for the device first. Returns false if the pointer is not this back end's. */
    bool (*free)(void *pointer);
    /* Makes ordinary memory pinned. Kernels reach it at *address. */
    warpc_status (*pin)(struct wc_context *context, void *start, size_t bytes, void **address);
    /* Waits for the device first. */
    warpc_status (*unpin)(struct wc_context *context, void *start);
    warpc_status (*available)(struct wc_context *context, size_t *bytes);
    /* For kernels' malloc(), on an idle device. The size is whole units, and the device has it. */
    warpc_status (*set_heap_size)(struct wc_context *context, size_t size_bytes);
    /* True if it is none of the device's own kinds of memory, like malloc()'s or a stack. */
    bool (*is_ordinary)(struct wc_context *context, const void *pointer);
    /* Describes the allocation that holds an address, if there is one. Only the CPU has this. */
    bool (*find_allocation)(const void *pointer, void **start, size_t *bytes,
                            enum wc_memory_kind *kind);
    /* Is done with an end that is ordinary memory when it returns. */
    warpc_status (*transfer)(struct wc_context *context, const struct wc_transfer *transfer);
    /* NULL if its kernels sample textures in software. See textures.h. */
    const struct wc_texture_unit *texture_unit;

    warpc_status (*sync)(struct wc_context *context);
    /* Follows each of the user's waits, to pass on what finished kernels had to say. */
    warpc_status (*report)(struct wc_context *context);

    warpc_status (*stream_create)(struct wc_context *context, warpc_stream *stream);
    warpc_status (*stream_destroy)(struct wc_context *context, warpc_stream stream);
    warpc_status (*stream_sync)(struct wc_context *context, warpc_stream stream);
    warpc_status (*stream_query)(struct wc_context *context, warpc_stream stream);
    warpc_status (*stream_wait)(struct wc_context *context, warpc_stream stream, warpc_event event);
    warpc_status (*stream_call)(struct wc_context *context, warpc_stream stream,
                                void (*function)(void *), void *data);

    warpc_status (*event_create)(struct wc_context *context, warpc_event *event);
    warpc_status (*event_destroy)(struct wc_context *context, warpc_event event);
    warpc_status (*event_record)(struct wc_context *context, warpc_event event,
                                 warpc_stream stream);
    warpc_status (*event_sync)(struct wc_context *context, warpc_event event);
    warpc_status (*event_query)(struct wc_context *context, warpc_event event);
    /* Both events have finished. */
    warpc_status (*event_elapsed)(struct wc_context *context, warpc_event start, warpc_event stop,
                                  double *milliseconds);

    /* Gives NULL if the driver has no graphs. May itself be NULL. */
    const struct wc_graph_calls *(*graph_calls)(void);

    /* For the profile, where the program may have a driver capture streams into graphs; else NULL.
     */
    bool (*stream_is_captured)(struct wc_context *context, warpc_stream stream);
    /* event_sync() or event_query(), either of which would spoil a capture in any stream. */
    warpc_status (*event_peek)(struct wc_context *context, warpc_event event, bool waits);
};

extern const struct wc_backend wc_nvidia_backend, wc_amd_backend;
extern struct wc_backend wc_checking_backend; /* the CPU's, within the checker's */

/* Streams and events that are numbers carry this tag, which no address has. That keeps them from
 * a driver, which would follow them as pointers. */
#define WC_NUMBERED_HANDLE ((uintptr_t)0xC9 << 56)

static inline bool wc_is_numbered_handle(const void *handle)
{
    return (uintptr_t)handle >> 56 == WC_NUMBERED_HANDLE >> 56;
}

#endif
