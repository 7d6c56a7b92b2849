/* The API for memory: checks sizes, finds variables, and passes the rest to the back end. */
#include "abi/kernel_heap.h"
#include "runtime/core/devices.h"
#include "runtime/core/profile.h"
#include "runtime/core/streams.h"
#include "runtime/core/units.h"

#include <string.h>

static warpc_status try_to_allocate(enum wc_memory_kind kind, size_t bytes, void **pointer)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    const warpc_status status = context->backend->alloc(context, kind, bytes ? bytes : 1, pointer);
    const struct wc_sharing *sharing = wc_sharing_in(context);
    if (status != WARPC_ERROR_OUT_OF_MEMORY || !sharing || !sharing->reclaim())
        return status;
    return context->backend->alloc(context, kind, bytes ? bytes : 1, pointer);
}

static void *allocate(enum wc_memory_kind kind, size_t bytes)
{
    static const char *const kinds[] = {[WC_MEMORY_DEVICE] = "device",
                                        [WC_MEMORY_PINNED] = "pinned",
                                        [WC_MEMORY_MANAGED] = "managed"};
    void *pointer;
    if (!try_to_allocate(kind, bytes, &pointer))
        return pointer;
    wc_record_error("cannot allocate %zu bytes of %s memory: %s", bytes, kinds[kind],
                    warpc_last_error());
    return NULL;
}

void *warpc_alloc(size_t bytes)
{
    return allocate(WC_MEMORY_DEVICE, bytes);
}

void *warpc_alloc_pinned(size_t bytes)
{
    return allocate(WC_MEMORY_PINNED, bytes);
}

void *warpc_alloc_managed(size_t bytes)
{
    return allocate(WC_MEMORY_MANAGED, bytes);
}

void *warpc_alloc_pitched(size_t row_bytes, size_t rows, size_t *pitch_bytes)
{
    size_t pitch = (row_bytes + WC_ALLOCATION_ALIGNMENT - 1) & -(size_t)WC_ALLOCATION_ALIGNMENT;
    size_t bytes;
    if (!pitch_bytes) {
        wc_record_error("%s: 'pitch_bytes' is NULL", __func__);
        return NULL;
    }
    if (pitch < row_bytes || __builtin_mul_overflow(pitch, rows, &bytes)) {
        wc_record_error("cannot allocate %zu rows of %zu bytes: the size overflows", rows,
                        row_bytes);
        return NULL;
    }
    *pitch_bytes = pitch;
    return warpc_alloc(bytes);
}

void warpc_free(void *pointer)
{
    if (!pointer)
        return;
    /* The memory may be the vendor's, and this the first call: have its driver open. */
    if (!wc_self.device)
        wc_use_default_device();
    /* An API must hear of it before its own device's driver does. */
    const struct wc_sharing *sharing = wc_self.is_visiting ? NULL : wc_sharing;
    if (sharing && sharing->release(pointer, false))
        return;
    /* A driver comes before the CPU if it is the thread's, as it may be warpc's own libcuda. */
    if (wc_self.device && !wc_self.device->backend->is_host &&
        wc_self.device->backend->free(pointer))
        return;
    for (size_t i = WC_BACKEND_COUNT; i-- > 0;)
        if (wc_backends[i]->free(pointer))
            return;
    wc_record_error("cannot free %p: it is not the start of a live allocation", pointer);
}

static warpc_status pin(void *memory, size_t bytes, void **address)
{
    struct wc_context *context;
    if (!memory || !bytes || bytes > UINTPTR_MAX - (uintptr_t)memory)
        return wc_error(WARPC_ERROR_INVALID, "that is no range of memory");
    WC_TRY(wc_enter(&context));
    return context->backend->pin(context, memory, bytes, address);
}

void *warpc_register(void *memory, size_t bytes)
{
    void *address;
    const warpc_status status = pin(memory, bytes, &address);
    if (status)
        (void)wc_explain(status, "cannot register %zu bytes at %p: %s", bytes, memory,
                         warpc_last_error());
    return status ? NULL : address;
}

