/* A libcuda.so.1 that runs no code. It keeps the driver's documented rules for contexts, modules,
 * launches and memory, and shows what it was asked to do. */
#ifndef WC_TESTS_RUNTIME_MOCK_CUDA_H
#define WC_TESTS_RUNTIME_MOCK_CUDA_H

#include "runtime/gpu/driver.h"

enum {
    MOCK_MEMORY_BYTES = 1 << 20,
    MOCK_SHARED_BYTES = 100 << 10,
    MOCK_STATIC_SHARED_BYTES = 1 << 10,
};

extern struct mock_cuda {
    /* Set by the test. Code whose text has "refused" in it does not load. */
    wc_gpu_result init_result, fault;
    int archs[4]; /* of each device, up to a 0 */
    int register_limited_threads;

    /* Set by the driver. */
    int inits, loads, unloads, launches, allocations;
    char loaded[64]; /* the last module's text, which in a cubin follows the ELF header */
    size_t stack_bytes;
    struct {
        int device;
        unsigned grid[3], block[3], shared_bytes;
        void *stream;
        size_t argument_bytes;
        char arguments[64];
    } launch;
} mock;

#define MOCK_COMMON_CALL(ours, name, hip, parameters) wc_gpu_result name parameters;
#define MOCK_OWN_CALL(name, parameters) wc_gpu_result name parameters;
WC_COMMON_CALLS(MOCK_COMMON_CALL)
WC_CUDA_CALLS(MOCK_OWN_CALL)

/* What a user's own CUDA code does. */
void *mock_create_context(int device);
void mock_destroy_context(void *context);
void mock_reset_primary(int device);

#endif
