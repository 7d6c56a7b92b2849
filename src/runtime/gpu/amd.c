/* The AMD back end, on HIP. It works on the thread's current HIP device, which is its context. */
#include "runtime/gpu/driver.h"

#include "abi/amd_log.h"
#include "abi/kernel_heap.h"
#include "runtime/core/devices.h"
#include "runtime/core/exit.h"
#include "runtime/gpu/amd_log.h"
#include "runtime/os/lock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WC_HIP_CONSTANTS(WC_VENDOR_CONSTANT) };

struct amd_context {
    struct wc_gpu_context gpu;
    pthread_mutex_t log_lock;
    _Atomic(struct wc_amd_log *) log; /* on the device, once some code there needs one */
    wc_gpu_stream log_stream;         /* waits for no other */
    struct wc_amd_log_reader reader;
    /* Under log_lock too. The heap is on the device, once some code there needs one. */
    struct wc_kernel_heap *heap;
    size_t heap_bytes;
};

static struct wc_gpu amd;
static struct amd_context *contexts; /* one for each device */
static struct {
    WC_HIP_CALLS(WC_VENDOR_POINTER)
} hip;

/* Devices */

static wc_gpu_result describe(struct wc_device *device, int handle)
{
    struct wc_hip_properties properties = {0};
    WC_GPU_TRY(hip.hipGetDevicePropertiesR0600(&properties, handle));
    snprintf(device->arch, sizeof device->arch, "%.255s", properties.arch);
    if (!*device->name)
        snprintf(device->name, sizeof device->name, "AMD GPU");
    /* After the generation come one digit each for the minor version and the stepping. */
    if (strcspn(device->arch, ":") == strlen("gfx900") && strncmp(device->arch, "gfx9", 4) < 0)
        wc_device_set_problem(device, "it is %s, and warpc needs gfx9 or newer", device->arch);
    return 0;
}

static void mark_inherited(void)
{
    amd.is_inherited = true;
}

static void open_driver(void)
{
    wc_gpu_open(&amd);
    if (!amd.is_open)
        return;
    pthread_atfork(NULL, NULL, mark_inherited);
    contexts = calloc((size_t)amd.device_count, sizeof *contexts);
    for (int i = 0; i < amd.device_count; i++) {
        if (!contexts)
            wc_device_set_problem(&amd.devices[i], "the host is out of memory");
        else
            contexts[i] = (struct amd_context){
                .gpu = {.base = {.device = &amd.devices[i], .backend = &wc_amd_backend},
                        .gpu = &amd},
                .log_lock = PTHREAD_MUTEX_INITIALIZER,
                .heap_bytes = WC_DEFAULT_HEAP_BYTES};
    }
}

static struct wc_device *devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver);
    return amd.devices;
}

static warpc_status select_device(struct wc_device *device)
{
    if (amd.is_inherited)
        return wc_gpu_refuse_child();
    return wc_gpu_check(&amd, hip.hipSetDevice(device->ordinal));
}

static warpc_status enter(struct wc_device *device, struct wc_context **context)
{
    int ordinal;
    if (amd.is_inherited)
        return wc_gpu_refuse_child();
    WC_TRY(wc_gpu_check(&amd, hip.hipGetDevice(&ordinal)));
    /* A thread starts on device 0, whether or not that is of any use. */
    if (ordinal >= amd.device_count || amd.devices[ordinal].info.problem) {
        WC_TRY(select_device(device));
        ordinal = device->ordinal;
    }
    *context = &contexts[ordinal].gpu.base;
    return WARPC_SUCCESS;
}

/* The log of printf() and assert() */

static warpc_status copy_log(void *data, void *to, const void *from, size_t bytes)
{
    const struct amd_context *context = data;
    wc_gpu_result result =
        hip.hipMemcpyAsync(to, from, bytes, WC_hipMemcpyDefault, context->log_stream);
    return wc_gpu_check(&amd, result ? result : amd.calls.stream_sync(context->log_stream));
}

static wc_gpu_result create_log(struct amd_context *context)
{
    const size_t bytes = sizeof(struct wc_amd_log) + WC_AMD_LOG_BYTES;
    void *log;
    if (!context->log_stream)
        WC_GPU_TRY(amd.calls.stream_create(&context->log_stream, WC_GPU_STREAM_NON_BLOCKING));
    WC_GPU_TRY(amd.calls.alloc(&log, bytes));
    wc_gpu_result failure = amd.calls.fill(log, 0, bytes, context->log_stream);
    if (failure) {
        amd.calls.free(log);
        return failure;
    }
    context->reader = (struct wc_amd_log_reader){.log = log, .copy = copy_log, .data = context};
    context->log = log;
    return 0;
}

/* NULL if the code has no such variable. */
static void *find_global(const struct wc_image *image, const char *symbol)
{
    const struct wc_gpu_image *loaded = image->handle;
    void *global;
    size_t bytes;
    if (!amd.calls.module_global(&global, &bytes, loaded->module, symbol))
        return global;
    hip.hipGetLastError(); /* or the program would find our failure there */
    return NULL;
}