warpc_status warpc_unregister(void *memory)
{
    struct wc_context *context;
    WC_REQUIRE(memory);
    WC_TRY(wc_enter(&context));
    const struct wc_sharing *sharing = wc_sharing_in(context);
    if (sharing && sharing->release(memory, true))
        return WARPC_SUCCESS;
    const warpc_status status = context->backend->unpin(context, memory);
    return status ? wc_explain(status, "cannot unregister %p: %s", memory, warpc_last_error())
                  : WARPC_SUCCESS;
}

warpc_status warpc_memory_available(size_t *bytes)
{
    struct wc_context *context;
    WC_REQUIRE(bytes);
    WC_TRY(wc_enter(&context));
    return context->backend->available(context, bytes);
}

warpc_status wc_refuse_new_heap_size(void)
{
    return wc_error(WARPC_ERROR_INVALID,
                    "the heap's size cannot change once a kernel that allocates has run");
}

warpc_status warpc_set_heap_size(size_t bytes)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    if (bytes > context->device->info.memory_bytes)
        return wc_error(WARPC_ERROR_OUT_OF_MEMORY,
                        "a heap of %zu bytes is more than the device has", bytes);
    WC_TRY(context->backend->sync(context));
    return context->backend->set_heap_size(context,
                                           (bytes + WC_HEAP_UNIT_BYTES - 1) & -WC_HEAP_UNIT_BYTES);
}

static warpc_status locate_end(struct wc_context *context, const struct wc_transfer *transfer,
                               void **pointer, enum wc_access access, enum wc_place *place)
{
    const char *end = access == WC_ACCESS_WRITE ? "destination" : "source";
    size_t pitch =
        access == WC_ACCESS_WRITE ? transfer->to_pitch_bytes : transfer->from_pitch_bytes;
    size_t span;
    uintptr_t last;
    if (!*pointer)
        return wc_error(WARPC_ERROR_INVALID, "the %s is NULL", end);
    if (pitch < transfer->row_bytes)
        return wc_error(WARPC_ERROR_INVALID, "the %s's pitch of %zu is less than a row", end,
                        pitch);
    if (__builtin_mul_overflow(pitch, transfer->rows - 1, &span) ||
        __builtin_add_overflow(span, transfer->row_bytes, &span) ||
        __builtin_add_overflow((uintptr_t)*pointer, span, &last))
        return wc_error(WARPC_ERROR_INVALID, "the %s runs past the end of memory", end);
    return wc_units_translate(context, pointer, span, access, place);
}

static warpc_status submit(struct wc_context *context, struct wc_transfer transfer,
                           bool *is_captured)
{
    *is_captured = true;
    WC_RETURN_IF_CAPTURED(context, WC_REQUEST_TRANSFER, transfer.stream, .transfer = &transfer);
    *is_captured = false;
    WC_TRY(wc_share(context, &transfer.stream, WC_USE_TO_QUEUE));
    return (wc_profiling ? wc_profile_transfer : context->backend->transfer)(context, &transfer);
}

/* A helper that the host shares with kernels reads a WARPC_CONSTANT variable's shadow. */
static warpc_status update_shadow(struct wc_context *context, const struct wc_transfer *written,
                                  char *shadow, bool is_captured)
{
    const char *from = written->from;
    if (!is_captured && !from) {
        memset(shadow, written->byte, written->row_bytes);
    } else if (!is_captured && !written->from_variable &&
               context->backend->is_ordinary(context, from)) {
        for (size_t row = 0; row < written->rows; row++)
            memcpy(shadow + (row * written->to_pitch_bytes),
                   from + (row * written->from_pitch_bytes), written->row_bytes);
    } else {
        struct wc_transfer back = *written;
        back.to = shadow;
        back.to_variable = false;
        back.from = written->to;
        back.from_variable = true;
        back.from_pitch_bytes = written->to_pitch_bytes;
        WC_RETURN_IF_CAPTURED(context, WC_REQUEST_TRANSFER, back.stream, .transfer = &back);
        WC_TRY(wc_share(context, &back.stream, WC_USE_TO_QUEUE));
        return context->backend->transfer(context, &back);
    }
    return WARPC_SUCCESS;
}

