/* Wraps the functions that cuGetProcAddress() gives out. It is asked for a base name, a version of
 * the API and flags, and answers with an address that may or may not be an exported function's. */
#include "trace/agent/agent.h"

#include <string.h>

enum { PER_THREAD_STREAM_FLAG = 2, MAX_NAME_BYTES = 256 };

/* The newest that the version allows. A variant is taken if it was asked for and there is one. */
static const struct wc_api_function *look_up(const struct wc_api *api, const char *base,
                                             uint64_t version, bool wants_variant)
{
    const struct wc_api_entry_point *entry = wc_api_entry_points(api), *best = NULL;
    for (const struct wc_api_entry_point *end = entry + api->entry_points.count; entry < end;
         entry++) {
        if (entry->version > version || entry->is_variant > wants_variant ||
            strcmp(wc_api_strings(api) + entry->base, base))
            continue;
        if (!best || entry->is_variant > best->is_variant ||
            (entry->is_variant == best->is_variant && entry->version > best->version))
            best = entry;
    }
    return best ? &wc_api_functions(api)[best->function] : NULL;
}

/* Functions may share their code, so the address alone does not tell which was meant. */
static struct wc_thunk_slot *find_slot(const struct wc_thunk_slot *wanted, const char *base)
{
    struct wc_thunk_slot *related = NULL;
    for (struct wc_thunk_slot *slot = NULL; (slot = wc_next_slot(slot));) {
        if (slot->real != wanted->real || slot->library != wanted->library)
            continue;
        if (wanted->function && slot->function == wanted->function)
            return slot;
        size_t length = strlen(base);
        if (!(slot->is_entry_point && wanted->function) && !strncmp(slot->symbol, base, length) &&
            (!slot->symbol[length] || slot->symbol[length] == '_'))
            related = slot;
    }
    return related;
}

static const char *keep_name(const char *name)
{
    static char names[64 * 1024];
    static atomic_size_t used_bytes;
    size_t size_bytes = strlen(name) + 1, start = atomic_fetch_add(&used_bytes, size_bytes);
    return start + size_bytes <= sizeof names ? memcpy(names + start, name, size_bytes) : "?";
}

void wc_wrap_entry_point(const struct wc_thunk_slot *asked, const struct wc_frame *frame)
{
    struct wc_readable readable = {0};
    uint64_t answer = wc_role_value(asked, frame, WC_ROLE_SYMBOL_ADDRESS);
    const char *base = (const char *)wc_role_value(asked, frame, WC_ROLE_SYMBOL_NAME);
    size_t name_bytes = wc_readable_bytes(&readable, (uintptr_t)base, MAX_NAME_BYTES, true);
    void *real;
    if (!name_bytes || base[name_bytes - 1] || !wc_peek(&readable, answer, &real, sizeof real) ||
        !real || wc_slot_of_thunk(real))
        return;

    struct wc_thunk_slot wanted = {.library = asked->library,
                                   .real = real,
                                   .api_index = asked->api_index,
                                   .is_entry_point = true};
    wanted.function =
        look_up(asked->api, base, wc_role_value(asked, frame, WC_ROLE_SYMBOL_VERSION),
                wc_role_value(asked, frame, WC_ROLE_SYMBOL_FLAGS) & PER_THREAD_STREAM_FLAG);
    const struct wc_thunk_slot *slot = find_slot(&wanted, base);
    if (!slot)
        wanted.symbol = wanted.function ? wc_api_strings(asked->api) + wanted.function->symbol
                                        : keep_name(base);
    const void *thunk = slot ? wc_thunk_of(slot) : wc_add_slot(&wanted);
    if (thunk)
        memcpy((void *)answer, &thunk, sizeof thunk);
}
