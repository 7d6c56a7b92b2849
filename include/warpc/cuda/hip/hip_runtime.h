/* HIP's host API and, in HIP source, what kernels can call. See docs/cuda.md. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H /* programs test for this name */
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

#include "hip_runtime_api.h"

/* Programs count on these coming too. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __CUDACC__
#include "device.h"

/* The kernel's name comes in parentheses, or in HIP_KERNEL_NAME(), if it has a comma. */
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, ...) WARPC_HIP_LAUNCH_((kernel), __VA_ARGS__)
/* clang-format off */
#define WARPC_HIP_LAUNCH_(kernel, grid, block, shared_bytes, stream, ...) \
    do { kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__); } while (0)
/* clang-format on */
#endif

#endif
