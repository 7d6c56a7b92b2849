#include "mock_cuda.h"

#include <assert.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

enum { WC_CUDA_CONSTANTS(WC_VENDOR_CONSTANT) };
enum { DEVICES = 4, INVALID_PTX = 218 };

struct context {
    unsigned long long id; /* 0 if it is not alive */
    int device;
};

/* It is also its only function. */
struct module {
    unsigned long long context_id;
    unsigned max_dynamic_shared_bytes;
    char variable[64];
};

struct allocation {
    char *start;
    size_t bytes;
    enum wc_gpu_memory kind;
};

struct mock_cuda mock = {.archs = {90}, .stack_bytes = 1024};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The primary ones, and one for the user, whose handle comes back each time. */
static struct context contexts[DEVICES + 1];
static unsigned long long last_id;
static bool is_shut_down;
static struct allocation allocations[256];
static struct module modules[64];
static _Thread_local struct context *current, *pushed;

static void unlock(const int *held)
{
    pthread_mutex_unlock(&lock);
}

#define LOCKED const int held __attribute__((cleanup(unlock), unused)) = pthread_mutex_lock(&lock)
#define IN_CONTEXT                     \
    LOCKED;                            \
    if (is_shut_down)                  \
        return WC_GPU_DEINITIALIZED;   \
    if (!current)                      \
        return WC_GPU_INVALID_CONTEXT; \
    if (!current->id)                  \
    return WC_GPU_CONTEXT_DESTROYED
#define IN_SOUND_CONTEXT \
    IN_CONTEXT;          \
    WC_GPU_TRY(mock.fault)

/* Each of these calls does one simple thing, if its precondition holds. */
#define CALL(name, parameters, precondition, effect) \
    wc_gpu_result name parameters                    \
    {                                                \
        precondition;                                \
        effect;                                      \
        return 0;                                    \
    }

