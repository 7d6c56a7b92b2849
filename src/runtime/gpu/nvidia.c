/* The NVIDIA back end, on the CUDA driver API. It works in the thread's current context, and makes
 * the primary one current if there is none. Contexts are told apart by their ids, since a handle
 * may come back after the user has destroyed or reset what it stood for. */
#include "runtime/gpu/driver.h"

#include "runtime/core/devices.h"
#include "runtime/core/exit.h"
#include "runtime/os/lock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WC_CUDA_CONSTANTS(WC_VENDOR_CONSTANT) };
enum { OLDEST_ARCH = 75, SHARED_BYTES_WITHOUT_OPT_IN = 48 << 10 };

struct nvidia_context {
    struct wc_gpu_context gpu;
    struct nvidia_context *next;
    unsigned long long id;
    wc_gpu_context primary; /* its handle if it is a primary context, which we then retain */
};

static struct wc_gpu nvidia;
static struct nvidia_context *contexts;
static struct {
    WC_CUDA_CALLS(WC_VENDOR_POINTER)
} cuda;

WC_DEFINE_LOCK(contexts_lock, nvidia.is_inherited = nvidia.is_open)

/* Devices */

static wc_gpu_result describe(struct wc_device *device, int handle)
{
    int major, minor, mode;
    wc_gpu_result (*attribute)(int *, int, int) = nvidia.calls.device_attribute;
    WC_GPU_TRY(attribute(&major, WC_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle));
    WC_GPU_TRY(attribute(&minor, WC_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle));
    WC_GPU_TRY(attribute(&mode, WC_CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, handle));
    snprintf(device->arch, sizeof device->arch, "sm_%d%d", major, minor);
    if ((10 * major) + minor < OLDEST_ARCH)
        wc_device_set_problem(device, "it is %s, and warpc needs sm_%d or newer", device->arch,
                              OLDEST_ARCH);
    else if (mode == WC_CU_COMPUTEMODE_PROHIBITED)
        wc_device_set_problem(device, "its compute mode is 'prohibited'");
    return 0;
}

static void open_driver(void)
{
    wc_gpu_open(&nvidia);
}

static struct wc_device *devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver);
    return nvidia.devices;
}

/* Contexts */

static int handle_of(const struct wc_device *device)
{
    int handle = -1;
    nvidia.calls.device_get(&handle, device->ordinal);
    return handle;
}

static bool lacks_context(wc_gpu_result result)
{
    return result == WC_GPU_INVALID_CONTEXT || result == WC_GPU_CONTEXT_DESTROYED;
}

/* Gives NULL if no context is current, or the current one was destroyed or reset. One that a
 * kernel's fault has spoilt is an error: working on in another would hide the fault. */
static warpc_status find_current_device(struct wc_device **device)
{
    int handle;
    size_t stack_bytes;
    *device = NULL;
    wc_gpu_result result = cuda.cuCtxGetDevice(&handle);
    if (!result)
        result = cuda.cuCtxGetLimit(&stack_bytes, WC_GPU_LIMIT_STACK);
    if (result)
        return lacks_context(result) ? WARPC_SUCCESS : wc_gpu_error(&nvidia, result);
    for (*device = nvidia.devices; *device && handle_of(*device) != handle;)
        *device = (*device)->next;
    return WARPC_SUCCESS;
}

/* Our references are never released, as a primary context serves the whole process. */
static warpc_status use_primary(const struct wc_device *device)
{
    wc_gpu_context primary;
    wc_gpu_result result = cuda.cuDevicePrimaryCtxRetain(&primary, handle_of(device));
    warpc_status status = wc_gpu_check(&nvidia, result ? result : cuda.cuCtxSetCurrent(primary));
    if (!status || status == WARPC_ERROR_KERNEL)
        return status;
    return wc_error(WARPC_ERROR_NO_DEVICE, "%s is unusable: %s", device->id, warpc_last_error());
}

