/* What happens before and after each traced call. */
#include "trace/agent.h"
#include "trace/life.h"

#include <string.h>

/* How much of the caller's stack a function is given beyond its declared arguments. Some is spare
 * even for a plain function, in case the library is of another release than the header. */
enum { SPARE_STACK_BYTES = 128, UNKNOWN_STACK_BYTES = 4096 };

static bool has_values(const struct wc_slot *slot)
{
    return slot->function && !slot->function->is_opaque;
}

static bool has_role(const struct wc_slot *slot, enum wc_role role)
{
    return has_values(slot) && slot->function->roles & 1U << role;
}

static unsigned char *begin_call_event(struct wc_writer *writer, const struct wc_frame *frame,
                                       enum wc_event_kind kind, size_t data_bytes)
{
    const struct wc_slot *slot = &wc_slots[frame->slot];
    unsigned char *data = wc_begin_event(writer, kind, data_bytes);
    writer->event->api = slot->api_index;
    writer->event->function =
        slot->function ? (uint32_t)(slot->function - wc_api_functions(slot->api)) : WC_UNDECLARED;
    writer->event->frame = (uintptr_t)frame;
    writer->event->is_injected = frame->is_injected;
    return data;
}

static void record_start(struct wc_writer *writer, struct wc_frame *frame)
{
    const struct wc_slot *slot = &wc_slots[frame->slot];
    size_t block_bytes = has_values(slot) ? slot->function->block_bytes : 0;
    unsigned char *block = begin_call_event(writer, frame, WC_EVENT_ENTER, block_bytes);
    if (block_bytes) {
        wc_gather_arguments(slot, frame, block);
        if (slot->function->directions & WC_IN)
            wc_capture_arguments(writer, slot, block, WC_IN);
    }
    if (!slot->function)
        wc_add_piece(writer, WC_PIECE_FUNCTION_NAME, 0, slot->symbol,
                     &(size_t){slot->symbol_length + 1});
    if (has_role(slot, WC_ROLE_KERNEL_ARGUMENTS))
        wc_capture_launch(writer, slot, frame, false);
    wc_commit_event(writer, wc_now_ns());
    frame->channel = writer->channel;
    frame->claim_count = writer->channel->claim_count;
}

static void inject(const struct wc_slot *slot, struct wc_frame *frame)
{
    for (uint64_t left = slot->rule.injections; left; left &= left - 1) {
        struct wc_injection *injection = &wc_session->injections[__builtin_ctzll(left)];
        uint64_t number = ++injection->call_count;
        if (!frame->is_injected && (!injection->nth || number == injection->nth)) {
            memset(frame->results, 0, sizeof frame->results);
            frame->results[0] = frame->results[WC_PLACE_VECTOR] = injection->result;
            frame->is_injected = true;
        }
    }
}

static size_t stack_bytes_for(const struct wc_slot *slot, const struct wc_frame *frame,
                              struct wc_readable *readable)
{
    size_t declared_bytes = slot->function ? slot->function->stack_bytes : 0;
    bool is_known = has_values(slot) && !slot->function->is_variadic;
    size_t wanted_bytes = (declared_bytes + (is_known ? SPARE_STACK_BYTES : UNKNOWN_STACK_BYTES));
    return wc_readable_bytes(readable, (uintptr_t)frame->stack, wanted_bytes, false) & ~(size_t)15;
}

int wc_enter(struct wc_frame *frame)
{
    struct wc_slot *slot = &wc_slots[frame->slot];
    frame->target = wc_real_function(slot);
    frame->is_injected = false;
    struct wc_writer writer;
    if (slot->rule.is_hidden || wc_is_muted() || !wc_acquire_writer(&writer))
        return WC_JUMP;
    frame->stack_bytes = stack_bytes_for(slot, frame, &writer.readable);
    inject(slot, frame);
    if ((has_role(slot, WC_ROLE_MODULE_IMAGE) || has_role(slot, WC_ROLE_MODULE_PATH)) &&
        wc_session->saves_modules)
        wc_send_module(&writer, slot, frame);
    if (has_role(slot, WC_ROLE_UNLOADED))
        wc_forget_kernels();
    record_start(&writer, frame);
    wc_release_writer(&writer);
    return frame->is_injected ? WC_SKIP : WC_CALL;
}

static void follow_roles(struct wc_writer *writer, const struct wc_slot *slot,
                         const struct wc_frame *frame)
{
    if (has_role(slot, WC_ROLE_KERNEL_ARGUMENTS))
        wc_capture_launch(writer, slot, frame, true);
    else if (has_role(slot, WC_ROLE_KERNEL))
        wc_note_kernel(writer, slot, frame);
    if (has_role(slot, WC_ROLE_UNLOADED))
        wc_forget_kernels();
    if (has_role(slot, WC_ROLE_SYMBOL_ADDRESS))
        wc_wrap_entry_point(slot, frame);
}

static void record_values(struct wc_writer *writer, const struct wc_frame *frame)
{
    const struct wc_slot *slot = &wc_slots[frame->slot];
    const struct wc_api_function *function = slot->function;
    const struct wc_api_field *field = wc_result_field(slot->api, function);
    size_t result_bytes = wc_padded(wc_api_types(slot->api)[field->type].size_bytes);
    bool has_outputs = function->directions & WC_OUT && !frame->is_injected;
    /* The arguments are gathered again, after the result, only to be walked. */
    unsigned char *result = begin_call_event(
        writer, frame, WC_EVENT_LEAVE, result_bytes + (has_outputs ? function->block_bytes : 0));
    wc_gather_result(slot, frame, result);
    if (function->roles && !frame->is_injected && !wc_call_failed(slot->api, function, result))
        follow_roles(writer, slot, frame);
    wc_capture_result(writer, slot, result);
    if (has_outputs && wc_call_wrote_outputs(slot->api, function, result)) {
        wc_gather_arguments(slot, frame, result + result_bytes);
        wc_capture_arguments(writer, slot, result + result_bytes, WC_OUT);
    }
}

void wc_leave(struct wc_frame *frame)
{
    uint64_t end_ns = wc_now_ns();
    struct wc_writer writer;
    if (!wc_acquire_writer(&writer))
        return;
    /* It may be returning in a child process, or on another thread. */
    if (writer.channel != frame->channel || writer.channel->claim_count != frame->claim_count)
        record_start(&writer, frame);
    if (has_values(&wc_slots[frame->slot]))
        record_values(&writer, frame);
    else
        begin_call_event(&writer, frame, WC_EVENT_LEAVE, 0);
    wc_commit_event(&writer, end_ns);
    wc_release_writer(&writer);
}
