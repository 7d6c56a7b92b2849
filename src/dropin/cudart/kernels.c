/* What kernels say of themselves, their settings, and their occupancy. */
#include "dropin/cudart/code.h"
#include "dropin/cudart/nvidia.h"
#include "runtime/core/launch.h"

enum { NOMINAL_REGISTERS = 32 };
/* The driver's numbers for a function's attributes. */
enum { LOCAL_BYTES = 3, REGISTERS = 4, BINARY_VERSION = 6 };

static size_t constant_bytes(const struct wc_manifest *manifest)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        const struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, i);
        bytes += variable.flags & WC_VARIABLE_CONSTANT ? variable.size_bytes : 0;
    }
    return bytes;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *stub)
{
    RT_ENTER;
    RT_REQUIRE(attributes);
    RT_KERNEL(kernel, stub);
    const struct wc_function *function = kernel->function;
    const struct wc_loaded_program *program = function->image->program;
    /* Libraries learn from ptxVersion which __CUDA_ARCH__ their kernels saw. */
    const int arch = wc_rt_arch_of(&program->bundle);
    int local_bytes = 0;
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = function->static_shared_bytes,
        .constSizeBytes = constant_bytes(&program->manifest),
        .maxThreadsPerBlock = (int)function->max_threads,
        .numRegs = NOMINAL_REGISTERS,
        .ptxVersion = arch,
        .binaryVersion = arch,
        .maxDynamicSharedSizeBytes = (int)kernel->max_dynamic_shared_bytes,
        .preferredShmemCarveout = kernel->carveout,
    };
    RT_NVIDIA(cuFuncGetAttribute(&local_bytes, LOCAL_BYTES, function->handle));
    RT_NVIDIA(cuFuncGetAttribute(&attributes->numRegs, REGISTERS, function->handle));
    RT_NVIDIA(cuFuncGetAttribute(&attributes->binaryVersion, BINARY_VERSION, function->handle));
    attributes->localSizeBytes = (size_t)local_bytes;
    return cudaSuccess;
}

cudaError_t cudaFuncGetName(const char **name, const void *stub)
{
    RT_ENTER;
    RT_KERNEL(kernel, stub);
    const struct wc_function *function = kernel->function;
    return RT_GIVE(name, function->image->program->manifest.strings + function->kernel.symbol);
}

cudaError_t cudaFuncGetParamInfo(const void *stub, size_t index, size_t *offset_bytes,
                                 size_t *size_bytes)
{
    RT_ENTER;
    RT_KERNEL(kernel, stub);
    const struct wc_function *function = kernel->function;
    RT_REQUIRE(index < function->kernel.parameter_count);
    const struct wc_manifest_parameter parameter = wc_manifest_parameter_at(
        &function->image->program->manifest, function->kernel.first_parameter + (uint32_t)index);
    RT_OFFER(size_bytes, parameter.size_bytes);
    return RT_GIVE(offset_bytes, parameter.offset_bytes);
}

cudaError_t cudaFuncSetAttribute(const void *stub, enum cudaFuncAttribute attribute, int value)
{
    RT_ENTER;
    RT_KERNEL(kernel, stub);
    struct wc_function *function = kernel->function;
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        const size_t room = wc_self.device->info.max_shared_bytes - function->static_shared_bytes;
        RT_REQUIRE(value >= 0 && (size_t)value <= room);
        /* The back end would do the same at a launch, but the occupancy may be asked for first. */
        RT_NVIDIA(cuFuncSetAttribute(function->handle, (int)attribute, (int)room));
        kernel->max_dynamic_shared_bytes = (size_t)value;
        return cudaSuccess;
    }
    /* These bear only on clusters, which a launch refuses. */
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed ||
        attribute == cudaFuncAttributeClusterSchedulingPolicyPreference)
        return cudaSuccess;
    RT_REQUIRE(attribute == cudaFuncAttributePreferredSharedMemoryCarveout);
    RT_REQUIRE(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    RT_NVIDIA(cuFuncSetAttribute(function->handle, (int)attribute, value));
    kernel->carveout = value;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *stub, enum cudaFuncCache config)
{
    RT_ENTER;
    RT_KERNEL(kernel, stub);
    RT_REQUIRE(config <= cudaFuncCachePreferEqual);
    RT_NVIDIA(cuFuncSetCacheConfig(kernel->function->handle, (int)config));
    return cudaSuccess;
}

cudaError_t cudaFuncSetSharedMemConfig(const void *stub, enum cudaSharedMemConfig config)
{
    RT_ENTER;
    RT_KERNEL(kernel, stub);
    RT_REQUIRE(config <= cudaSharedMemBankSizeEightByte);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *stub,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags)
{
    RT_ENTER;
    RT_KERNEL(kernel, stub);
    RT_REQUIRE(blocks && threads > 0 && flags <= cudaOccupancyDisableCachingOverride);
    const struct wc_launch launch = {kernel->function, .block = {(uint32_t)threads, 1, 1},
                                     .shared_bytes = (uint32_t)shared_bytes};
    unsigned count = 0;
    if ((unsigned)threads <= kernel->function->max_threads &&
        shared_bytes <= kernel->max_dynamic_shared_bytes)
        RT_CALL(wc_occupancy(&launch, &count));
    *blocks = (int)count;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                  shared_bytes, 0);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *stub, int blocks,
                                                      int threads)
{
    RT_ENTER;
    RT_KERNEL(kernel, stub);
    RT_REQUIRE(bytes && blocks > 0 && threads > 0);
    const struct wc_function *function = kernel->function;
    const size_t share = wc_self.device->info.max_shared_bytes / (size_t)blocks;
    *bytes = share > function->static_shared_bytes ? share - function->static_shared_bytes : 0;
    RT_NVIDIA(cuOccupancyAvailableDynamicSMemPerBlock(bytes, function->handle, blocks, threads));
    if (*bytes > kernel->max_dynamic_shared_bytes)
        *bytes = kernel->max_dynamic_shared_bytes;
    return cudaSuccess;
}
