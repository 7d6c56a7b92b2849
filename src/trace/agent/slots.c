/* The table of wrapped functions.
 *
 * The linker also reports libraries as closed when the program exits, while destructors and other
 * threads may still call them. So a dropped slot goes on working, and is reused as late as can be.
 */
#include "trace/agent/agent.h"

#include <stdlib.h>
#include <string.h>

enum { FREE, FILLING, IN_USE };

struct wc_thunk_slot wc_slots[WC_MAX_SLOTS];
static atomic_size_t attempt_count;

struct slot_search {
    const struct wc_api *api;
    const char *symbol;
};

const struct wc_api *wc_tables_of(unsigned api_index)
{
    return (void *)((char *)wc_session + wc_session->apis[api_index].tables_offset_bytes);
}

static int compare_symbol(const void *key, const void *function)
{
    const struct slot_search *search = key;
    return strcmp(search->symbol,
                  wc_api_strings(search->api) + ((const struct wc_api_function *)function)->symbol);
}

const struct wc_api_function *wc_find_function(const struct wc_api *api, const char *symbol)
{
    return bsearch(&(struct slot_search){api, symbol}, wc_api_functions(api), api->functions.count,
                   sizeof(struct wc_api_function), compare_symbol);
}

const void *wc_add_slot(const struct wc_thunk_slot *wanted)
{
    for (size_t i = 0; i < WC_MAX_SLOTS; i++) {
        struct wc_thunk_slot *slot = &wc_slots[attempt_count++ % WC_MAX_SLOTS];
        if (!atomic_compare_exchange_strong(&slot->state, &(unsigned char){FREE}, FILLING))
            continue;
        memcpy(slot, wanted, offsetof(struct wc_thunk_slot, state));
        slot->symbol_length = strlen(slot->symbol);
        slot->api = wc_tables_of(slot->api_index);
        const struct wc_rule *rules =
            (void *)((char *)wc_session + wc_session->apis[slot->api_index].rules_offset_bytes);
        slot->function_index = WC_UNDECLARED;
        if (slot->function) {
            slot->function_index = (uint32_t)(slot->function - wc_api_functions(slot->api));
            slot->rule = rules[slot->function_index];
        }
        wc_plan_calls(slot);
        slot->state = IN_USE;
        return wc_thunk_of(slot);
    }
    wc_session->lost_function_count++;
    return NULL;
}

struct wc_thunk_slot *wc_next_slot(struct wc_thunk_slot *slot)
{
    const struct wc_thunk_slot *end = wc_slots + wc_least(attempt_count, WC_MAX_SLOTS);
    for (slot = slot ? slot + 1 : wc_slots; slot < end; slot++)
        if (slot->state == IN_USE)
            return slot;
    return NULL;
}

void wc_drop_slots(const struct link_map *library)
{
    for (struct wc_thunk_slot *slot = NULL; (slot = wc_next_slot(slot));) {
        if (slot->library == library) {
            slot->state = FREE;
            wc_forget_kernels();
        }
    }
}

struct wc_thunk_slot *wc_slot_of_thunk(const void *address)
{
    uintptr_t number = ((uintptr_t)address - (uintptr_t)wc_thunks) / WC_THUNK_BYTES;
    return number < WC_MAX_SLOTS ? &wc_slots[number] : NULL;
}

const void *wc_thunk_of(const struct wc_thunk_slot *slot)
{
    return wc_thunks[slot - wc_slots];
}

void *wc_real_function(struct wc_thunk_slot *slot)
{
    if (!slot->real)
        slot->real = slot->resolver();
    return slot->real;
}
