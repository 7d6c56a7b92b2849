/* What NVIDIA's and AMD's back ends share. HIP mirrors CUDA's driver API closely enough for one
 * table of calls and one body of code; struct wc_gpu holds the differences. */
#ifndef WC_RUNTIME_GPU_DRIVER_H
#define WC_RUNTIME_GPU_DRIVER_H

#include "runtime/core/program.h"
#include "runtime/gpu/calls.h"

/* CUDA's addresses are 64-bit integers, which are passed just as pointers are. */
typedef void *wc_gpu_address, *wc_gpu_context, *wc_gpu_module, *wc_gpu_function, *wc_gpu_stream,
    *wc_gpu_event;
typedef int wc_gpu_result, wc_gpu_device_attribute, wc_gpu_function_attribute,
    wc_gpu_pointer_attribute, wc_gpu_jit_option, wc_gpu_limit, wc_gpu_direction,
    wc_gpu_capture_status, wc_gpu_capture_mode;
typedef struct wc_cuda_copy_2d wc_gpu_copy_2d;
typedef struct wc_hip_properties wc_gpu_properties;
typedef struct wc_hip_pointer_info wc_gpu_pointer_info;

#define WC_COMMON_CONSTANT(ours, value, cuda, hip) ours = (value),
#define WC_VENDOR_CONSTANT(name, value) WC_##name = (value),
enum { WC_COMMON_CONSTANTS(WC_COMMON_CONSTANT) };

// NOLINTBEGIN(bugprone-macro-parentheses): they are declarators
#define WC_COMMON_POINTER(ours, cuda, hip, parameters) wc_gpu_result(*ours) parameters;
#define WC_VENDOR_POINTER(name, parameters) wc_gpu_result(*name) parameters;
// NOLINTEND(bugprone-macro-parentheses)

struct wc_gpu_calls {
    WC_COMMON_CALLS(WC_COMMON_POINTER)
};

struct wc_gpu_symbol {
    const char *name;
    void *slot; /* the function pointer to set */
};

enum wc_gpu_memory { WC_GPU_ORDINARY, WC_GPU_DEVICE, WC_GPU_PINNED, WC_GPU_MANAGED };

/* Every context of a GPU back end starts with this. */
struct wc_gpu_context {
    struct wc_context base;
    struct wc_gpu *gpu;
    wc_gpu_event last_grid; /* see grids.c */
};

/* The handle of a loaded image. */
struct wc_gpu_image {
    wc_gpu_module module;
    void *bytes; /* kept, as a driver may read them until the module is unloaded */
};

struct wc_gpu {
    const struct wc_backend *backend;
    const char *const *libraries; /* to try in turn, up to a NULL */
    const char *oldest_version;
    const char *device_node;             /* exists if the kernel has found such a GPU */
    const struct wc_gpu_symbol *symbols; /* up to a NULL name */
    enum wc_entry_kind entry_kind;
    uintptr_t end_of_arguments;
    /* The x of a limit is followed by its y and z. */
    struct {
        wc_gpu_device_attribute max_block_x, max_grid_x, max_shared, multiprocessors, warp_size;
    } attributes;

    /* Sets the arch, and whatever else the attributes above do not give. */
    wc_gpu_result (*describe)(struct wc_device *device, int handle);
    /* How well an entry suits the device: higher is better, and 0 cannot run. */
    unsigned (*rank)(const char *arch, bool is_elf, const struct wc_device *device);
    wc_gpu_result (*load)(wc_gpu_module *module, const void *bytes, char *log, size_t log_bytes);
    /* Makes sure that each thread has this much stack. */
    wc_gpu_result (*reserve_stack)(size_t bytes);
    enum wc_gpu_memory (*classify)(const void *pointer);
    wc_gpu_result (*copy)(const struct wc_transfer *transfer);

    /* Set by wc_gpu_open(). */
    struct wc_gpu_calls calls;
    struct wc_device *devices; /* an array, and also a list */
    int device_count;
    atomic_bool is_open;
    bool is_inherited; /* opened before fork(), so it does not work in this process */
    struct wc_device unopened;
};

static inline struct wc_gpu *wc_gpu_of(const struct wc_context *context)
{
    return ((const struct wc_gpu_context *)context)->gpu;
}

/* driver.c */
void wc_gpu_open(struct wc_gpu *gpu);
warpc_status wc_gpu_refuse_child(void);
warpc_status wc_gpu_error(const struct wc_gpu *gpu, wc_gpu_result result) __attribute__((cold));
/* Refuses a stream or an event of the CPU. */
warpc_status wc_gpu_check_handle(const void *handle);

static inline warpc_status wc_gpu_check(const struct wc_gpu *gpu, wc_gpu_result result)
{
    return result ? wc_gpu_error(gpu, result) : WARPC_SUCCESS;
}

