/* The host's side of warpc: devices, memory, streams, launches and modules. See docs/runtime.md.
 * Any thread may call anything. Names that end in an underscore are internal. */
#ifndef WARPC_RUNTIME_H
#define WARPC_RUNTIME_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WARPC_MUST_USE_ __attribute__((warn_unused_result))

/* Errors */

typedef enum warpc_status {
    WARPC_SUCCESS = 0,
    WARPC_ERROR_INVALID,       /* an argument makes no sense */
    WARPC_ERROR_LIMIT,         /* more was asked for than the device or the kernel allows */
    WARPC_ERROR_OUT_OF_MEMORY, /* on the device or the host */
    WARPC_ERROR_NO_DEVICE,     /* the device is missing or unusable */
    WARPC_ERROR_NO_CODE,       /* the kernel was not compiled for this device */
    WARPC_ERROR_NOT_FOUND,     /* no such file, kernel or variable */
    WARPC_ERROR_BAD_BUNDLE,    /* corrupt, or of a newer format */
    WARPC_ERROR_KERNEL,        /* an earlier kernel faulted, deadlocked or failed an assertion */
    WARPC_ERROR_DRIVER,        /* anything else that the driver or the system refused */
    WARPC_NOT_READY            /* only from a query: the work has not finished */
} warpc_status;

/* This thread's last failure as a sentence, or "". Valid until its next failure. */
const char *warpc_last_error(void);

/* Devices */

/* Owned by the runtime, and valid for ever. Later versions add members at the end. */
typedef struct warpc_device {
    const char *id;      /* as WARPC_ON spells it: "cpu", "nvidia:0", "amd:1" */
    const char *kind;    /* "cpu", "nvidia" or "amd" */
    const char *name;    /* "NVIDIA H100" */
    const char *arch;    /* "sm_90", "gfx90a:xnack-", "x86-64-v3" */
    const char *problem; /* why it is unusable, when the members below are 0; else NULL */
    size_t memory_bytes;
    size_t max_shared_bytes; /* of a block, static and dynamic together */
    size_t max_grid[3];
    size_t max_block[3];
    unsigned max_block_threads;
    unsigned multiprocessors; /* on the CPU, the threads that run blocks */
    unsigned warp_size;
} warpc_device;

/* The usable devices: GPUs first, the CPU last. An index past the end gives NULL. */
int warpc_device_count(void);
const warpc_device *warpc_device_at(int index);
/* The devices and drivers that are missing or unusable. An index past the end gives NULL. */
const warpc_device *warpc_unusable_device_at(int index);

/* Sets this thread's device. `id` is spelled as in WARPC_ON; NULL goes back to the default. */
warpc_status warpc_select_device(const char *id) WARPC_MUST_USE_;
/* NULL if the device that WARPC_ON names is unusable. */
const warpc_device *warpc_current_device(void);
/* "no device" if the device that WARPC_ON names is unusable. */
const char *warpc_device_name(void);

/* Waits for all work on the current device. */
warpc_status warpc_sync(void) WARPC_MUST_USE_;

/* Streams and events. On a GPU they are the vendor's own handles. */

typedef void *warpc_stream; /* NULL is the default stream */
typedef void *warpc_event;

warpc_status warpc_stream_create(warpc_stream *stream) WARPC_MUST_USE_;
/* Work that is already queued still runs. Accepts NULL. */
void warpc_stream_destroy(warpc_stream stream);
warpc_status warpc_stream_sync(warpc_stream stream) WARPC_MUST_USE_;
warpc_status warpc_stream_query(warpc_stream stream) WARPC_MUST_USE_;
/* Later work on the stream follows what the event has recorded so far. */
warpc_status warpc_stream_wait(warpc_stream stream, warpc_event event) WARPC_MUST_USE_;
/* Queues a call of a host function, which must not call warpc. */
warpc_status warpc_stream_call(warpc_stream stream, void (*function)(void *),
                               void *data) WARPC_MUST_USE_;