static warpc_status attach_log(struct wc_image *image)
{
    struct amd_context *context = (struct amd_context *)image->context;
    void *global = find_global(image, WC_AMD_LOG_SYMBOL);
    if (!global)
        return WARPC_SUCCESS;
    WC_HOLD(&context->log_lock);
    if (!context->log)
        WC_TRY(wc_gpu_check(&amd, create_log(context)));
    return copy_log(context, global, (const void *)&context->reader.log, sizeof(void *));
}

static warpc_status report(struct wc_context *base)
{
    struct amd_context *context = (struct amd_context *)base;
    if (!context->log)
        return WARPC_SUCCESS;
    WC_HOLD(&context->log_lock);
    return wc_amd_log_drain(&context->reader, stdout);
}

/* The heap of malloc(). Code that has one has a log too, whose stream serves both. */

static warpc_status describe_heap(struct amd_context *context, struct wc_kernel_heap *heap,
                                  size_t size_bytes)
{
    const size_t bitmap_bytes = wc_heap_bitmap_bytes(size_bytes);
    void *storage;
    WC_TRY(wc_gpu_check(&amd, amd.calls.alloc(&storage, size_bytes + bitmap_bytes)));
    const struct wc_kernel_heap fresh = wc_heap_in(storage, size_bytes);
    warpc_status status =
        wc_gpu_check(&amd, amd.calls.fill(fresh.taken, 0, bitmap_bytes, context->log_stream));
    if (!status)
        status = copy_log(context, heap, &fresh, sizeof fresh);
    if (status)
        amd.calls.free(storage);
    return status;
}

static warpc_status create_heap(struct amd_context *context)
{
    void *heap;
    if (!context->log)
        WC_TRY(wc_gpu_check(&amd, create_log(context)));
    WC_TRY(wc_gpu_check(&amd, amd.calls.alloc(&heap, sizeof *context->heap)));
    const warpc_status status = describe_heap(context, heap, context->heap_bytes);
    if (status)
        amd.calls.free(heap);
    else
        context->heap = heap;
    return status;
}

static warpc_status attach_heap(struct wc_image *image)
{
    struct amd_context *context = (struct amd_context *)image->context;
    void *global = find_global(image, WC_AMD_HEAP_SYMBOL);
    if (!global)
        return WARPC_SUCCESS;
    WC_HOLD(&context->log_lock);
    if (!context->heap)
        WC_TRY(create_heap(context));
    return copy_log(context, global, (const void *)&context->heap, sizeof(void *));
}

static warpc_status set_heap_size(struct wc_context *base, size_t size_bytes)
{
    struct amd_context *context = (struct amd_context *)base;
    WC_HOLD(&context->log_lock);
    if (context->heap && size_bytes != context->heap_bytes) {
        struct wc_kernel_heap old;
        WC_TRY(copy_log(context, &old, context->heap, sizeof old));
        if (old.requested)
            return wc_refuse_new_heap_size();
        WC_TRY(describe_heap(context, context->heap, size_bytes));
        amd.calls.free(old.units);
    }
    context->heap_bytes = size_bytes;
    return WARPC_SUCCESS;
}

/* Code */

