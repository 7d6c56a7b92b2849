/* The program's kernels and variables, which the API names by their addresses on the host. */
#ifndef WC_DROPIN_CUDART_CODE_H
#define WC_DROPIN_CUDART_CODE_H

#include "dropin/cudart/call.h"
#include "runtime/core/program.h"

/* A kernel in one context. */
struct wc_rt_kernel {
    struct wc_object object;   /* in the first context that uses it, its handle is its stub */
    struct wc_rt_kernel *next; /* in another context */
    struct wc_function *function;
    size_t max_dynamic_shared_bytes;
    int carveout;
};

/* Loads it if need be. */
cudaError_t wc_rt_find_kernel(const void *stub, struct wc_rt_kernel **kernel);
#define RT_KERNEL(variable, stub)  \
    struct wc_rt_kernel *variable; \
    RT_TRY(wc_rt_find_kernel(stub, &variable))

cudaError_t wc_rt_find_variable(const void *symbol, char **address, size_t *size_bytes);
/* Gives each variable its first value, and each kernel its first settings. The device is idle. */
cudaError_t wc_rt_reset_code(void);
void wc_rt_forget_unloaded_code(void);

/* A tenth of the __CUDA_ARCH__ that the code was compiled with, and the greatest of those. */
int wc_rt_arch_of(const struct wc_bundle *bundle);
int wc_rt_newest_arch(void);

/* What the host's code calls for the address of a __managed__ variable. *cache starts as NULL. */
void *warpc_cuda_managed_address_(const void *shadow, _Atomic(char *) *cache);

#endif