warpc_status warpc_event_create(warpc_event *event) WARPC_MUST_USE_;
/* Accepts NULL. */
void warpc_event_destroy(warpc_event event);
warpc_status warpc_event_record(warpc_event event, warpc_stream stream) WARPC_MUST_USE_;
warpc_status warpc_event_sync(warpc_event event) WARPC_MUST_USE_;
warpc_status warpc_event_query(warpc_event event) WARPC_MUST_USE_;
/* Waits for both events. */
warpc_status warpc_event_elapsed(warpc_event start, warpc_event stop,
                                 double *milliseconds) WARPC_MUST_USE_;

/* Memory. Allocations are aligned to 256 bytes, uninitialised, and NULL only on failure. */

void *warpc_alloc(size_t bytes) WARPC_MUST_USE_;
/* Host memory that kernels can reach and that asynchronous copies need. */
void *warpc_alloc_pinned(size_t bytes) WARPC_MUST_USE_;
/* Memory for both the host and kernels. If the GPU can, it moves to whichever side uses it. */
void *warpc_alloc_managed(size_t bytes) WARPC_MUST_USE_;
/* Device memory whose rows are aligned, and start *pitch_bytes apart. */
void *warpc_alloc_pitched(size_t row_bytes, size_t rows, size_t *pitch_bytes) WARPC_MUST_USE_;
/* Frees any of the above, after the work that may use it. Accepts NULL. */
void warpc_free(void *pointer);
warpc_status warpc_memory_available(size_t *bytes) WARPC_MUST_USE_;
/* Sizes the heap of kernels' malloc(), which has 8 MiB. It fails once such a kernel has run. */
warpc_status warpc_set_heap_size(size_t bytes) WARPC_MUST_USE_;

/* Pins memory that the program has, and gives the address at which kernels reach it. */
void *warpc_register(void *memory, size_t bytes) WARPC_MUST_USE_;
/* Takes the host's address, and waits for the work that may use the memory. */
warpc_status warpc_unregister(void *memory) WARPC_MUST_USE_;

/* Either end may be host memory, device memory, or part of a device variable. */
warpc_status warpc_copy(void *to, const void *from, size_t bytes) WARPC_MUST_USE_;
warpc_status warpc_copy_async(void *to, const void *from, size_t bytes,
                              warpc_stream stream) WARPC_MUST_USE_;
warpc_status warpc_copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                           size_t row_bytes, size_t rows) WARPC_MUST_USE_;
warpc_status warpc_copy_2d_async(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                 size_t row_bytes, size_t rows,
                                 warpc_stream stream) WARPC_MUST_USE_;
warpc_status warpc_fill(void *to, int byte, size_t bytes) WARPC_MUST_USE_;
warpc_status warpc_fill_async(void *to, int byte, size_t bytes,
                              warpc_stream stream) WARPC_MUST_USE_;

/* Where (a part of) a WARPC_DEVICE or WARPC_CONSTANT variable lies on the current device. */
void *warpc_variable_address(const volatile void *variable) WARPC_MUST_USE_;

/* Pools: device memory that is allocated and freed in a stream's order, with no wait. */

typedef void *warpc_pool; /* NULL is the device's own */

/* For the stream's later work, from the device's pool or from another. */
void *warpc_alloc_async(size_t bytes, warpc_stream stream) WARPC_MUST_USE_;
void *warpc_pool_alloc(warpc_pool pool, size_t bytes, warpc_stream stream) WARPC_MUST_USE_;
/* The memory's pool may hand it out again once the stream's work so far is done. Accepts NULL. */
warpc_status warpc_free_async(void *pointer, warpc_stream stream) WARPC_MUST_USE_;

/* No more than `max_bytes` may be in use at once, unless that is 0. */
warpc_status warpc_pool_create(warpc_pool *pool, size_t max_bytes) WARPC_MUST_USE_;
/* Memory that is in use stays until it is freed. Accepts NULL. */
void warpc_pool_destroy(warpc_pool pool);
/* Waits for the device, and gives it unused memory until the pool holds at most `kept_bytes`. */
warpc_status warpc_pool_trim(warpc_pool pool, size_t kept_bytes) WARPC_MUST_USE_;
/* What is in use, and what the pool holds in all. Either output may be NULL. */
warpc_status warpc_pool_usage(warpc_pool pool, size_t *used_bytes,
                              size_t *held_bytes) WARPC_MUST_USE_;