/* clang-format off */
CALL(cuGetErrorName, (wc_gpu_result result, const char **name), , *name = "CUDA_ERROR_MOCK")
CALL(cuGetErrorString, (wc_gpu_result result, const char **text), , *text = "the mock's refusal")
CALL(cuDeviceGetCount, (int *count), *count = 0, while (mock.archs[*count]) ++*count)
CALL(cuDeviceGet, (int *device, int ordinal), , *device = ordinal)
CALL(cuDeviceGetName, (char *name, int size, int device), , snprintf(name, (size_t)size, "Mock %d", device))
CALL(cuDeviceTotalMem_v2, (size_t *bytes, int device), , *bytes = MOCK_MEMORY_BYTES)
CALL(cuCtxGetCurrent, (void **context), , *context = current)
CALL(cuCtxSetCurrent, (void *context), , current = context)
CALL(cuCtxPushCurrent_v2, (void *context), pushed = current, current = context)
CALL(cuCtxPopCurrent_v2, (void **context), *context = current, current = pushed)
CALL(cuCtxGetId, (void *context, unsigned long long *id), IN_SOUND_CONTEXT, *id = current->id)
CALL(cuCtxGetDevice, (int *device), IN_SOUND_CONTEXT, *device = current->device)
CALL(cuCtxGetLimit, (size_t *value, int limit), IN_SOUND_CONTEXT, *value = mock.stack_bytes)
CALL(cuCtxSetLimit, (int limit, size_t value), IN_SOUND_CONTEXT, mock.stack_bytes = value)
CALL(cuCtxSynchronize, (void), IN_SOUND_CONTEXT, )
CALL(cuDevicePrimaryCtxGetState, (int device, unsigned *flags, int *active), LOCKED, *active = contexts[device].id != 0)
CALL(cuMemGetInfo_v2, (size_t *unused, size_t *total), IN_SOUND_CONTEXT, *unused = (*total = MOCK_MEMORY_BYTES) / 2)
CALL(cuModuleGetFunction, (void **function, void *module, const char *name), IN_SOUND_CONTEXT, *function = module)
CALL(cuModuleGetGlobal_v2, (void **address, size_t *bytes, void *module, const char *name), IN_SOUND_CONTEXT, *address = ((struct module *)module)->variable)
CALL(cuMemHostRegister_v2, (void *start, size_t bytes, unsigned flags), IN_SOUND_CONTEXT, )
CALL(cuMemHostUnregister, (void *start), IN_SOUND_CONTEXT, )
CALL(cuMemHostGetDevicePointer_v2, (void **address, void *start, unsigned flags), IN_SOUND_CONTEXT, *address = start)
CALL(cuStreamCreate, (void **stream, unsigned flags), IN_SOUND_CONTEXT, *stream = malloc(1))
CALL(cuStreamDestroy_v2, (void *stream), IN_CONTEXT, free(stream))
CALL(cuStreamSynchronize, (void *stream), IN_SOUND_CONTEXT, )
CALL(cuStreamQuery, (void *stream), IN_SOUND_CONTEXT, )
CALL(cuStreamWaitEvent, (void *stream, void *event, unsigned flags), IN_SOUND_CONTEXT, )
CALL(cuLaunchHostFunc, (void *stream, void (*function)(void *), void *data), IN_SOUND_CONTEXT, function(data))
CALL(cuStreamIsCapturing, (void *stream, int *status), IN_SOUND_CONTEXT, *status = 0)
CALL(cuThreadExchangeStreamCaptureMode, (int *mode), IN_CONTEXT, *mode = 0)
CALL(cuEventCreate, (void **event, unsigned flags), IN_SOUND_CONTEXT, *event = malloc(1))
CALL(cuEventDestroy_v2, (void *event), IN_CONTEXT, free(event))
CALL(cuEventRecord, (void *event, void *stream), IN_SOUND_CONTEXT, )
CALL(cuEventSynchronize, (void *event), IN_SOUND_CONTEXT, )
CALL(cuEventQuery, (void *event), IN_SOUND_CONTEXT, )
CALL(cuEventElapsedTime, (float *milliseconds, void *start, void *stop), IN_SOUND_CONTEXT, *milliseconds = 0.25f)
/* clang-format on */

static void shut_down(void)
{
    is_shut_down = true;
}

wc_gpu_result cuInit(unsigned flags)
{
    if (mock.inits++ == 0)
        atexit(shut_down);
    return mock.init_result;
}

