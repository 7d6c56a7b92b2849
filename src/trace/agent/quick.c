/* Records the calls that are simple, and passes the rest to call.c. The events are the same.
 *
 * A framework makes twenty calls like cudaGetDevice(&device) for each launch, and by each call has
 * pushed the tables and most of the agent out of the processor's caches. So a function that takes a
 * few integers, and gives small outputs on the stack, gets a plan that needs neither. */
#include "trace/agent/agent.h"
#include "trace/protocol/life.h"

#include <string.h>

/* How much of the caller's stack a function is given beyond its declared arguments. Some is spare
 * even for a plain function, in case the library is of another release than the header. */
enum { SPARE_STACK_BYTES = 128, UNKNOWN_STACK_BYTES = 4096 };

enum { MAX_QUICK_EVENT_BYTES = 128 };

static bool plan_parameter(const struct wc_api *api, const struct wc_api_field *field,
                           struct wc_plan *plan)
{
    const struct wc_api_type *type = &wc_api_types(api)[field->type];
    if (field->places[0] != plan->data_bytes / 8 || field->places[0] >= WC_PLACE_VECTOR ||
        type->size_bytes > 8)
        return false;
    plan->data_bytes += 8;
    if (!type->has_pointers)
        return true;
    const struct wc_api_type *target = &wc_api_types(api)[type->target];
    if (type->shape != WC_SHAPE_POINTER || field->direction != WC_OUT || field->fixed_count ||
        field->count_field || field->tag_field || target->has_pointers ||
        (target->size_bytes != 4 && target->size_bytes != 8) ||
        plan->output_count == sizeof plan->outputs / sizeof *plan->outputs)
        return false;
    plan->outputs[plan->output_count].place = field->places[0];
    plan->outputs[plan->output_count++].size_bytes = (uint8_t)target->size_bytes;
    return true;
}

static bool plan_declared(struct wc_thunk_slot *slot)
{
    const struct wc_api_function *function = slot->function;
    for (uint32_t i = 0; i < function->count; i++)
        if (!plan_parameter(slot->api, &wc_api_fields(slot->api)[function->first + i], &slot->plan))
            return false;
    const struct wc_api_field *field = wc_result_field(slot->api, function);
    const struct wc_api_type *result = &wc_api_types(slot->api)[field->type];
    return !function->is_opaque && !function->roles && !result->has_pointers &&
           (!result->size_bytes || (result->size_bytes <= 8 && field->places[0] == 0));
}

static bool plan_undeclared(struct wc_thunk_slot *slot)
{
    struct wc_event_piece piece = {0, (uint32_t)slot->symbol_length + 1, WC_PIECE_FUNCTION_NAME};
    if (sizeof piece + piece.size_bytes > sizeof slot->name_piece)
        return false;
    memcpy(slot->name_piece, &piece, sizeof piece);
    memcpy((char *)slot->name_piece + sizeof piece, slot->symbol, piece.size_bytes);
    slot->plan.piece_bytes = (uint8_t)(sizeof piece + wc_padded(piece.size_bytes));
    return true;
}

void wc_plan_calls(struct wc_thunk_slot *slot)
{
    const struct wc_api_function *function = slot->function;
    bool is_known = function && !function->is_variadic && !function->is_opaque;
    slot->stack_bytes = (function ? function->stack_bytes : 0) +
                        (is_known ? SPARE_STACK_BYTES : UNKNOWN_STACK_BYTES);
    slot->plan.exists = slot->real && !slot->rule.is_hidden && !slot->rule.injections &&
                        (function ? plan_declared(slot) : plan_undeclared(slot));
}

/* Takes the thread's first lane if that needs no more than a look. It is never free while the
 * thread is muted. */
static inline bool take_lane(struct wc_lane *lane, const struct wc_frame *frame, unsigned *head)
{
    if (lane->user || !lane->channel || *wc_known_pid != wc_agent_thread.pid ||
        (uintptr_t)frame - wc_agent_thread.low >= wc_agent_thread.top - wc_agent_thread.low)
        return false;
    lane->user = frame;
    atomic_signal_fence(memory_order_seq_cst);
    *head = atomic_load_explicit(&lane->channel->head, memory_order_relaxed);
    if ((int)(lane->room_end - *head) >= MAX_QUICK_EVENT_BYTES)
        return true;
    lane->user = NULL;
    return false;
}

