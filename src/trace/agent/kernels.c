/* Records which kernel a launch runs, and its arguments. The driver is asked for a kernel's name
 * and parameters once, and only about a handle that it has given out or accepted: asking about a
 * wild one could crash a program whose own call would only have failed. */
#include "trace/agent/agent.h"

#include <string.h>

enum { MAX_NAME_BYTES = 16384, MAX_ARGUMENT_BYTES = 256, MAX_PARAMETERS = 32768 };

/* A launch's `extra` is pairs of a key and a value. Any other key ends it. */
enum { EXTRA_BUFFER = 1, EXTRA_BUFFER_SIZE = 2 };

typedef int name_query(const char **name, uint64_t handle);
typedef int parameter_query(uint64_t handle, size_t index, size_t *offset_bytes,
                            size_t *size_bytes);
enum { CUDA_SUCCESS = 0, CUDA_ERROR_INVALID_VALUE = 1 /* past the last parameter */ };

/* A launch takes either kind of handle. */
static const struct {
    const char *name, *parameter;
} queries[] = {
    {"cuFuncGetName", "cuFuncGetParamInfo"},
    {"cuKernelGetName", "cuKernelGetParamInfo"},
};

static atomic_uint unload_count;

void wc_forget_kernels(void)
{
    unload_count++;
}

static void *find_beside(const struct wc_thunk_slot *launch, const char *symbol)
{
    for (struct wc_thunk_slot *slot = NULL; (slot = wc_next_slot(slot));)
        if (slot->library == launch->library && !strcmp(slot->symbol, symbol))
            return wc_real_function(slot);
    return NULL;
}

static void query_parameters(struct wc_traced_kernel *kernel, parameter_query *query)
{
    int status = CUDA_SUCCESS;
    size_t offset_bytes, size_bytes;
    uint32_t count = 0;
    for (; count < MAX_PARAMETERS; count++) {
        if ((status = query(kernel->handle, count, &offset_bytes, &size_bytes)))
            break;
        if (count < WC_MAX_KERNEL_PARAMETERS) {
            kernel->parameters[count].offset_bytes = (uint16_t)offset_bytes;
            kernel->parameters[count].size_bytes = (uint16_t)size_bytes;
        }
    }
    kernel->parameter_count = count;
    kernel->has_layout = status == CUDA_ERROR_INVALID_VALUE;
}

static void query_driver(struct wc_writer *writer, const struct wc_thunk_slot *launch,
                         struct wc_traced_kernel *kernel)
{
    int *program_errno = wc_program_errno(), saved_errno = *program_errno;
    wc_agent_thread.is_muted = true;
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        name_query *get_name = (name_query *)find_beside(launch, queries[i].name);
        parameter_query *get_parameter =
            (parameter_query *)find_beside(launch, queries[i].parameter);
        const char *name = NULL;
        if (!get_name || get_name(&name, kernel->handle) || !name)
            continue;
        wc_add_piece(writer, WC_PIECE_KERNEL_NAME, kernel->handle, name,
                     &(size_t){strnlen(name, MAX_NAME_BYTES)});
        if (get_parameter)
            query_parameters(kernel, get_parameter);
        break;
    }
    wc_agent_thread.is_muted = false;
    *program_errno = saved_errno;
    kernel->is_queried = true;
}

/* Returns NULL if the handle is not known to be good. */
static struct wc_traced_kernel *find_kernel(const struct wc_writer *writer, uint64_t handle,
                                            bool is_good)
{
    uint64_t stamp = (uint64_t)writer->lane->claim_count << 32 | unload_count;
    struct wc_traced_kernel *kernel =
        &writer->lane->ring->kernels[(handle * 0x9e3779b97f4a7c15 >> 40) % WC_CACHED_KERNELS];
    if (kernel->handle == handle && kernel->stamp == stamp)
        return kernel;
    if (!is_good)
        return NULL;
    kernel->handle = handle;
    kernel->stamp = stamp;
    kernel->is_queried = kernel->has_layout = false;
    return kernel;
}

void wc_note_kernel(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                    const struct wc_frame *frame)
{
    uint64_t handle;
    if (!wc_peek(&writer->readable, wc_role_value(slot, frame, WC_ROLE_KERNEL), &handle, 8))
        return;
    find_kernel(writer, handle, true);
    uint64_t name = wc_role_value(slot, frame, WC_ROLE_KERNEL_NAME);
    size_t size_bytes = wc_readable_bytes(&writer->readable, name, MAX_NAME_BYTES, true);
    if (size_bytes)
        wc_add_piece(writer, WC_PIECE_KERNEL_NAME, handle, (void *)name, &(size_t){size_bytes - 1});
}

static void add_argument(struct wc_writer *writer, uint64_t address, size_t size_bytes)
{
    size_t shown_bytes = wc_least(size_bytes, MAX_ARGUMENT_BYTES);
    shown_bytes = wc_readable_bytes(&writer->readable, address, shown_bytes, false);
    wc_add_piece(writer, WC_PIECE_KERNEL_ARGUMENT, size_bytes, (void *)address, &shown_bytes);
}

static void end_arguments(struct wc_writer *writer, uint64_t left_out_count)
{
    wc_add_piece(writer, WC_PIECE_KERNEL_END, left_out_count, "", &(size_t){0});
}

/* `pointers` leads to each argument; without it they lie in `buffer`. */
static void add_arguments(struct wc_writer *writer, const struct wc_traced_kernel *kernel,
                          uint64_t pointers, uint64_t buffer)
{
    uint64_t count = wc_least(kernel->parameter_count, WC_MAX_KERNEL_PARAMETERS);
    if (pointers && wc_readable_bytes(&writer->readable, pointers, 8 * count, false) < 8 * count)
        return;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t address = pointers ? wc_load((unsigned char *)pointers + 8 * i, 8)
                                    : buffer + kernel->parameters[i].offset_bytes;
        add_argument(writer, address, kernel->parameters[i].size_bytes);
    }
    end_arguments(writer, kernel->parameter_count - count);
}

static uint64_t extra_value(struct wc_writer *writer, uint64_t extra, uint64_t key)
{
    uint64_t pair[2];
    for (uint64_t i = 0; i < 2 && wc_peek(&writer->readable, extra + 16 * i, pair, 16); i++) {
        if (pair[0] == key)
            return pair[1];
        if (pair[0] != EXTRA_BUFFER && pair[0] != EXTRA_BUFFER_SIZE)
            break;
    }
    return 0;
}

void wc_capture_launch(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                       const struct wc_frame *frame, bool has_succeeded)
{
    struct wc_traced_kernel *kernel =
        find_kernel(writer, wc_role_value(slot, frame, WC_ROLE_KERNEL), has_succeeded);
    if (has_succeeded && kernel->is_queried)
        return; /* the call's start has it all */
    if (kernel && !kernel->is_queried)
        query_driver(writer, slot, kernel);

    uint64_t pointers = wc_role_value(slot, frame, WC_ROLE_KERNEL_ARGUMENTS);
    uint64_t extra = pointers ? 0 : wc_role_value(slot, frame, WC_ROLE_KERNEL_EXTRA);
    uint64_t buffer = extra ? extra_value(writer, extra, EXTRA_BUFFER) : 0, size_bytes;
    if (kernel && kernel->has_layout && (pointers || buffer)) {
        add_arguments(writer, kernel, pointers, buffer);
    } else if (buffer && wc_peek(&writer->readable, extra_value(writer, extra, EXTRA_BUFFER_SIZE),
                                 &size_bytes, sizeof size_bytes)) {
        add_argument(writer, buffer, size_bytes);
        end_arguments(writer, 0);
    }
}
