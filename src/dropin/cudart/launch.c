/* Every way to launch a kernel. After a kernel's first launch, one that is not captured allocates
 * nothing. */
#include "runtime/core/launch.h"
#include "dropin/cudart/code.h"

/* <<<>>>. The arguments are evaluated between the push and the pop, so they may launch too, or
 * throw and leave an entry behind. The stack is therefore a ring, which forgets its oldest. */

enum { RING_SIZE = 8 };

struct pushed_launch {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    unsigned depth;
};

static _Thread_local struct {
    unsigned depth;
    struct pushed_launch ring[RING_SIZE];
} pushed;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream)
{
    const unsigned depth = ++pushed.depth;
    pushed.ring[depth % RING_SIZE] =
        (struct pushed_launch){grid, block, shared_bytes, stream, depth};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream)
{
    const struct pushed_launch *launch = &pushed.ring[pushed.depth % RING_SIZE];
    if (!pushed.depth)
        wc_abort("a kernel was called like a function: use <<<>>>");
    if (launch->depth != pushed.depth--)
        wc_abort("more than %d launches are nested in each other's arguments", RING_SIZE);
    *grid = launch->grid;
    *block = launch->block;
    *shared_bytes = launch->shared_bytes;
    *(cudaStream_t *)stream = launch->stream;
    return cudaSuccess;
}

/* Launches */

/* Few programs check a launch, so a refusal that depends on the kernel or the device is printed. */
static cudaError_t check_shape(const struct wc_launch *launch, const struct wc_rt_kernel *kernel,
                               size_t shared_bytes)
{
    const warpc_device *device = &wc_self.device->info;
    const struct wc_function *function = kernel->function;
    /* CUDA 13.0 gives cudaErrorInvalidValue for these, not cudaErrorInvalidConfiguration. */
    for (int axis = 0; axis < 3; axis++)
        RT_REQUIRE(launch->grid[axis] && launch->grid[axis] <= device->max_grid[axis] &&
                   launch->block[axis] && launch->block[axis] <= device->max_block[axis]);
    const unsigned threads = launch->block[0] * launch->block[1] * launch->block[2];
    RT_REQUIRE(threads <= device->max_block_threads);
    if (threads > function->max_threads) {
        const bool is_stated = function->max_threads == function->kernel.max_threads;
        wc_rt_say("cannot launch '%s' with %u threads a block: its %s allow %u", function->name,
                  threads, is_stated ? "__launch_bounds__" : "registers", function->max_threads);
        return wc_rt_fail(is_stated ? cudaErrorInvalidValue : cudaErrorLaunchOutOfResources);
    }
    if (shared_bytes > kernel->max_dynamic_shared_bytes) {
        wc_rt_say("cannot launch '%s' with %zu bytes of dynamic shared memory: its "
                  "cudaFuncAttributeMaxDynamicSharedMemorySize is %zu",
                  function->name, shared_bytes, kernel->max_dynamic_shared_bytes);
        return wc_rt_fail(cudaErrorInvalidValue);
    }
    return launch->is_cooperative ? wc_rt_result(wc_check_cooperation(launch)) : cudaSuccess;
}

static cudaError_t pack(const struct wc_function *function, void **values, char *arguments)
{
    const struct wc_manifest *manifest = &function->image->program->manifest;
    for (uint32_t i = 0; i < function->kernel.parameter_count; i++) {
        const struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(manifest, function->kernel.first_parameter + i);
        RT_REQUIRE(values && values[i]);
        memcpy(arguments + parameter.offset_bytes, values[i], parameter.size_bytes);
    }
    return cudaSuccess;
}

/* Checks and describes the launch, all but its arguments. */
static cudaError_t shape(const void *stub, const cudaLaunchConfig_t *config, bool is_cooperative,
                         struct wc_launch *launch)
{
    RT_KERNEL(kernel, stub);
    const dim3 grid = config->gridDim, block = config->blockDim;
    *launch = (struct wc_launch){kernel->function,
                                 {grid.x, grid.y, grid.z},
                                 {block.x, block.y, block.z},
                                 (uint32_t)config->dynamicSmemBytes,
                                 .is_cooperative = is_cooperative};
    return check_shape(launch, kernel, config->dynamicSmemBytes);
}

