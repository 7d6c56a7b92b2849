/* Every way to launch a kernel. Each becomes work that holds its own copy of the arguments. */
#include "runtime/core/launch.h"
#include "dropin/cuda/modules/launch.h"

#include "dropin/cuda/streams/stream.h"

/* For a kernel with .reqntid, NVIDIA's driver takes a block of one thread to mean that shape. */
static CUDA_KERNEL_NODE_PARAMS with_required_block(CUDA_KERNEL_NODE_PARAMS launch,
                                                   const struct wc_cu_function *function)
{
    size_t required[3];
    if (launch.blockDimX == 1 && launch.blockDimY == 1 && launch.blockDimZ == 1 &&
        wc_required_block(&function->kernel, required)) {
        launch.blockDimX = (unsigned)required[0];
        launch.blockDimY = (unsigned)required[1];
        launch.blockDimZ = (unsigned)required[2];
    }
    return launch;
}

static CUresult check_shape(const CUDA_KERNEL_NODE_PARAMS *launch,
                            const struct wc_cu_function *function)
{
    const size_t grid[] = {launch->gridDimX, launch->gridDimY, launch->gridDimZ};
    const size_t block[] = {launch->blockDimX, launch->blockDimY, launch->blockDimZ};
    for (int axis = 0; axis < 3; axis++) {
        CU_REQUIRE(grid[axis] && grid[axis] <= wc_exec_device->max_grid[axis]);
        CU_REQUIRE(block[axis] && block[axis] <= wc_exec_device->max_block[axis]);
    }
    CU_REQUIRE(block[0] * block[1] * block[2] <= wc_function_max_threads(function));
    size_t required[3];
    CU_REQUIRE(!wc_required_block(&function->kernel, required) ||
               memcmp(block, required, sizeof block) == 0);
    CU_REQUIRE((long long)launch->sharedMemBytes <= function->max_dynamic_shared_bytes);
    return CUDA_SUCCESS;
}

static CUresult read_extra(void **extra, const void **buffer, size_t *size_bytes)
{
    for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            *buffer = extra[1];
        else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1])
            *size_bytes = *(size_t *)extra[1];
        else
            return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