static warpc_status start(struct wc_transfer *transfer, bool is_copy, struct wc_context **entered)
{
    WC_TRY(wc_enter(entered));
    struct wc_context *context = *entered;
    if (transfer->row_bytes == 0 || transfer->rows == 0)
        return transfer->blocking ? context->backend->stream_sync(context, NULL) : WARPC_SUCCESS;

    char *const shadow = transfer->to;
    void *from = (void *)transfer->from;
    enum wc_place to_place, from_place = WC_NO_VARIABLE;
    WC_TRY(wc_units_refresh());
    WC_TRY(locate_end(context, transfer, &transfer->to, WC_ACCESS_WRITE, &to_place));
    if (is_copy)
        WC_TRY(locate_end(context, transfer, &from, WC_ACCESS_READ, &from_place));
    transfer->from = from;
    transfer->to_variable = to_place != WC_NO_VARIABLE;
    transfer->from_variable = from_place != WC_NO_VARIABLE;

    bool is_captured;
    WC_TRY(submit(context, *transfer, &is_captured));
    return to_place == WC_CONSTANT_VARIABLE ? update_shadow(context, transfer, shadow, is_captured)
                                            : WARPC_SUCCESS;
}

static warpc_status run(struct wc_transfer *transfer, bool is_copy)
{
    struct wc_context *context;
    warpc_status status = start(transfer, is_copy, &context);
    if (!status)
        return transfer->blocking ? wc_finish_wait(context) : WARPC_SUCCESS;

    const char *verb = is_copy ? "copy" : "fill";
    if (status == WARPC_ERROR_KERNEL)
        return status;
    if (transfer->rows == 1)
        return wc_explain(status, "cannot %s %zu bytes: %s", verb, transfer->row_bytes,
                          warpc_last_error());
    return wc_explain(status, "cannot %s %zu rows of %zu bytes: %s", verb, transfer->rows,
                      transfer->row_bytes, warpc_last_error());
}

warpc_status wc_run_transfer(const struct wc_transfer *transfer)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    return (wc_profiling ? wc_profile_transfer : context->backend->transfer)(context, transfer);
}

static warpc_status copy(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t row_bytes, size_t rows, bool blocking, warpc_stream stream)
{
    return run(&(struct wc_transfer){.to = to,
                                     .from = from,
                                     .to_pitch_bytes = to_pitch,
                                     .from_pitch_bytes = from_pitch,
                                     .row_bytes = row_bytes,
                                     .rows = rows,
                                     .blocking = blocking,
                                     .stream = stream},
               true);
}

warpc_status warpc_copy(void *to, const void *from, size_t bytes)
{
    return copy(to, bytes, from, bytes, bytes, 1, true, NULL);
}

warpc_status warpc_copy_async(void *to, const void *from, size_t bytes, warpc_stream stream)
{
    return copy(to, bytes, from, bytes, bytes, 1, false, stream);
}

warpc_status warpc_copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                           size_t row_bytes, size_t rows)
{
    return copy(to, to_pitch, from, from_pitch, row_bytes, rows, true, NULL);
}

warpc_status warpc_copy_2d_async(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                 size_t row_bytes, size_t rows, warpc_stream stream)
{
    return copy(to, to_pitch, from, from_pitch, row_bytes, rows, false, stream);
}

static warpc_status fill(void *to, int byte, size_t bytes, bool blocking, warpc_stream stream)
{
    return run(&(struct wc_transfer){.to = to,
                                     .to_pitch_bytes = bytes,
                                     .row_bytes = bytes,
                                     .rows = 1,
                                     .byte = (unsigned char)byte,
                                     .blocking = blocking,
                                     .stream = stream},
               false);
}

warpc_status warpc_fill(void *to, int byte, size_t bytes)
{
    return fill(to, byte, bytes, true, NULL);
}

warpc_status warpc_fill_async(void *to, int byte, size_t bytes, warpc_stream stream)
{
    return fill(to, byte, bytes, false, stream);
}

void *warpc_variable_address(const volatile void *variable)
{
    struct wc_context *context;
    void *address = (void *)variable;
    enum wc_place place;
    if (wc_enter(&context) || wc_units_refresh() ||
        wc_units_translate(context, &address, 0, WC_ACCESS_ADDRESS, &place))
        return NULL;
    if (place != WC_NO_VARIABLE)
        return address;
    wc_record_error("%p is not in a WARPC_DEVICE or WARPC_CONSTANT variable", address);
    return NULL;
}