/* Retaining a primary context that is not active would create it. */
static wc_gpu_context current_if_primary(const struct wc_device *device)
{
    wc_gpu_context current, primary;
    unsigned flags;
    int active;
    if (cuda.cuCtxGetCurrent(&current) ||
        cuda.cuDevicePrimaryCtxGetState(handle_of(device), &flags, &active) || !active ||
        cuda.cuDevicePrimaryCtxRetain(&primary, handle_of(device)))
        return NULL;
    return primary == current ? primary : NULL;
}

static warpc_status find_context(struct wc_device *device, unsigned long long id,
                                 struct wc_context **found)
{
    WC_HOLD(&contexts_lock);
    struct nvidia_context *context = contexts;
    while (context && context->id != id)
        context = context->next;
    if (!context) {
        context = malloc(sizeof *context);
        if (!context)
            return wc_out_of_host_memory();
        *context = (struct nvidia_context){
            .gpu = {.base = {.device = device, .backend = &wc_nvidia_backend}, .gpu = &nvidia},
            .next = contexts,
            .id = id,
            .primary = current_if_primary(device)};
        contexts = context;
    }
    *found = &context->gpu.base;
    return WARPC_SUCCESS;
}

static warpc_status enter_another(struct wc_device *fallback, struct wc_context **context)
{
    struct wc_device *device;
    WC_TRY(find_current_device(&device));
    if (!device) {
        device = *context ? (*context)->device : fallback;
        WC_TRY(use_primary(device));
    }
    if (device->info.problem)
        return wc_device_refuse(device);
    unsigned long long id;
    WC_TRY(wc_gpu_check(&nvidia, cuda.cuCtxGetId(NULL, &id)));
    return find_context(device, id, context);
}

static bool is_current(const struct nvidia_context *context)
{
    unsigned long long id;
    return cuda.cuCtxGetId(NULL, &id) == 0 && id == context->id;
}

static warpc_status enter(struct wc_device *device, struct wc_context **context)
{
    if (nvidia.is_inherited)
        return wc_gpu_refuse_child();
    if (*context && is_current((const struct nvidia_context *)*context))
        return WARPC_SUCCESS;
    return enter_another(device, context);
}

static warpc_status select_device(struct wc_device *device)
{
    if (nvidia.is_inherited)
        return wc_gpu_refuse_child();
    struct wc_device *current;
    if (!find_current_device(&current) && current == device)
        return WARPC_SUCCESS;
    return use_primary(device);
}

/* Code */

/* Reads "sm_90a" or "compute_100f". */
static unsigned parse_arch(const char *arch, char *suffix)
{
    char *end = "";
    const char *digits = strchr(arch, '_');
    unsigned long number = digits ? strtoul(digits + 1, &end, 10) : 0;
    *suffix = *end;
    return number < 10000 ? (unsigned)number : 0;
}

/* A cubin runs on its own major version, from its minor one up, and beats any PTX. PTX runs on
 * anything newer, except that `f` keeps it to one major version and `a` to one chip. */
static unsigned rank(const char *arch, bool is_cubin, const struct wc_device *device)
{
    char suffix, no_suffix;
    unsigned code = parse_arch(arch, &suffix), chip = parse_arch(device->arch, &no_suffix);
    bool same_major = code / 10 == chip / 10;
    if (code == 0 || code > chip || ((is_cubin || suffix) && !same_major) ||
        (suffix == 'a' && code != chip))
        return 0;
    return (unsigned)is_cubin << 20 | code << 2 | (suffix == 'a') << 1 | (suffix == 'f');
}

static wc_gpu_result load(wc_gpu_module *module, const void *bytes, char *log, size_t log_bytes)
{
    wc_gpu_jit_option options[] = {WC_CU_JIT_ERROR_LOG_BUFFER,
                                   WC_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)log_bytes};
    return nvidia.calls.module_load(module, bytes, WC_COUNT(options), options, values);
}

/* The handle of a context that the user made may dangle, so a module stays in one that is not
 * current until the context goes. */
