/* The host's side of warpc: devices, memory, streams and launches. See docs/runtime.md. */
#ifndef WARPC_RUNTIME_H
#define WARPC_RUNTIME_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WARPC_MUST_USE_ __attribute__((warn_unused_result))

typedef enum warpc_status { WARPC_SUCCESS = 0, WARPC_ERROR_INVALID } warpc_status;

/* The vendor's own stream handle on a GPU. NULL is the default stream. */
typedef void *warpc_stream;

/* The shape of a launch. A y or z left at 0 is 1. */
typedef struct warpc_config {
    size_t grid[3];    /* blocks */
    size_t block[3];   /* threads a block */
    size_t threads[3]; /* instead of grid: threads to cover */
    size_t shared;     /* bytes behind warpc_dynamic_shared() */
    warpc_stream stream;
} warpc_config;

#define WARPC_CONFIG(...) ((warpc_config){__VA_ARGS__})
#define warpc_cover(n) WARPC_CONFIG(.threads = {(size_t)(n)})

void *warpc_alloc(size_t bytes) WARPC_MUST_USE_;
void warpc_free(void *pointer);
warpc_status warpc_copy(void *to, const void *from, size_t bytes) WARPC_MUST_USE_;
warpc_status warpc_fill(void *to, int byte, size_t bytes) WARPC_MUST_USE_;
warpc_status warpc_sync(void) WARPC_MUST_USE_;
const char *warpc_last_error(void);
const char *warpc_device_name(void);

/* A launch is an ordinary C call of the kernel's host stub, so that the compiler checks and
 * converts the arguments. The frame carries the configuration to the stub, and its status back. */
struct warpc_launch_frame_ {
    warpc_config config_;
    struct warpc_launch_frame_ *outer_; /* an argument may itself launch */
    void *kernel_;
    warpc_status status_;
};

/* Returns 0 if the stub must not be called. warpc_launch_end_() follows either way. */
int warpc_launch_begin_(struct warpc_launch_frame_ *frame, void (*stub)(void));
warpc_status warpc_launch_end_(struct warpc_launch_frame_ *frame);

static __inline__ WARPC_MUST_USE_ warpc_status warpc_launch_status_(warpc_status status)
{
    return status;
}

#define warpc_launch(kernel, config, ...)                                         \
    warpc_launch_status_(__extension__({                                          \
        __auto_type warpc_stub_ = (kernel);                                       \
        struct warpc_launch_frame_ warpc_frame_;                                  \
        warpc_frame_.config_ = (config);                                          \
        if (warpc_launch_begin_(&warpc_frame_, (void (*)(void))warpc_stub_))      \
            warpc_stub_(__VA_ARGS__);                                             \
        warpc_launch_end_(&warpc_frame_);                                         \
    }))

#ifdef __cplusplus
}
#endif

#endif