/* The processor must be the same, and each feature that the entry names as the device has it. */
static unsigned rank(const char *arch, bool is_elf, const struct wc_device *device)
{
    size_t length = strcspn(arch, ":");
    if (!is_elf || length != strcspn(device->arch, ":") || strncmp(arch, device->arch, length) != 0)
        return 0;
    unsigned features = 0;
    for (const char *feature = arch + length; *feature; feature += length, features++) {
        length = 1 + strcspn(feature + 1, ":");
        if (!memmem(device->arch, strlen(device->arch), feature, length))
            return 0;
    }
    return 1 + features;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the table's signature
static wc_gpu_result load_module(wc_gpu_module *module, const void *bytes, char *log,
                                 size_t log_bytes)
{
    (void)log;
    (void)log_bytes;
    return amd.calls.module_load(module, bytes, 0, NULL, NULL);
}

static warpc_status load(struct wc_image *image)
{
    WC_TRY(wc_gpu_load(image));
    warpc_status status = attach_log(image);
    if (!status)
        status = attach_heap(image);
    if (status)
        wc_gpu_unload(image, true);
    return status;
}

static void unload(struct wc_image *image)
{
    int current;
    if (wc_exiting() || amd.is_inherited || hip.hipGetDevice(&current))
        return;
    wc_gpu_unload(image, hip.hipSetDevice(image->context->device->ordinal) == 0);
    hip.hipSetDevice(current);
}

static wc_gpu_result reserve_stack(size_t bytes)
{
    size_t present_bytes;
    WC_GPU_TRY(hip.hipDeviceGetLimit(&present_bytes, WC_GPU_LIMIT_STACK));
    return present_bytes < bytes ? hip.hipDeviceSetLimit(WC_GPU_LIMIT_STACK, bytes) : 0;
}

/* A dispatch packet counts threads, not blocks, in 32 bits. */
static warpc_status launch(struct wc_context *context, const struct wc_launch *shape)
{
    for (int axis = 0; axis < 3; axis++)
        if ((uint64_t)shape->grid[axis] * shape->block[axis] > UINT32_MAX)
            return wc_error(WARPC_ERROR_LIMIT,
                            "%u blocks of %u threads along %c are over the limit of %u threads",
                            shape->grid[axis], shape->block[axis], "xyz"[axis], UINT32_MAX);
    /* HIP 6.0 takes hidden_dynamic_lds_size, which our code never reads, for a parameter. It copies
     * that from past the end of the arguments, and refuses a launch that has none. */
    enum { HIDDEN_BYTES = 256 };
    const size_t bytes = shape->function->argument_bytes;
    char arguments[bytes + HIDDEN_BYTES];
    memset(arguments + bytes, 0, HIDDEN_BYTES);
    if (bytes)
        memcpy(arguments, shape->arguments, bytes);
    struct wc_launch padded = *shape;
    padded.arguments = arguments;
    return wc_gpu_launch_in_turn(context, &padded, wc_gpu_launch);
}

/* Memory */

static enum wc_gpu_memory classify(const void *pointer)
{
    struct wc_hip_pointer_info info = {0};
    if (hip.hipPointerGetAttributes(&info, pointer)) {
        hip.hipGetLastError();
        return WC_GPU_ORDINARY;
    }
    if (info.is_managed || info.memory_type == WC_hipMemoryTypeManaged)
        return WC_GPU_MANAGED;
    if (info.memory_type == WC_GPU_MEMORY_HOST)
        return WC_GPU_PINNED;
    return info.memory_type ? WC_GPU_DEVICE : WC_GPU_ORDINARY;
}

static wc_gpu_result copy(const struct wc_transfer *transfer)
{
    if (transfer->rows == 1)
        WC_GPU_TRY(hip.hipMemcpyAsync(transfer->to, transfer->from, transfer->row_bytes,
                                      WC_hipMemcpyDefault, transfer->stream));
    else
        WC_GPU_TRY(hip.hipMemcpy2DAsync(transfer->to, transfer->to_pitch_bytes, transfer->from,
                                        transfer->from_pitch_bytes, transfer->row_bytes,
                                        transfer->rows, WC_hipMemcpyDefault, transfer->stream));
    /* Unlike CUDA, HIP does not promise to have staged ordinary memory by now. */
    if (!transfer->blocking && classify(transfer->from) == WC_GPU_ORDINARY)
        return amd.calls.stream_sync(transfer->stream);
    return 0;
}

static bool free_memory(void *pointer)
{
    return wc_gpu_free(&amd, pointer);
}

#define COMMON_SYMBOL(ours, cuda, name, parameters) {#name, (void *)&amd.calls.ours},
#define OWN_SYMBOL(name, parameters) {#name, (void *)&hip.name},
static const struct wc_gpu_symbol symbols[] = {WC_COMMON_CALLS(COMMON_SYMBOL)
                                                   WC_HIP_CALLS(OWN_SYMBOL){0}};

static struct wc_gpu amd = {
    .backend = &wc_amd_backend,
    /* The name without a version may be that of a HIP that is too old. */
    .libraries =
        (const char *const[]){"libamdhip64.so.7", "libamdhip64.so.6",
                              "/opt/rocm/lib/libamdhip64.so.7", "/opt/rocm/lib/libamdhip64.so.6",
                              "libamdhip64.so", "/opt/rocm/lib/libamdhip64.so", NULL},
    .oldest_version = "ROCm 6.0",
    .device_node = "/dev/kfd",
    .symbols = symbols,
    .entry_kind = WC_ENTRY_KIND_AMD,
    .end_of_arguments = WC_HIP_LAUNCH_PARAM_END,
    .attributes = {.max_block_x = WC_hipDeviceAttributeMaxBlockDimX,
                   .max_grid_x = WC_hipDeviceAttributeMaxGridDimX,
                   .max_shared = WC_hipDeviceAttributeMaxSharedMemoryPerBlock,
                   .multiprocessors = WC_hipDeviceAttributeMultiprocessorCount,
                   .warp_size = WC_hipDeviceAttributeWarpSize},
    .describe = describe,
    .rank = rank,
    .load = load_module,
    .reserve_stack = reserve_stack,
    .classify = classify,
    .copy = copy,
};

const struct wc_backend wc_amd_backend = {
    .kind = "amd",
    .devices = devices,
    .select = select_device,
    .enter = enter,
    .load = load,
    .unload = unload,
    .launch = launch,
    .free = free_memory,
    .set_heap_size = set_heap_size,
    .report = report,
    WC_GPU_SHARED_OPERATIONS,
};
