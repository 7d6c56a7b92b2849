/* The heap of kernels' malloc() on the CPU. */
#ifndef WC_RUNTIME_CPU_KERNEL_HEAP_H
#define WC_RUNTIME_CPU_KERNEL_HEAP_H

#include "abi/cpu.h"
#include "runtime/core/backend.h"

warpc_status wc_cpu_set_heap_size(struct wc_context *context, size_t size_bytes);
/* For a kernel that allocates. From then on the size cannot change. */
size_t wc_cpu_fix_heap_size(void);

/* The services `allocate` and `release`. */
void *wc_cpu_kernel_malloc(uint64_t size_bytes);
void wc_cpu_kernel_free(const struct wc_cpu_thread *self, void *memory);

#endif