/* Graphs: work that is captured once, and launched any number of times. */

typedef void *warpc_graph;

/* From now on the stream's work is captured, and does not run. */
warpc_status warpc_capture_begin(warpc_stream stream) WARPC_MUST_USE_;
/* The capture is over even if this fails. */
warpc_status warpc_capture_end(warpc_stream stream, warpc_graph *graph) WARPC_MUST_USE_;
warpc_status warpc_graph_launch(warpc_graph graph, warpc_stream stream) WARPC_MUST_USE_;
/* Launches that are already queued still run. Accepts NULL. */
void warpc_graph_destroy(warpc_graph graph);

/* Launches */

/* Keeps C++ compilers from warning of the members that WARPC_CONFIG() leaves out. */
#if defined(__cplusplus) && __cplusplus >= 201402L
#define WARPC_ZERO_ = {}
#else
#define WARPC_ZERO_
#endif

/* The shape of a launch. A y or z left at 0 is 1. */
typedef struct warpc_config {
    size_t grid[3] WARPC_ZERO_;    /* blocks */
    size_t block[3] WARPC_ZERO_;   /* threads a block */
    size_t threads[3] WARPC_ZERO_; /* instead of grid: threads to cover */
    size_t shared WARPC_ZERO_;     /* bytes behind warpc_dynamic_shared() */
    warpc_stream stream WARPC_ZERO_;
} warpc_config;

#define WARPC_CONFIG(...) (__extension__(warpc_config){__VA_ARGS__})
#define warpc_cover(n) WARPC_CONFIG(.threads = {(size_t)(n)})

/* warpc_status warpc_launch(kernel, config, arguments...) */
#define warpc_launch(kernel, ...) \
    WARPC_LAUNCHER_(__VA_ARGS__, WARPC_COMMA_, 0)(warpc_launch_begin_, kernel, __VA_ARGS__)

/* The same, but all blocks run at once, so they may wait for each other. A kernel that has a
 * warpc_grid_barrier() is always launched in this way. */
#define warpc_launch_cooperative(kernel, ...)                                              \
    WARPC_LAUNCHER_(__VA_ARGS__, WARPC_COMMA_, 0)(warpc_launch_begin_cooperative_, kernel, \
                                                  __VA_ARGS__)

/* warpc_status warpc_resident_blocks(kernel, config, size_t *blocks)
 * The most blocks that a cooperative launch with the config's .block and .shared may have. */
#define warpc_resident_blocks(kernel, ...) \
    warpc_resident_blocks_((void (*)(void))(kernel), __VA_ARGS__)
warpc_status warpc_resident_blocks_(void (*stub)(void), warpc_config config,
                                    size_t *blocks) WARPC_MUST_USE_;

/* Modules: the bundles that `warpc pack` writes. One module serves every device. */

typedef struct warpc_module warpc_module;

typedef struct warpc_argument {
    const void *value;
    size_t bytes;
} warpc_argument;

/* Initialises a warpc_argument from a variable. */
#define WARPC_ARGUMENT(variable) {&(variable), sizeof(__typeof__(variable))}

warpc_status warpc_module_load(warpc_module **loaded, const char *path) WARPC_MUST_USE_;
/* Copies the bundle. */
warpc_status warpc_module_load_memory(warpc_module **loaded, const void *bundle,
                                      size_t bytes) WARPC_MUST_USE_;
/* Waits for its launches. Accepts NULL. */
void warpc_module_unload(warpc_module *loaded);
/* The count and sizes of the arguments are checked against the kernel's parameters. */
warpc_status warpc_module_launch(warpc_module *loaded, const char *kernel, warpc_config config,
                                 const warpc_argument *arguments, size_t count) WARPC_MUST_USE_;