static CUresult check_arguments(const CUDA_KERNEL_NODE_PARAMS *launch,
                                const struct wc_manifest_kernel *kernel, const void **buffer,
                                size_t *size_bytes)
{
    CU_REQUIRE(!launch->kernelParams || !launch->extra);
    CU_TRY(read_extra(launch->extra, buffer, size_bytes));
    CU_REQUIRE(!kernel->parameter_count || launch->kernelParams || (*buffer && *size_bytes));
    CU_REQUIRE_ELSE(*size_bytes <= kernel->argument_bytes, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    for (uint32_t i = 0; launch->kernelParams && i < kernel->parameter_count; i++)
        CU_REQUIRE(launch->kernelParams[i]);
    return CUDA_SUCCESS;
}

CUresult wc_kernel_work(const CUDA_KERNEL_NODE_PARAMS *launch, struct wc_api_context *context,
                        struct wc_work *work)
{
    struct wc_cu_function *function;
    const void *buffer = NULL;
    size_t buffer_bytes = 0;
    CU_TRY(wc_function_in(context, launch->func ? launch->func : (void *)launch->kern, &function));
    const CUDA_KERNEL_NODE_PARAMS completed = with_required_block(*launch, function);
    launch = &completed;
    CU_TRY(check_shape(launch, function));
    CU_TRY(check_arguments(launch, &function->kernel, &buffer, &buffer_bytes));
    warpc_module *code;
    struct wc_function *loaded;
    CU_TRY(wc_function_code(function, &code));
    CU_CALL(wc_module_kernel(code, function->name, &loaded));

    char *arguments = wc_new(function->kernel.argument_bytes);
    if (buffer)
        memcpy(arguments, buffer, buffer_bytes);
    for (size_t i = 0; launch->kernelParams && i < function->kernel.parameter_count; i++) {
        struct wc_manifest_parameter parameter = wc_function_parameter(function, i);
        memcpy(arguments + parameter.offset_bytes, launch->kernelParams[i], parameter.size_bytes);
    }
    const struct wc_launch shaped = {loaded,
                                     {launch->gridDimX, launch->gridDimY, launch->gridDimZ},
                                     {launch->blockDimX, launch->blockDimY, launch->blockDimZ},
                                     launch->sharedMemBytes,
                                     .arguments = arguments};
    *work = (struct wc_work){WC_WORK_KERNEL, .kernel = {shaped, function->kernel.argument_bytes,
                                                        .function = function->object.handle,
                                                        .context = context->object.handle}};
    return CUDA_SUCCESS;
}

CUDA_KERNEL_NODE_PARAMS wc_describe_kernel(struct wc_kernel_work *kernel)
{
    const struct wc_launch *launch = &kernel->launch;
    const struct wc_cu_function *function = wc_object_find(kernel->function, WC_KIND_function);
    if (function && !kernel->parameters) {
        kernel->parameters = wc_new(function->kernel.parameter_count * sizeof(void *));
        for (size_t i = 0; i < function->kernel.parameter_count; i++)
            kernel->parameters[i] =
                (char *)launch->arguments + wc_function_parameter(function, i).offset_bytes;
    }
    return (CUDA_KERNEL_NODE_PARAMS){
        kernel->function,   launch->grid[0],       launch->grid[1],  launch->grid[2],
        launch->block[0],   launch->block[1],      launch->block[2], launch->shared_bytes,
        kernel->parameters, .ctx = kernel->context};
}

static CUresult submit(const CUDA_KERNEL_NODE_PARAMS *launch, CUstream handle,
                       const CUlaunchAttribute *attributes, unsigned count)
{
    CU_TRY(wc_compile_function(launch->func));
    CU_STREAM(stream, handle);
    struct wc_work work = {.kind = WC_WORK_EMPTY};
    CUresult result = wc_kernel_work(launch, stream->object.context, &work);
    work.kernel.priority = stream->priority;
    for (unsigned i = 0; i < count && !result; i++)
        result = wc_apply_launch_attribute(attributes[i].id, &attributes[i].value, &work.kernel);
    if (!result && !(result = wc_result_of(wc_check_cooperation(&work.kernel.launch))))
        return wc_result_of(wc_submit(stream, &work));
    wc_work_clear(&work);
    wc_refuse_in_capture(stream); /* which spoils one */
    return result;
}

CUresult wc_cu_function_launch_kernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                      unsigned grid_z, unsigned block_x, unsigned block_y,
                                      unsigned block_z, unsigned shared_bytes, CUstream stream,
                                      void **arguments, void **extra)
{
    return submit(&(CUDA_KERNEL_NODE_PARAMS){function, grid_x, grid_y, grid_z, block_x, block_y,
                                             block_z, shared_bytes, arguments, extra, NULL, NULL},
                  stream, NULL, 0);
}

CUresult wc_cu_function_launch_cooperative_kernel(CUfunction function, unsigned grid_x,
                                                  unsigned grid_y, unsigned grid_z,
                                                  unsigned block_x, unsigned block_y,
                                                  unsigned block_z, unsigned shared_bytes,
                                                  CUstream stream, void **arguments)
{
    return submit(&(CUDA_KERNEL_NODE_PARAMS){function, grid_x, grid_y, grid_z, block_x, block_y,
                                             block_z, shared_bytes, arguments, NULL, NULL, NULL},
                  stream,
                  &(CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1}, 1);
}

/* No two launches may be on one device. */
CUresult wc_cu_function_launch_cooperative_kernel_multi_device(CUDA_LAUNCH_PARAMS *launch,
                                                               unsigned count, unsigned flags)
{
    CU_REQUIRE(launch && count == 1);
    CU_REQUIRE(flags < 2 * CUDA_COOPERATIVE_LAUNCH_MULTI_DEVICE_NO_POST_LAUNCH_SYNC);
    CU_REQUIRE((uintptr_t)launch->hStream > (uintptr_t)CU_STREAM_PER_THREAD);
    return wc_cu_function_launch_cooperative_kernel(
        launch->function, launch->gridDimX, launch->gridDimY, launch->gridDimZ, launch->blockDimX,
        launch->blockDimY, launch->blockDimZ, launch->sharedMemBytes, launch->hStream,
        launch->kernelParams);
}

