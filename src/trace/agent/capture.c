/* Copies a call's values out of the program: the arguments from their registers and the stack, and
 * whatever the formatter will want to see behind their pointers. It mirrors the formatter's walk.
 */
#include "trace/agent/agent.h"

#include <string.h>

struct walk {
    const struct wc_api *api;
    struct wc_memory *memory;
    unsigned pointer_depth, value_count;
};

static void capture_field(struct walk *walk, struct wc_record record,
                          const struct wc_api_field *field);

static size_t size_of(const struct wc_thunk_slot *slot, const struct wc_api_field *field)
{
    return wc_api_types(slot->api)[field->type].size_bytes;
}

/* `to` has room for whole registers. */
static void gather_registers(const struct wc_api_field *field, const uint64_t *registers,
                             size_t size_bytes, unsigned char *to)
{
    for (size_t i = 0; i < 2 && 8 * i < size_bytes; i++) {
        uint64_t word = field->places[i] < WC_PLACE_COUNT ? registers[field->places[i]] : 0;
        __builtin_memcpy(to + 8 * i, &word, 8);
    }
}

void wc_gather_arguments(const struct wc_thunk_slot *slot, const struct wc_frame *frame,
                         unsigned char *block)
{
    const struct wc_api_field *field = wc_api_fields(slot->api) + slot->function->first;
    for (const struct wc_api_field *end = field + slot->function->count; field < end; field++) {
        unsigned char *to = block + field->offset_bytes;
        if (field->places[0] == WC_PLACE_MEMORY)
            memcpy(to, frame->stack + field->stack_offset_bytes, size_of(slot, field));
        else
            gather_registers(field, frame->arguments, size_of(slot, field), to);
    }
}

void wc_gather_result(const struct wc_thunk_slot *slot, const struct wc_frame *frame,
                      unsigned char *result)
{
    const struct wc_api_field *field = wc_result_field(slot->api, slot->function);
    size_t size_bytes = size_of(slot, field);
    if (field->places[0] == WC_PLACE_MEMORY) {
        memcpy(result, (void *)frame->arguments[0], size_bytes);
    } else if (field->places[0] == WC_PLACE_X87) {
        /* Nothing since the return has touched the x87's stack. */
        __asm__ volatile("fld %%st(0); fstpt (%0)" : : "r"(result) : "memory");
        if (size_bytes > 16)
            __asm__ volatile("fld %%st(1); fstpt 16(%0)" : : "r"(result) : "memory");
    } else {
        gather_registers(field, frame->results, size_bytes, result);
    }
}

uint64_t wc_role_value(const struct wc_thunk_slot *slot, const struct wc_frame *frame,
                       enum wc_role role)
{
    const struct wc_api_field *field = wc_role_field(slot->api, slot->function, role);
    if (!field)
        return 0;
    const unsigned char *bytes = field->places[0] == WC_PLACE_MEMORY
                                     ? frame->stack + field->stack_offset_bytes
                                     : (const unsigned char *)&frame->arguments[field->places[0]];
    return wc_load(bytes, size_of(slot, field));
}

bool wc_peek(struct wc_readable *readable, uint64_t address, void *to, size_t size_bytes)
{
    if (wc_readable_bytes(readable, address, size_bytes, false) < size_bytes)
        return false;
    memcpy(to, (void *)address, size_bytes);
    return true;
}

static void capture_value(struct walk *walk, const struct wc_api_type *type,
                          const unsigned char *bytes, uint64_t count, uint32_t member);

static void capture_elements(struct walk *walk, const struct wc_api_type *element,
                             const unsigned char *bytes, size_t size_bytes, uint32_t member)
{
    if (!element->has_pointers || !element->size_bytes)
        return;
    for (size_t i = 0; i < wc_least(size_bytes / element->size_bytes, WC_MAX_ELEMENTS); i++)
        capture_value(walk, element, bytes + i * element->size_bytes, WC_UNCOUNTED, member);
}

static void capture_target(struct walk *walk, const struct wc_api_type *pointer, uint64_t address,
                           uint64_t count, uint32_t member)
{
    if (!address || walk->pointer_depth >= WC_MAX_POINTER_DEPTH)
        return;
    const unsigned char *bytes = NULL;
    size_t size_bytes =
        walk->memory->view(walk->memory, address, wc_target_bytes(walk->api, pointer, count),
                           pointer->shape == WC_SHAPE_STRING, &bytes);
    if (pointer->shape != WC_SHAPE_POINTER)
        return;
    walk->pointer_depth++;
    capture_elements(walk, &wc_api_types(walk->api)[pointer->target], bytes, size_bytes, member);
    walk->pointer_depth--;
}

static void capture_value(struct walk *walk, const struct wc_api_type *type,
                          const unsigned char *bytes, uint64_t count, uint32_t member)
{
    if (walk->value_count++ >= WC_MAX_VALUES)
        return;
    if (type->shape == WC_SHAPE_ARRAY) {
        capture_elements(walk, &wc_api_types(walk->api)[type->target], bytes, type->size_bytes, 0);
    } else if (type->shape == WC_SHAPE_STRUCT || type->shape == WC_SHAPE_UNION) {
        struct wc_record record = {wc_api_fields(walk->api) + type->first, bytes};
        for (uint32_t i = 0; i < type->count; i++)
            if (type->shape == WC_SHAPE_STRUCT || member == i + 1)
                capture_field(walk, record, &record.fields[i]);
    } else {
        capture_target(walk, type, wc_load(bytes, 8), count, member);
    }
}

static void capture_field(struct walk *walk, struct wc_record record,
                          const struct wc_api_field *field)
{
    const struct wc_api_type *type = &wc_api_types(walk->api)[field->type];
    if (field->is_skipped || !(type->has_pointers || field->tag_field || field->count_field))
        return;
    uint64_t count = wc_target_count(walk->api, walk->memory, record, field);
    uint32_t member = wc_tagged_member(walk->api, walk->memory, record, field);
    if (type->has_pointers)
        capture_value(walk, type, record.bytes + field->offset_bytes, count, member);
}

void wc_capture_arguments(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                          const unsigned char *block, unsigned direction)
{
    struct walk walk = {slot->api, &writer->memory, 0, 0};
    struct wc_record record = {wc_api_fields(slot->api) + slot->function->first, block};
    for (uint32_t i = 0; i < slot->function->count; i++)
        if (record.fields[i].direction & direction)
            capture_field(&walk, record, &record.fields[i]);
}

void wc_capture_result(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                       const unsigned char *result)
{
    const struct wc_api_field *field = wc_result_field(slot->api, slot->function);
    capture_field(&(struct walk){slot->api, &writer->memory, 0, 0},
                  (struct wc_record){field, result}, field);
}