static void unload(struct wc_image *image)
{
    const struct nvidia_context *context = (const struct nvidia_context *)image->context;
    if (wc_exiting() || nvidia.is_inherited)
        return;
    wc_gpu_context popped;
    bool pushed = context->primary && cuda.cuCtxPushCurrent_v2(context->primary) == 0;
    wc_gpu_unload(image, is_current(context));
    if (pushed)
        cuda.cuCtxPopCurrent_v2(&popped);
}

static wc_gpu_result reserve_stack(size_t bytes)
{
    size_t present_bytes;
    WC_GPU_TRY(cuda.cuCtxGetLimit(&present_bytes, WC_GPU_LIMIT_STACK));
    return present_bytes < bytes ? cuda.cuCtxSetLimit(WC_GPU_LIMIT_STACK, bytes) : 0;
}

static warpc_status set_heap_size(struct wc_context *context, size_t size_bytes)
{
    const wc_gpu_result result = cuda.cuCtxSetLimit(WC_CU_LIMIT_MALLOC_HEAP_SIZE, size_bytes);
    return result == WC_GPU_INVALID_VALUE ? wc_refuse_new_heap_size()
                                          : wc_gpu_check(wc_gpu_of(context), result);
}

static warpc_status allow_shared(const struct wc_launch *shape)
{
    struct wc_function *function = shape->function;
    if (function->static_shared_bytes + shape->shared_bytes > SHARED_BYTES_WITHOUT_OPT_IN &&
        !function->allows_large_shared) {
        size_t most =
            function->context->device->info.max_shared_bytes - function->static_shared_bytes;
        WC_TRY(wc_gpu_check(
            &nvidia, cuda.cuFuncSetAttribute(function->handle,
                                             WC_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                             (int)most)));
        function->allows_large_shared = true;
    }
    return WARPC_SUCCESS;
}

static warpc_status occupancy(const struct wc_launch *shape, unsigned *blocks)
{
    struct wc_context *context = shape->function->context;
    const uint32_t *block = shape->block;
    int count;
    WC_TRY(wc_enter(&context));
    WC_TRY(allow_shared(shape));
    WC_TRY(wc_gpu_check(&nvidia, cuda.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                                     &count, shape->function->handle,
                                     (int)(block[0] * block[1] * block[2]), shape->shared_bytes)));
    *blocks = (unsigned)count;
    return WARPC_SUCCESS;
}

/* This call takes only a pointer to each argument, and the code has no parameter of no bytes. */
static warpc_status launch_cooperative(struct wc_context *context, const struct wc_launch *shape)
{
    (void)context;
    const struct wc_function *function = shape->function;
    const uint32_t *grid = shape->grid, *block = shape->block;
    void *values[function->kernel.parameter_count + 1], **next = values;
    for (uint32_t i = 0; i < function->kernel.parameter_count; i++) {
        const struct wc_manifest_parameter parameter = wc_manifest_parameter_at(
            &function->image->program->manifest, function->kernel.first_parameter + i);
        if (parameter.size_bytes)
            *next++ = (char *)shape->arguments + parameter.offset_bytes;
    }
    return wc_gpu_check(&nvidia,
                        cuda.cuLaunchCooperativeKernel(function->handle, grid[0], grid[1], grid[2],
                                                       block[0], block[1], block[2],
                                                       shape->shared_bytes, shape->stream, values));
}

static warpc_status launch(struct wc_context *context, const struct wc_launch *shape)
{
    WC_TRY(allow_shared(shape));
    return wc_gpu_launch_in_turn(context, shape,
                                 shape->is_cooperative ? launch_cooperative : wc_gpu_launch);
}

/* The driver prints for kernels, and returns their faults from the wait itself. */
static warpc_status report(struct wc_context *context)
{
    (void)context;
    return WARPC_SUCCESS;
}

/* Memory */