CUresult wc_apply_launch_attribute(CUlaunchAttributeID id, const CUlaunchAttributeValue *value,
                                   struct wc_kernel_work *kernel)
{
    switch (id) {
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        if ((value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) <= 1)
            return CUDA_SUCCESS;
        break;
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        kernel->launch.is_cooperative = value->cooperative;
        return CUDA_SUCCESS;
    case CU_LAUNCH_ATTRIBUTE_PRIORITY:
        kernel->priority = value->priority;
        return CUDA_SUCCESS;
    /* These only tune speed. */
    case CU_LAUNCH_ATTRIBUTE_IGNORE:
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
    case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return CUDA_SUCCESS;
    default:
        break;
    }
    wc_say("the launch attribute %d is not supported", id);
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult wc_cu_function_launch_kernel_ex(const CUlaunchConfig *config, CUfunction function,
                                         void **arguments, void **extra)
{
    CU_REQUIRE(config && (config->attrs || !config->numAttrs));
    return submit(&(CUDA_KERNEL_NODE_PARAMS){function, config->gridDimX, config->gridDimY,
                                             config->gridDimZ, config->blockDimX, config->blockDimY,
                                             config->blockDimZ, config->sharedMemBytes, arguments,
                                             extra, NULL, NULL},
                  config->hStream, config->attrs, config->numAttrs);
}

/* The launches of CUDA 3, whose shape and arguments are set in the function beforehand. */

static CUresult find_old_launch(CUfunction handle, struct wc_old_launch **launch)
{
    CU_FIND(function, function, handle);
    if (!function->old_launch)
        function->old_launch = wc_new(sizeof *function->old_launch);
    return CU_GIVE(launch, function->old_launch);
}

CUresult wc_cu_function_set_block_shape(CUfunction function, int x, int y, int z)
{
    struct wc_old_launch *launch;
    CU_TRY(find_old_launch(function, &launch));
    CU_REQUIRE(x > 0 && y > 0 && z > 0);
    memcpy(launch->block, (int[]){x, y, z}, sizeof launch->block);
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_set_shared_size(CUfunction function, unsigned bytes)
{
    struct wc_old_launch *launch;
    CU_TRY(find_old_launch(function, &launch));
    launch->shared_bytes = bytes;
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_param_set_size(CUfunction function, unsigned bytes)
{
    struct wc_old_launch *launch;
    CU_TRY(find_old_launch(function, &launch));
    CU_REQUIRE(bytes <= sizeof launch->arguments);
    launch->argument_bytes = bytes;
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_param_setv(CUfunction function, int offset, void *value, unsigned bytes)
{
    struct wc_old_launch *launch;
    CU_TRY(find_old_launch(function, &launch));
    CU_REQUIRE(value && offset >= 0 && (size_t)offset + bytes <= sizeof launch->arguments);
    memcpy(launch->arguments + offset, value, bytes);
    return CUDA_SUCCESS;
}

CUresult wc_cu_function_param_seti(CUfunction function, int offset, unsigned value)
{
    return wc_cu_function_param_setv(function, offset, &value, sizeof value);
}

CUresult wc_cu_function_param_setf(CUfunction function, int offset, float value)
{
    return wc_cu_function_param_setv(function, offset, &value, sizeof value);
}

CUresult wc_cu_function_launch_grid_async(CUfunction function, int width, int height,
                                          CUstream stream)
{
    struct wc_old_launch *launch;
    CU_TRY(find_old_launch(function, &launch));
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, launch->arguments, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &launch->argument_bytes, CU_LAUNCH_PARAM_END};
    return wc_cu_function_launch_kernel(function, (unsigned)width, (unsigned)height, 1,
                                        launch->block[0], launch->block[1], launch->block[2],
                                        launch->shared_bytes, stream, NULL, extra);
}

CUresult wc_cu_function_launch_grid(CUfunction function, int width, int height)
{
    return wc_cu_function_launch_grid_async(function, width, height, NULL);
}

CUresult wc_cu_function_launch(CUfunction function)
{
    return wc_cu_function_launch_grid(function, 1, 1);
}