static cudaError_t record(const void *stub, const cudaLaunchConfig_t *config, void **values,
                          bool is_cooperative, struct wc_work *work)
{
    struct wc_launch launch;
    RT_TRY(shape(stub, config, is_cooperative, &launch));
    const size_t bytes = launch.function->kernel.argument_bytes;
    launch.arguments = wc_new(bytes);
    *work = (struct wc_work){WC_WORK_KERNEL, .kernel = {launch, bytes, .function = (void *)stub,
                                                        .context = wc_rt_context->object.handle}};
    const cudaError_t error = pack(launch.function, values, launch.arguments);
    if (error)
        wc_work_clear(work);
    return error;
}

cudaError_t wc_rt_kernel_work(const struct cudaKernelNodeParams *launch, struct wc_work *work)
{
    RT_REQUIRE(launch && !launch->extra);
    const cudaLaunchConfig_t config = {launch->gridDim, launch->blockDim,
                                       .dynamicSmemBytes = launch->sharedMemBytes};
    return record(launch->func, &config, launch->kernelParams, false, work);
}

static cudaError_t submit(const void *stub, const cudaLaunchConfig_t *config, void **values,
                          bool is_cooperative)
{
    RT_ENTER;
    RT_STREAM(stream, config->stream);
    if (stream->capture) {
        struct wc_work work;
        const cudaError_t error = record(stub, config, values, is_cooperative, &work);
        if (error)
            wc_refuse_in_capture(stream); /* which spoils it */
        return error ? error : wc_rt_result(wc_submit(stream, &work));
    }
    struct wc_launch launch;
    RT_TRY(shape(stub, config, is_cooperative, &launch));
    _Alignas(64) char arguments[launch.function->kernel.argument_bytes + 1];
    RT_TRY(pack(launch.function, values, arguments));
    RT_CALL(wc_prepare_stream(stream));
    launch.arguments = arguments;
    launch.stream = stream->queue;
    return wc_rt_result(wc_run_launch(&launch));
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    return submit(kernel, &(cudaLaunchConfig_t){grid, block, shared_bytes, .stream = stream},
                  arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    return submit(kernel, &(cudaLaunchConfig_t){grid, block, shared_bytes, .stream = stream},
                  arguments, true);
}

cudaError_t wc_rt_apply_attribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue *value,
                                  struct wc_kernel_work *kernel)
{
    switch (id) {
    case cudaLaunchAttributeCooperative:
        kernel->launch.is_cooperative = value->cooperative;
        return cudaSuccess;
    case cudaLaunchAttributePriority:
        kernel->priority = value->priority;
        return cudaSuccess;
    case cudaLaunchAttributeClusterDimension:
    case cudaLaunchAttributePreferredClusterDimension:
        if ((value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) <= 1)
            return cudaSuccess;
        wc_rt_say("clusters of blocks are not supported");
        return wc_rt_fail(cudaErrorNotSupported);
    /* These only tune speed. */
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain:
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
        return cudaSuccess;
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
        wc_rt_say("changing a graph from a kernel is not supported");
        return wc_rt_fail(cudaErrorNotSupported);
    default:
        return wc_rt_fail(cudaErrorInvalidValue);
    }
}

/* Such an event may happen at any time up to the kernel's end, so it is recorded after that. */
static bool names_event(const cudaLaunchAttribute *attribute)
{
    return attribute->id == cudaLaunchAttributeProgrammaticEvent ||
           attribute->id == cudaLaunchAttributeLaunchCompletionEvent;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments)
{
    struct wc_kernel_work wanted = {0};
    RT_REQUIRE(config && (config->attrs || !config->numAttrs));
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (!names_event(&config->attrs[i]))
            RT_TRY(wc_rt_apply_attribute(config->attrs[i].id, &config->attrs[i].val, &wanted));
    RT_TRY(submit(kernel, config, arguments, wanted.launch.is_cooperative));
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (names_event(&config->attrs[i]))
            RT_TRY(cudaEventRecord(config->attrs[i].val.programmaticEvent.event, config->stream));
    return cudaSuccess;
}