/* `arguments` is a struct of the kernel's parameters, with or without its tail padding. */
warpc_status warpc_module_launch_packed(warpc_module *loaded, const char *kernel,
                                        warpc_config config, const void *arguments,
                                        size_t bytes) WARPC_MUST_USE_;
warpc_status warpc_module_resident_blocks(warpc_module *loaded, const char *kernel,
                                          warpc_config config, size_t *blocks) WARPC_MUST_USE_;
/* A variable's address on the current device, and its size. Either output may be NULL. */
warpc_status warpc_module_variable(warpc_module *loaded, const char *name, void **address,
                                   size_t *bytes) WARPC_MUST_USE_;

/* A bundle that lies in the program, as `warpc pack --header` writes it: {bytes, size, NULL}. */
typedef struct warpc_embedded {
    const void *bundle;
    size_t bytes;
    warpc_module *loaded_;
} warpc_embedded;

/* Loads it on the first call, without a copy. Later calls give the same module. */
warpc_status warpc_embedded_module(warpc_embedded *embedded, warpc_module **loaded) WARPC_MUST_USE_;
/* warpc_embedded_module(), then warpc_module_launch_packed(). */
warpc_status warpc_embedded_launch(warpc_embedded *embedded, const char *kernel,
                                   warpc_config config, const void *arguments,
                                   size_t bytes) WARPC_MUST_USE_;
/* Unloads it if it was loaded, as a library must before dlclose() takes the bundle away. */
void warpc_embedded_unload(warpc_embedded *embedded);

/* How warpc_launch() works. It is an ordinary C call of the kernel's host stub, so that the
 * compiler checks and converts the arguments. The frame carries the configuration to the stub, and
 * its status back. */
struct warpc_launch_frame_ {
    warpc_config config_;
    struct warpc_launch_frame_ *outer_; /* an argument may itself launch */
    void (*stub_)(void);
    warpc_status status_;
    int is_cooperative_; /* the runtime's own, in what is padding to earlier releases */
};

/* Returns 0 if the stub must not be called. warpc_launch_end_() follows either way. */
int warpc_launch_begin_(struct warpc_launch_frame_ *frame, void (*stub)(void));
int warpc_launch_begin_cooperative_(struct warpc_launch_frame_ *frame, void (*stub)(void));
warpc_status warpc_launch_end_(struct warpc_launch_frame_ *frame);

static __inline__ WARPC_MUST_USE_ warpc_status warpc_launch_status_(warpc_status status)
{
    return status;
}

#ifdef __cplusplus
#define WARPC_AUTO_ auto
#else
#define WARPC_AUTO_ __auto_type
#endif

#define WARPC_LAUNCH_(begin, kernel, config, ...)              \
    warpc_launch_status_(__extension__({                       \
        WARPC_AUTO_ warpc_stub_ = (kernel);                    \
        struct warpc_launch_frame_ warpc_frame_;               \
        warpc_frame_.config_ = (config);                       \
        if (begin(&warpc_frame_, (void (*)(void))warpc_stub_)) \
            warpc_stub_(__VA_ARGS__);                          \
        warpc_launch_end_(&warpc_frame_);                      \
    }))

/* Before C23 a macro's `...` may not be left out, so a kernel without parameters needs a macro of
 * its own. Its `first` argument is then a comma, which moves that macro into third place. */
#define WARPC_COMMA_ ,
#define WARPC_LAUNCHER_(config, first, ...) WARPC_THIRD_(first, WARPC_LAUNCH_0_, WARPC_LAUNCH_, 0)
#define WARPC_THIRD_(a, b, c, ...) c
#define WARPC_LAUNCH_0_(begin, kernel, config) WARPC_LAUNCH_(begin, kernel, config, )

/* Lets the runtime run this program's atexit() handlers before a GPU's driver shuts down. */
#ifdef __PIE__
extern void *warpc_dso_handle_ __asm__("__dso_handle") __attribute__((visibility("hidden")));
extern void *const warpc_program_ __attribute__((weak, visibility("default")));
void *const warpc_program_ = &warpc_dso_handle_;
#endif

#ifdef __cplusplus
}
#endif

#endif