/* Makes a common call for a context, and gives a warpc_status. */
#define WC_GPU_CALL(context, call) wc_gpu_check(wc_gpu_of(context), wc_gpu_of(context)->calls.call)

/* Returns a driver's failure as it is. */
#define WC_GPU_TRY(expression)               \
    do {                                     \
        wc_gpu_result result = (expression); \
        if (result)                          \
            return result;                   \
    } while (0)

/* code.c */
warpc_status wc_gpu_load(struct wc_image *image);
/* If `is_current`, waits and unloads the module too. */
void wc_gpu_unload(struct wc_image *image, bool is_current);
warpc_status wc_gpu_find_function(struct wc_function *function);
warpc_status wc_gpu_find_variable(struct wc_image *image, uint32_t index, void **address);
warpc_status wc_gpu_launch(struct wc_context *context, const struct wc_launch *launch);

/* grids.c. Calls `submit`, after any other launch whose blocks wait for each other. */
typedef warpc_status wc_gpu_submitter(struct wc_context *context, const struct wc_launch *launch);
warpc_status wc_gpu_launch_in_turn(struct wc_context *context, const struct wc_launch *launch,
                                   wc_gpu_submitter *submit);

/* memory.c */
warpc_status wc_gpu_alloc(struct wc_context *context, enum wc_memory_kind kind, size_t bytes,
                          void **pointer);
bool wc_gpu_free(struct wc_gpu *gpu, void *pointer);
warpc_status wc_gpu_pin(struct wc_context *context, void *start, size_t bytes, void **address);
warpc_status wc_gpu_unpin(struct wc_context *context, void *start);
warpc_status wc_gpu_available(struct wc_context *context, size_t *bytes);
bool wc_gpu_is_ordinary(struct wc_context *context, const void *pointer);
warpc_status wc_gpu_transfer(struct wc_context *context, const struct wc_transfer *transfer);

/* nvidia_graphs.c */
const struct wc_graph_calls *wc_nvidia_graph_calls(void);

/* nvidia_textures.c */
extern const struct wc_texture_unit wc_nvidia_texture_unit;

/* streams.c */
warpc_status wc_gpu_sync(struct wc_context *context);
warpc_status wc_gpu_stream_create(struct wc_context *context, warpc_stream *stream);
warpc_status wc_gpu_stream_destroy(struct wc_context *context, warpc_stream stream);
warpc_status wc_gpu_stream_sync(struct wc_context *context, warpc_stream stream);
warpc_status wc_gpu_stream_query(struct wc_context *context, warpc_stream stream);
warpc_status wc_gpu_stream_wait(struct wc_context *context, warpc_stream stream, warpc_event event);
warpc_status wc_gpu_stream_call(struct wc_context *context, warpc_stream stream,
                                void (*function)(void *), void *data);
bool wc_gpu_stream_is_captured(struct wc_context *context, warpc_stream stream);
warpc_status wc_gpu_event_peek(struct wc_context *context, warpc_event event, bool waits);
warpc_status wc_gpu_event_create(struct wc_context *context, warpc_event *event);
warpc_status wc_gpu_event_destroy(struct wc_context *context, warpc_event event);
warpc_status wc_gpu_event_record(struct wc_context *context, warpc_event event,
                                 warpc_stream stream);
warpc_status wc_gpu_event_sync(struct wc_context *context, warpc_event event);
warpc_status wc_gpu_event_query(struct wc_context *context, warpc_event event);
warpc_status wc_gpu_event_elapsed(struct wc_context *context, warpc_event start, warpc_event stop,
                                  double *milliseconds);

/* The part of a back end's table that needs nothing of the vendor's. */
#define WC_GPU_SHARED_OPERATIONS                                                             \
    .find_function = wc_gpu_find_function, .find_variable = wc_gpu_find_variable,            \
    .alloc = wc_gpu_alloc, .available = wc_gpu_available, .is_ordinary = wc_gpu_is_ordinary, \
    .transfer = wc_gpu_transfer, .sync = wc_gpu_sync, .stream_create = wc_gpu_stream_create, \
    .stream_destroy = wc_gpu_stream_destroy, .stream_sync = wc_gpu_stream_sync,              \
    .stream_query = wc_gpu_stream_query, .stream_wait = wc_gpu_stream_wait,                  \
    .stream_call = wc_gpu_stream_call, .event_create = wc_gpu_event_create,                  \
    .event_destroy = wc_gpu_event_destroy, .event_record = wc_gpu_event_record,              \
    .event_sync = wc_gpu_event_sync, .event_query = wc_gpu_event_query,                      \
    .event_elapsed = wc_gpu_event_elapsed, .stream_is_captured = wc_gpu_stream_is_captured,  \
    .event_peek = wc_gpu_event_peek, .pin = wc_gpu_pin, .unpin = wc_gpu_unpin

#endif
