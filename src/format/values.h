/* The rules for reading values that the tables describe. The formatter and the tracer, which copies
 * what the formatter will later ask for, both follow them. */
#ifndef WC_FORMAT_VALUES_H
#define WC_FORMAT_VALUES_H

#include "format/tables.h"

/* Whatever lies past a limit is shown as "...". */
enum {
    WC_MAX_STRING_BYTES = 1024,
    WC_MAX_ELEMENTS = 64,
    WC_MAX_POINTER_DEPTH = 4,
    WC_MAX_TARGET_BYTES = 16384,
    WC_MAX_VALUES = 4096, /* in one call */
};

#define WC_UNCOUNTED UINT64_MAX

/* The memory that pointers lead to. view() makes up to `size_bytes` at `address` readable at
 * `*bytes` and returns how many. For a string it stops after a NUL. It never faults. */
struct wc_memory {
    size_t (*view)(struct wc_memory *memory, uint64_t address, size_t size_bytes, bool is_string,
                   const unsigned char **bytes);
};

/* The fields of one struct, union or call, with their bytes. */
struct wc_record {
    const struct wc_api_field *fields;
    const unsigned char *bytes;
};

static inline uint64_t wc_least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t wc_extend(uint64_t value, unsigned width_bits, bool is_signed)
{
    if (!width_bits || width_bits >= 64)
        return value;
    uint64_t sign = (uint64_t)1 << (width_bits - 1);
    value &= (sign << 1) - 1;
    return is_signed ? (value ^ sign) - sign : value;
}

static inline uint64_t wc_load(const unsigned char *bytes, size_t size_bytes)
{
    uint64_t value = 0;
    if (size_bytes >= 8) {
        __builtin_memcpy(&value, bytes, 8);
    } else if (size_bytes == 4) {
        __builtin_memcpy(&value, bytes, 4);
    } else {
        while (size_bytes--)
            value = value << 8 | bytes[size_bytes];
    }
    return value;
}

static inline uint64_t wc_load_integer(const struct wc_api_type *type, const unsigned char *bytes)
{
    return wc_extend(wc_load(bytes, type->size_bytes), type->size_bytes * 8, type->is_signed);
}

static inline uint64_t wc_load_field(const struct wc_api *api, const struct wc_api_field *field,
                                     const unsigned char *record)
{
    const struct wc_api_type *type = &wc_api_types(api)[field->type];
    const unsigned char *bytes = record + field->offset_bytes;
    if (!field->bit_width)
        return wc_load_integer(type, bytes);
    unsigned end_bits = (unsigned)field->bit_offset + field->bit_width;
    uint64_t value = wc_load(bytes, (end_bits + 7) / 8) >> field->bit_offset;
    if (field->bit_offset && end_bits > 64)
        value |= (uint64_t)bytes[8] << (64 - field->bit_offset);
    return wc_extend(value, field->bit_width, type->is_signed);
}

/* The integer that a sibling holds or points at. `number` counts from 1. */
static inline bool wc_load_sibling(const struct wc_api *api, struct wc_memory *memory,
                                   struct wc_record record, uint32_t number, uint64_t *value)
{
    const struct wc_api_field *field = &record.fields[number - 1];
    const struct wc_api_type *type = &wc_api_types(api)[field->type];
    *value = wc_load_field(api, field, record.bytes);
    if (type->shape != WC_SHAPE_POINTER)
        return true;
    const unsigned char *bytes;
    type = &wc_api_types(api)[type->target];
    if (memory->view(memory, *value, type->size_bytes, false, &bytes) < type->size_bytes)
        return false;
    *value = wc_load_integer(type, bytes);
    return true;
}

/* How many targets a pointer has. A negative count, as for "up to a NUL", is none. */
static inline uint64_t wc_target_count(const struct wc_api *api, struct wc_memory *memory,
                                       struct wc_record record, const struct wc_api_field *field)
{
    uint64_t count = field->fixed_count ? field->fixed_count : WC_UNCOUNTED;
    if (field->count_field && !wc_load_sibling(api, memory, record, field->count_field, &count))
        return WC_UNCOUNTED;
    return (int64_t)count < 0 ? WC_UNCOUNTED : count;
}

/* How many bytes of a pointer's targets are read. */
static inline size_t wc_target_bytes(const struct wc_api *api, const struct wc_api_type *pointer,
                                     uint64_t count)
{
    if (pointer->shape != WC_SHAPE_POINTER)
        return (size_t)wc_least(count, WC_MAX_STRING_BYTES);
    uint64_t each = wc_api_types(api)[pointer->target].size_bytes;
    uint64_t shown = count == WC_UNCOUNTED ? 1 : wc_least(count, WC_MAX_ELEMENTS);
    return (size_t)wc_least(shown * each, WC_MAX_TARGET_BYTES);
}

/* 1 + the member that a tag picks in the union at or behind this field, or 0. */
static inline uint32_t wc_tagged_member(const struct wc_api *api, struct wc_memory *memory,
                                        struct wc_record record, const struct wc_api_field *field)
{
    uint64_t tag;
    if (!field->tag_field || !wc_load_sibling(api, memory, record, field->tag_field, &tag))
        return 0;
    const struct wc_api_constant *cases = wc_api_constants(api) + field->first_case;
    for (uint32_t i = 0; i < field->case_count; i++)
        if (cases[i].value == tag)
            return cases[i].name + 1;
    return 0;
}

static inline const struct wc_api_field *wc_result_field(const struct wc_api *api,
                                                         const struct wc_api_function *function)
{
    return &wc_api_fields(api)[function->first + function->count];
}

/* The parameter that has this role, or NULL. */
static inline const struct wc_api_field *
wc_role_field(const struct wc_api *api, const struct wc_api_function *function, enum wc_role role)
{
    const struct wc_api_field *fields = wc_api_fields(api) + function->first;
    for (uint32_t i = 0; i < function->count; i++)
        if (fields[i].role == role)
            return &fields[i];
    return NULL;
}

static inline bool wc_call_failed(const struct wc_api *api, const struct wc_api_function *function,
                                  const unsigned char *result)
{
    if (function->failure == WC_FAILS_NEVER)
        return false;
    uint64_t value = wc_load_field(api, wc_result_field(api, function), result);
    if (function->failure == WC_FAILS_UNLESS_SUCCESS)
        return value != function->success;
    return function->failure == WC_FAILS_IF_NULL ? !value : (int64_t)value < 0;
}

static inline bool wc_call_wrote_outputs(const struct wc_api *api,
                                         const struct wc_api_function *function,
                                         const unsigned char *result)
{
    return function->failure != WC_FAILS_UNLESS_SUCCESS || !wc_call_failed(api, function, result);
}

#endif