static enum wc_gpu_memory classify(const void *pointer)
{
    unsigned type = 0, is_managed = 0;
    wc_gpu_pointer_attribute attributes[] = {WC_CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                             WC_CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void *values[] = {&type, &is_managed};
    /* A pointer that it does not know gives zeros. If the call fails, so will the caller's next. */
    if (cuda.cuPointerGetAttributes(WC_COUNT(attributes), attributes, values, (void *)pointer))
        return WC_GPU_DEVICE;
    if (is_managed)
        return WC_GPU_MANAGED;
    if (type == WC_GPU_MEMORY_HOST)
        return WC_GPU_PINNED;
    return type ? WC_GPU_DEVICE : WC_GPU_ORDINARY;
}

static struct wc_cuda_copy_end copy_end(const void *pointer, size_t pitch_bytes, bool is_variable)
{
    if (!is_variable && classify(pointer) == WC_GPU_ORDINARY)
        return (struct wc_cuda_copy_end){
            .memory_type = WC_GPU_MEMORY_HOST, .host = pointer, .pitch_bytes = pitch_bytes};
    return (struct wc_cuda_copy_end){
        .memory_type = WC_CU_MEMORYTYPE_UNIFIED, .device = pointer, .pitch_bytes = pitch_bytes};
}

static wc_gpu_result copy(const struct wc_transfer *transfer)
{
    void *to = transfer->to, *from = (void *)transfer->from;
    if (transfer->rows == 1)
        return transfer->blocking
                   ? cuda.cuMemcpy(to, from, transfer->row_bytes)
                   : cuda.cuMemcpyAsync(to, from, transfer->row_bytes, transfer->stream);

    const struct wc_cuda_copy_2d rows = {
        .from = copy_end(from, transfer->from_pitch_bytes, transfer->from_variable),
        .to = copy_end(to, transfer->to_pitch_bytes, transfer->to_variable),
        .row_bytes = transfer->row_bytes,
        .rows = transfer->rows,
    };
    return transfer->blocking ? cuda.cuMemcpy2DUnaligned_v2(&rows)
                              : cuda.cuMemcpy2DAsync_v2(&rows, transfer->stream);
}

/* The driver frees only in a thread that has a context. */
static bool free_memory(void *pointer)
{
    wc_gpu_context current = NULL;
    if (nvidia.is_open && !nvidia.is_inherited && !cuda.cuCtxGetCurrent(&current) && !current &&
        classify(pointer) != WC_GPU_ORDINARY) {
        struct wc_device *device;
        {
            WC_HOLD(&contexts_lock);
            device = contexts ? contexts->gpu.base.device : nvidia.devices;
        }
        use_primary(device);
    }
    return wc_gpu_free(&nvidia, pointer);
}

#define COMMON_SYMBOL(ours, name, hip, parameters) {#name, (void *)&nvidia.calls.ours},
#define OWN_SYMBOL(name, parameters) {#name, (void *)&cuda.name},
static const struct wc_gpu_symbol symbols[] = {WC_COMMON_CALLS(COMMON_SYMBOL)
                                                   WC_CUDA_CALLS(OWN_SYMBOL){0}};

static struct wc_gpu nvidia = {
    .backend = &wc_nvidia_backend,
    .libraries = (const char *const[]){"libcuda.so.1", NULL},
    .oldest_version = "CUDA 12.0",
    .device_node = "/dev/nvidiactl",
    .symbols = symbols,
    .entry_kind = WC_ENTRY_KIND_NVIDIA,
    .end_of_arguments = WC_CU_LAUNCH_PARAM_END,
    .attributes = {.max_block_x = WC_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
                   .max_grid_x = WC_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
                   .max_shared = WC_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                   .multiprocessors = WC_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                   .warp_size = WC_CU_DEVICE_ATTRIBUTE_WARP_SIZE},
    .describe = describe,
    .rank = rank,
    .load = load,
    .reserve_stack = reserve_stack,
    .classify = classify,
    .copy = copy,
};

const struct wc_backend wc_nvidia_backend = {
    .kind = "nvidia",
    .devices = devices,
    .select = select_device,
    .enter = enter,
    .load = wc_gpu_load,
    .unload = unload,
    .launch = launch,
    .occupancy = occupancy,
    .free = free_memory,
    .set_heap_size = set_heap_size,
    .report = report,
    .graph_calls = wc_nvidia_graph_calls,
    .texture_unit = &wc_nvidia_texture_unit,
    WC_GPU_SHARED_OPERATIONS,
};
