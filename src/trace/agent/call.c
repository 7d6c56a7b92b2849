/* Records the start and the end of any call, by its tables. */
#include "trace/agent/agent.h"
#include "trace/protocol/life.h"

#include <string.h>

static bool has_values(const struct wc_thunk_slot *slot)
{
    return slot->function && !slot->function->is_opaque;
}

static bool has_role(const struct wc_thunk_slot *slot, enum wc_role role)
{
    return has_values(slot) && slot->function->roles & 1U << role;
}

static unsigned char *begin_call_event(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                                       const struct wc_frame *frame, enum wc_event_kind kind,
                                       size_t data_bytes)
{
    unsigned char *data = wc_begin_event(writer, kind, data_bytes);
    writer->event->api = slot->api_index;
    writer->event->function = slot->function_index;
    writer->event->frame = (uintptr_t)frame;
    writer->event->is_injected = frame->is_injected;
    return data;
}

static void record_start(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                         struct wc_frame *frame)
{
    size_t block_bytes = has_values(slot) ? slot->function->block_bytes : 0;
    unsigned char *block = begin_call_event(writer, slot, frame, WC_EVENT_ENTER, block_bytes);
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
    frame->channel = writer->lane->channel;
    frame->claim_count = writer->lane->claim_count;
    wc_commit_event(writer, wc_ticks(wc_session->uses_tsc));
}

static void inject(const struct wc_thunk_slot *slot, struct wc_frame *frame)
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

static void prepare(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                    struct wc_frame *frame)
{
    inject(slot, frame);
    if ((has_role(slot, WC_ROLE_MODULE_IMAGE) || has_role(slot, WC_ROLE_MODULE_PATH)) &&
        wc_session->saves_modules)
        wc_send_module(writer, slot, frame);
    if (has_role(slot, WC_ROLE_UNLOADED))
        wc_forget_kernels();
}

static size_t stack_bytes_for(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                              uintptr_t stack)
{
    if (writer->is_on_own_stack)
        return wc_least(slot->stack_bytes, writer->readable.end - stack);
    return wc_readable_bytes(&writer->readable, stack, slot->stack_bytes, false);
}

int wc_enter_in_full(struct wc_frame *frame)
{
    struct wc_thunk_slot *slot = &wc_slots[frame->slot];
    frame->target = wc_real_function(slot);
    frame->is_injected = false;
    struct wc_writer writer;
    if (slot->rule.is_hidden || wc_is_muted() || !wc_acquire_writer(&writer))
        return WC_JUMP;
    frame->stack_bytes = stack_bytes_for(&writer, slot, (uintptr_t)frame->stack) & ~(size_t)15;
    prepare(&writer, slot, frame);
    record_start(&writer, slot, frame);
    wc_release_writer(&writer);
    return frame->is_injected ? WC_SKIP : WC_CALL;
}

static void follow_roles(struct wc_writer *writer, const struct wc_thunk_slot *slot,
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

static void record_end(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                       const struct wc_frame *frame)
{
    if (!has_values(slot)) {
        begin_call_event(writer, slot, frame, WC_EVENT_LEAVE, 0);
        return;
    }
    const struct wc_api_function *function = slot->function;
    const struct wc_api_field *field = wc_result_field(slot->api, function);
    size_t result_bytes = wc_padded(wc_api_types(slot->api)[field->type].size_bytes);
    bool has_outputs = function->directions & WC_OUT && !frame->is_injected;
    /* The arguments are gathered again, after the result, only to be walked. */
    unsigned char *result =
        begin_call_event(writer, slot, frame, WC_EVENT_LEAVE,
                         result_bytes + (has_outputs ? function->block_bytes : 0));
    wc_gather_result(slot, frame, result);
    if (function->roles && !frame->is_injected && !wc_call_failed(slot->api, function, result))
        follow_roles(writer, slot, frame);
    wc_capture_result(writer, slot, result);
    if (has_outputs && wc_call_wrote_outputs(slot->api, function, result)) {
        wc_gather_arguments(slot, frame, result + result_bytes);
        wc_capture_arguments(writer, slot, result + result_bytes, WC_OUT);
    }
}

void wc_leave_in_full(struct wc_frame *frame, uint64_t end_ticks)
{
    const struct wc_thunk_slot *slot = &wc_slots[frame->slot];
    struct wc_writer writer;
    if (!wc_acquire_writer(&writer))
        return;
    /* It may be returning in a child process, or on another thread. */
    if (writer.lane->channel != frame->channel || writer.lane->claim_count != frame->claim_count)
        record_start(&writer, slot, frame);
    record_end(&writer, slot, frame);
    wc_commit_event(&writer, end_ticks);
    wc_release_writer(&writer);
}