static inline uint64_t *data_at(const struct wc_lane *lane, unsigned head)
{
    return (uint64_t *)(lane->ring->bytes + head % WC_RING_BYTES + sizeof(struct wc_event));
}

static inline void finish(struct wc_lane *lane, unsigned head, struct wc_event event,
                          const struct wc_thunk_slot *slot, const struct wc_frame *frame)
{
    event.function = slot->function_index;
    event.api = slot->api_index;
    event.is_on_own_stack = true;
    event.frame = (uintptr_t)frame;
    ((struct wc_event *)data_at(lane, head))[-1] = event;
    wc_publish(lane, head, event.size_bytes);
    atomic_signal_fence(memory_order_release);
    lane->user = NULL;
}

int wc_enter(struct wc_frame *frame)
{
    const struct wc_thunk_slot *slot = &wc_slots[frame->slot];
    struct wc_lane *lane = &wc_agent_thread.lanes[0];
    unsigned head;
    if (!slot->plan.exists || !take_lane(lane, frame, &head))
        return wc_enter_in_full(frame);
    frame->target = atomic_load_explicit(&slot->real, memory_order_relaxed);
    frame->stack_bytes =
        wc_least(slot->stack_bytes, wc_agent_thread.top - (uintptr_t)frame->stack) & ~15ULL;
    frame->channel = lane->channel;
    frame->claim_count = lane->claim_count;
    frame->is_injected = false;

    /* Word by word, as they were just stored, and all of them, which needs no branch. */
    const volatile uint64_t *words = slot->plan.piece_bytes ? slot->name_piece : frame->arguments;
    uint64_t *data = data_at(lane, head);
#pragma GCC unroll 6
    for (int i = 0; i < WC_PLANNED_WORDS; i++)
        data[i] = words[i];
    struct wc_event event = {
        .size_bytes = sizeof event + slot->plan.data_bytes + slot->plan.piece_bytes,
        .data_bytes = slot->plan.data_bytes,
        .kind = WC_EVENT_ENTER,
        .time_ticks = wc_ticks(wc_session->uses_tsc),
    };
    finish(lane, head, event, slot, frame);
    return WC_CALL;
}

/* Returns the end of what it wrote, or NULL if an output lies elsewhere than in the stack. */
static inline uint64_t *copy_outputs(const struct wc_plan *plan, const struct wc_frame *frame,
                                     uint64_t *to)
{
    for (unsigned i = 0; i < plan->output_count; i++, to += 3) {
        uint64_t address = frame->arguments[plan->outputs[i].place];
        uint32_t size_bytes = plan->outputs[i].size_bytes;
        if (address - (uintptr_t)frame > wc_agent_thread.top - 8 - (uintptr_t)frame)
            return NULL;
        *(struct wc_event_piece *)to =
            (struct wc_event_piece){address, size_bytes, WC_PIECE_MEMORY};
        const unsigned char *bytes = (const unsigned char *)address;
        to[2] = size_bytes == 4 ? wc_load(bytes, 4) : wc_load(bytes, 8);
    }
    return to;
}

void wc_leave(struct wc_frame *frame)
{
    uint64_t end_ticks = wc_ticks(wc_session->uses_tsc);
    const struct wc_thunk_slot *slot = &wc_slots[frame->slot];
    struct wc_lane *lane = &wc_agent_thread.lanes[0];
    unsigned head;
    if (slot->plan.exists && lane->channel == frame->channel &&
        lane->claim_count == frame->claim_count && take_lane(lane, frame, &head)) {
        uint64_t *data = data_at(lane, head), *end = copy_outputs(&slot->plan, frame, data + 1);
        if (end) {
            data[0] = frame->results[0];
            struct wc_event event = {
                .size_bytes = (uint32_t)(sizeof event + 8 * (size_t)(end - data)),
                .data_bytes = 8,
                .kind = WC_EVENT_LEAVE,
                .time_ticks = end_ticks,
            };
            finish(lane, head, event, slot, frame);
            return;
        }
        lane->user = NULL;
    }
    wc_leave_in_full(frame, end_ticks);
}