wc_gpu_result cuDeviceGetAttribute(int *value, int attribute, int device)
{
    const int values[] = {
        [WC_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
        1024,
        64,
        [WC_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = INT32_MAX,
        UINT16_MAX,
        UINT16_MAX,
        [WC_CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [WC_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 10,
        [WC_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = mock.archs[device] / 10,
        [WC_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = mock.archs[device] % 10,
        [WC_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = MOCK_SHARED_BYTES,
    };
    *value = values[attribute];
    return 0;
}

/* Contexts */

wc_gpu_result cuDevicePrimaryCtxRetain(void **context, int device)
{
    LOCKED;
    if (!contexts[device].id)
        contexts[device] = (struct context){++last_id, device};
    *context = &contexts[device];
    return 0;
}

void mock_reset_primary(int device)
{
    contexts[device].id = 0;
}

void *mock_create_context(int device)
{
    contexts[DEVICES] = (struct context){++last_id, device};
    return current = &contexts[DEVICES];
}

void mock_destroy_context(void *context)
{
    ((struct context *)context)->id = 0;
    current = NULL;
}

/* Code */

wc_gpu_result cuModuleLoadDataEx(void **loaded, const void *image, unsigned count, int *options,
                                 void **values)
{
    IN_SOUND_CONTEXT;
    const char *text = image;
    if (strncmp(text, ELFMAG, SELFMAG) == 0)
        text += sizeof(Elf64_Ehdr);
    if (strstr(text, "refused")) {
        assert(count == 2 && options[0] == WC_CU_JIT_ERROR_LOG_BUFFER);
        snprintf(values[0], (size_t)values[1], "line 1: no good");
        return INVALID_PTX;
    }
    snprintf(mock.loaded, sizeof mock.loaded, "%s", text);
    struct module *module = &modules[(size_t)mock.loads++ % (sizeof modules / sizeof *modules)];
    *module = (struct module){.context_id = current->id,
                              .max_dynamic_shared_bytes = (48 << 10) - MOCK_STATIC_SHARED_BYTES};
    *loaded = module;
    return 0;
}

wc_gpu_result cuModuleUnload(void *handle)
{
    IN_CONTEXT;
    struct module *module = handle;
    assert(module->context_id == current->id);
    module->context_id = 0;
    mock.unloads++;
    return 0;
}

wc_gpu_result cuFuncGetAttribute(int *value, int attribute, void *function)
{
    *value = attribute == WC_GPU_FUNCTION_SHARED ? MOCK_STATIC_SHARED_BYTES : 0;
    if (attribute == WC_GPU_FUNCTION_THREADS)
        *value = mock.register_limited_threads ? mock.register_limited_threads : 1024;
    return 0;
}

wc_gpu_result cuFuncSetAttribute(void *function, int attribute, int value)
{
    IN_SOUND_CONTEXT;
    if (attribute != WC_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
        value + MOCK_STATIC_SHARED_BYTES > MOCK_SHARED_BYTES)
        return WC_GPU_INVALID_VALUE;
    ((struct module *)function)->max_dynamic_shared_bytes = (unsigned)value;
    return 0;
}

wc_gpu_result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads,
                                                          size_t shared_bytes)
{
    IN_SOUND_CONTEXT;
    const struct module *module = function;
    *blocks = shared_bytes > module->max_dynamic_shared_bytes ? 0 : 2048 / threads;
    return 0;
}

wc_gpu_result cuLaunchCooperativeKernel(void *function, unsigned grid_x, unsigned grid_y,
                                        unsigned grid_z, unsigned block_x, unsigned block_y,
                                        unsigned block_z, unsigned shared_bytes, void *stream,
                                        void **parameters)
{
    return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                          stream, parameters, NULL);
}

wc_gpu_result cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                             unsigned block_x, unsigned block_y, unsigned block_z,
                             unsigned shared_bytes, void *stream, void **parameters, void **extra)
{
    IN_SOUND_CONTEXT;
    const struct module *module = function;
    if (module->context_id != current->id)
        return WC_GPU_INVALID_HANDLE;
    if (shared_bytes > module->max_dynamic_shared_bytes || (parameters && extra))
        return WC_GPU_INVALID_VALUE;
    mock.launches++;
    mock.launch = (__typeof__(mock.launch)){.device = current->device,
                                            .grid = {grid_x, grid_y, grid_z},
                                            .block = {block_x, block_y, block_z},
                                            .shared_bytes = shared_bytes,
                                            .stream = stream};
    if (extra) {
        assert(extra[0] == (void *)WC_GPU_ARGUMENT_BUFFER &&
               extra[2] == (void *)WC_GPU_ARGUMENT_SIZE && !extra[4]);
        mock.launch.argument_bytes = *(size_t *)extra[3];
        memcpy(mock.launch.arguments, extra[1], mock.launch.argument_bytes);
    }
    return 0;
}

/* Memory */

static struct allocation *allocation_at(const void *pointer)
{
    for (size_t i = 0; i < sizeof allocations / sizeof *allocations; i++)
        if ((uintptr_t)pointer - (uintptr_t)allocations[i].start < allocations[i].bytes)
            return &allocations[i];
    return NULL;
}

static wc_gpu_result allocate(void **pointer, size_t bytes, enum wc_gpu_memory kind)
{
    IN_SOUND_CONTEXT;
    assert(bytes && (kind != WC_GPU_MANAGED || bytes <= MOCK_MEMORY_BYTES / 2));
    if (bytes > MOCK_MEMORY_BYTES / 2)
        return WC_GPU_OUT_OF_MEMORY;
    struct allocation *unused = allocations;
    while (unused->start)
        unused++;
    *unused = (struct allocation){*pointer = malloc(bytes), bytes, kind};
    mock.allocations++;
    return 0;
}

static wc_gpu_result release(void *pointer, bool is_pinned)
{
    IN_SOUND_CONTEXT;
    struct allocation *allocation = allocation_at(pointer);
    if (!allocation || allocation->start != pointer ||
        is_pinned != (allocation->kind == WC_GPU_PINNED))
        return WC_GPU_INVALID_VALUE;
    free(pointer);
    *allocation = (struct allocation){0};
    mock.allocations--;
    return 0;
}

static wc_gpu_result check_range(const char *start, size_t bytes)
{
    const struct allocation *allocation = allocation_at(start);
    return allocation && start + bytes > allocation->start + allocation->bytes
               ? WC_GPU_INVALID_VALUE
               : 0;
}

wc_gpu_result cuPointerGetAttributes(unsigned count, int *attributes, void **values, void *pointer)
{
    LOCKED;
    const struct allocation *allocation = allocation_at(pointer);
    unsigned type = 0;
    if (allocation)
        type = allocation->kind == WC_GPU_PINNED ? WC_GPU_MEMORY_HOST : WC_GPU_MEMORY_DEVICE;
    for (unsigned i = 0; i < count; i++)
        *(unsigned *)values[i] = attributes[i] == WC_CU_POINTER_ATTRIBUTE_MEMORY_TYPE
                                     ? type
                                     : allocation && allocation->kind == WC_GPU_MANAGED;
    return 0;
}

wc_gpu_result cuMemcpy(void *to, void *from, size_t bytes)
{
    IN_SOUND_CONTEXT;
    WC_GPU_TRY(check_range(to, bytes) | check_range(from, bytes));
    memcpy(to, from, bytes);
    return 0;
}

static char *row_of(const struct wc_cuda_copy_end *end, size_t row)
{
    return (char *)(end->memory_type == WC_GPU_MEMORY_HOST ? end->host : end->device) +
           (end->y + row) * end->pitch_bytes + end->x_bytes;
}

wc_gpu_result cuMemcpy2DUnaligned_v2(const wc_gpu_copy_2d *copy)
{
    for (size_t row = 0; row < copy->rows; row++)
        WC_GPU_TRY(cuMemcpy(row_of(&copy->to, row), row_of(&copy->from, row), copy->row_bytes));
    return 0;
}

wc_gpu_result cuMemsetD8Async(void *to, unsigned char byte, size_t bytes, void *stream)
{
    IN_SOUND_CONTEXT;
    WC_GPU_TRY(check_range(to, bytes));
    memset(to, byte, bytes);
    return 0;
}

/* clang-format off */
CALL(cuMemAlloc_v2, (void **pointer, size_t bytes), , WC_GPU_TRY(allocate(pointer, bytes, WC_GPU_DEVICE)))
CALL(cuMemAllocManaged, (void **pointer, size_t bytes, unsigned flags), , WC_GPU_TRY(allocate(pointer, bytes, WC_GPU_MANAGED)))
CALL(cuMemHostAlloc, (void **pointer, size_t bytes, unsigned flags), , WC_GPU_TRY(allocate(pointer, bytes, WC_GPU_PINNED)))
CALL(cuMemFree_v2, (void *pointer), , WC_GPU_TRY(release(pointer, false)))
CALL(cuMemFreeHost, (void *pointer), , WC_GPU_TRY(release(pointer, true)))
CALL(cuMemcpyAsync, (void *to, void *from, size_t bytes, void *stream), , WC_GPU_TRY(cuMemcpy(to, from, bytes)))
CALL(cuMemcpy2DAsync_v2, (const wc_gpu_copy_2d *copy, void *stream), , WC_GPU_TRY(cuMemcpy2DUnaligned_v2(copy)))
/* clang-format on */
// NOLINTEND(misc-unused-parameters)
