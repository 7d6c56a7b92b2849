/* Drains the ring that abi/amd_log.h describes. */
#ifndef WC_RUNTIME_GPU_AMD_LOG_H
#define WC_RUNTIME_GPU_AMD_LOG_H

#include <stdint.h>
#include <stdio.h>
#include <warpc/runtime.h>

struct wc_amd_log_reader {
    struct wc_amd_log *log; /* on the device */
    /* Copies either way, and has finished when it returns. */
    warpc_status (*copy)(void *data, void *to, const void *from, size_t bytes);
    void *data;
    uint64_t consumed, dropped, failures; /* as far as they have been passed on */
};

/* Prints the finished records, and fails if an assertion has since the last call. Kernels may be
 * running meanwhile, and a faulty one may have written anything. */
warpc_status wc_amd_log_drain(struct wc_amd_log_reader *reader, FILE *output);

#endif
