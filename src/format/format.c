#include "format/format.h"

#include <stdlib.h>

/* What a value's siblings say about it. */
struct sibling_facts {
    uint64_t count;
    uint32_t member;
};

static const struct sibling_facts no_context = {WC_UNCOUNTED, 0};

static void put_value(struct wc_formatter *f, const struct wc_api_type *type,
                      const unsigned char *bytes, struct sibling_facts context);

static const char *string_at(const struct wc_formatter *f, uint32_t offset)
{
    return wc_api_strings(f->api) + offset;
}

static const struct wc_api_type *type_at(const struct wc_formatter *f, uint32_t index)
{
    return &wc_api_types(f->api)[index];
}

static void put_separator(struct wc_formatter *f, bool *is_first)
{
    if (!*is_first && f->text->is_json)
        wc_put(f->text, ",");
    else if (!*is_first)
        wc_put(f->text, ", ");
    *is_first = false;
}

static void put_label(struct wc_formatter *f, const struct wc_api_field *field, bool *is_first)
{
    put_separator(f, is_first);
    wc_put_word(f->text, string_at(f, field->name));
    wc_put_bytes(f->text, f->text->is_json ? ":" : "=", 1);
}

static void put_flags(struct wc_formatter *f, const struct wc_api_type *type, uint64_t value)
{
    const struct wc_api_constant *constants = wc_api_constants(f->api) + type->first;
    uint64_t left = wc_extend(value, type->size_bytes * 8, false);
    const char *separator = "";
    wc_put_json_quote(f->text);
    for (uint32_t i = 0; i < type->count; i++) {
        uint64_t bits = wc_extend(constants[i].value, type->size_bytes * 8, false);
        if (bits && (left & bits) == bits) {
            wc_put(f->text, separator);
            wc_put(f->text, string_at(f, constants[i].name));
            left &= ~bits;
            separator = "|";
        }
    }
    if (left) {
        wc_put(f->text, separator);
        wc_put(f->text, "0x");
        wc_put_digits(f->text, left, 16, 1);
    }
    wc_put_json_quote(f->text);
}

static void put_named(struct wc_formatter *f, const struct wc_api_type *type, uint64_t value)
{
    const struct wc_api_constant *constants = wc_api_constants(f->api) + type->first;
    for (uint32_t i = 0; i < type->count; i++) {
        if (constants[i].value == value) {
            wc_put_word(f->text, string_at(f, constants[i].name));
            return;
        }
    }
    if (type->shape == WC_SHAPE_FLAGS && value)
        put_flags(f, type, value);
    else
        wc_put_integer(f->text, value, type->is_signed);
}

static void put_scalar(struct wc_formatter *f, const struct wc_api_type *type, uint64_t value)
{
    if (type->shape == WC_SHAPE_ENUM || type->shape == WC_SHAPE_FLAGS)
        put_named(f, type, value);
    else if (type->shape == WC_SHAPE_HEX)
        wc_put_hex(f->text, value);
    else if (type->shape == WC_SHAPE_ADDRESS)
        wc_put_address(f->text, value);
    else if (type->shape == WC_SHAPE_BOOL && value <= 1)
        wc_put(f->text, value ? "true" : "false");
    else
        wc_put_integer(f->text, value, type->is_signed);
}

static void put_wide_hex(struct wc_formatter *f, const unsigned char *bytes, size_t size_bytes)
{
    while (size_bytes > 1 && !bytes[size_bytes - 1])
        size_bytes--;
    wc_put_json_quote(f->text);
    wc_put(f->text, "0x");
    for (size_t i = size_bytes; i--;)
        wc_put_digits(f->text, bytes[i], 16, i + 1 == size_bytes ? 1 : 2);
    wc_put_json_quote(f->text);
}

static void put_uuid(struct wc_formatter *f, const unsigned char *bytes)
{
    wc_put_json_quote(f->text);
    for (unsigned i = 0; i < 16; i++) {
        wc_put(f->text, i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "");
        wc_put_digits(f->text, bytes[i], 16, 2);
    }
    wc_put_json_quote(f->text);
}

static long double load_float(const struct wc_api_type *type, const unsigned char *bytes)
{
    union {
        uint32_t bits;
        float single;
        double twice;
        long double extended;
    } value;
    if (type->size_bytes == 2) {
        uint32_t half = (uint32_t)wc_load(bytes, 2);
        bool is_finite = (half & 0x7c00) != 0x7c00;
        value.bits = (half & 0x8000) << 16 | (half & 0x7fff) << 13 | (is_finite ? 0 : 0x7f800000);
        return value.single * 0x1p112L; /* the difference of the exponents' biases */
    }
    memcpy(&value, bytes, (size_t)wc_least(type->size_bytes, sizeof value));
    if (type->shape == WC_SHAPE_LONG_DOUBLE)
        return value.extended;
    return type->size_bytes == 4 ? value.single : value.twice;
}

/* `size_bytes` of the `count` characters are at hand. */
static void put_chars(struct wc_formatter *f, const unsigned char *bytes, size_t size_bytes,
                      uint64_t count, bool ends_at_nul)
{
    const unsigned char *nul = ends_at_nul && size_bytes ? memchr(bytes, 0, size_bytes) : NULL;
    wc_put_string(f->text, bytes, nul ? (size_t)(nul - bytes) : size_bytes,
                  !nul && size_bytes < count);
}

static void put_elements(struct wc_formatter *f, const struct wc_api_type *element,
                         const unsigned char *bytes, size_t size_bytes, uint64_t count)
{
    uint64_t shown = element->size_bytes ? size_bytes / element->size_bytes : 0;
    shown = wc_least(wc_least(shown, count), WC_MAX_ELEMENTS);
    bool is_first = true;
    uint64_t i = 0;
    wc_put(f->text, "[");
    for (; i < shown && f->value_count < WC_MAX_VALUES; i++) {
        put_separator(f, &is_first);
        put_value(f, element, bytes + i * element->size_bytes, no_context);
    }
    if (i < count) {
        put_separator(f, &is_first);
        wc_put_word(f->text, "...");
    }
    wc_put(f->text, "]");
}

/* Returns false, having written nothing, if the target cannot be read. */
static bool put_target(struct wc_formatter *f, const struct wc_api_type *pointer, uint64_t address,
                       struct sibling_facts context)
{
    if (!address || f->pointer_depth >= WC_MAX_POINTER_DEPTH)
        return false;
    const unsigned char *bytes = (const unsigned char *)&address; /* until there are any */
    bool is_string = pointer->shape == WC_SHAPE_STRING;
    size_t wanted = wc_target_bytes(f->api, pointer, context.count);
    size_t size_bytes = wanted ? f->memory->view(f->memory, address, wanted, is_string, &bytes) : 0;
    if (wanted && !size_bytes)
        return false;
    if (pointer->shape != WC_SHAPE_POINTER) {
        put_chars(f, bytes, size_bytes, context.count, is_string);
        return true;
    }
    const struct wc_api_type *target = type_at(f, pointer->target);
    if (context.count == WC_UNCOUNTED && size_bytes < target->size_bytes)
        return false;
    f->pointer_depth++;
    if (context.count == WC_UNCOUNTED)
        put_value(f, target, bytes, context);
    else
        put_elements(f, target, bytes, size_bytes, context.count);
    f->pointer_depth--;
    return true;
}

static struct sibling_facts context_of(struct wc_formatter *f, struct wc_record record,
                                       const struct wc_api_field *field)
{
    struct sibling_facts context = {wc_target_count(f->api, f->memory, record, field),
                                    wc_tagged_member(f->api, f->memory, record, field)};
    return context;
}

static void put_field(struct wc_formatter *f, struct wc_record record,
                      const struct wc_api_field *field)
{
    const struct wc_api_type *type = type_at(f, field->type);
    const unsigned char *bytes = record.bytes + field->offset_bytes;
    if (field->bit_width)
        put_scalar(f, type, wc_load_field(f->api, field, record.bytes));
    else if (field->fixed_count || field->count_field || field->tag_field)
        put_value(f, type, bytes, context_of(f, record, field));
    else
        put_value(f, type, bytes, no_context);
}

/* The members of an anonymous member stand among their parent's, as they do in C. */
static void put_members(struct wc_formatter *f, const struct wc_api_type *type,
                        const unsigned char *bytes, uint32_t member, bool *is_first)
{
    struct wc_record record = {wc_api_fields(f->api) + type->first, bytes};
    bool is_union = type->shape == WC_SHAPE_UNION;
    unsigned pointer_depth = f->pointer_depth;
    if (is_union && !member) /* what looks like a pointer may be another member */
        f->pointer_depth = WC_MAX_POINTER_DEPTH;
    for (uint32_t i = 0; i < type->count; i++) {
        const struct wc_api_field *field = &record.fields[i];
        if (field->is_skipped || (is_union && member && member != i + 1))
            continue;
        if (*string_at(f, field->name)) {
            put_label(f, field, is_first);
            put_field(f, record, field);
        } else {
            put_members(f, type_at(f, field->type), bytes + field->offset_bytes,
                        context_of(f, record, field).member, is_first);
        }
    }
    f->pointer_depth = pointer_depth;
}

static void put_custom(struct wc_formatter *f, const struct wc_api_type *type, const void *value)
{
    char *text = f->customs[type->custom - 1](value);
    if (text)
        wc_put(f->text, text);
    else
        f->text->is_out_of_memory = true;
    free(text);
}

static void put_value(struct wc_formatter *f, const struct wc_api_type *type,
                      const unsigned char *bytes, struct sibling_facts context)
{
    bool is_first = true;
    if (type->custom && f->customs) {
        put_custom(f, type, bytes);
        return;
    }
    switch (f->value_count++ < WC_MAX_VALUES ? type->shape : WC_SHAPE_HIDDEN) {
    case WC_SHAPE_VOID:
        wc_put(f->text, f->text->is_json ? "null" : "void");
        break;
    case WC_SHAPE_HIDDEN:
        wc_put_word(f->text, "...");
        break;
    case WC_SHAPE_FLOAT:
    case WC_SHAPE_LONG_DOUBLE:
        wc_put_float(f->text, load_float(type, bytes), type->size_bytes);
        break;
    case WC_SHAPE_UUID:
        put_uuid(f, bytes);
        break;
    case WC_SHAPE_CHARS:
        put_chars(f, bytes, (size_t)wc_least(type->count, WC_MAX_STRING_BYTES), type->count, true);
        break;
    case WC_SHAPE_STRING:
    case WC_SHAPE_BUFFER:
    case WC_SHAPE_POINTER:
        if (!put_target(f, type, wc_load(bytes, 8), context))
            wc_put_address(f->text, wc_load(bytes, 8));
        break;
    case WC_SHAPE_ARRAY:
        put_elements(f, type_at(f, type->target), bytes, type->size_bytes,
                     wc_least(type->count, context.count));
        break;
    case WC_SHAPE_STRUCT:
    case WC_SHAPE_UNION:
        wc_put(f->text, "{");
        put_members(f, type, bytes, context.member, &is_first);
        wc_put(f->text, "}");
        break;
    default:
        if (type->size_bytes > 8)
            put_wide_hex(f, bytes, type->size_bytes);
        else
            put_scalar(f, type, wc_load_integer(type, bytes));
    }
}

void wc_format_value(struct wc_formatter *f, uint32_t type, const void *value,
                     struct wc_memory *memory)
{
    f->memory = memory;
    f->pointer_depth = f->value_count = 0;
    put_value(f, type_at(f, type), value, no_context);
}

static void put_parameter(struct wc_formatter *f, const struct wc_call *call,
                          const struct wc_api_field *field, bool has_outputs)
{
    struct wc_record record = {wc_api_fields(f->api) + call->function->first, call->arguments};
    unsigned direction = field->direction & (has_outputs ? WC_IN | WC_OUT : WC_IN);
    bool is_both = direction == (WC_IN | WC_OUT);
    /* An output that is not written yet is shown as its address. */
    f->pointer_depth = direction ? 0 : WC_MAX_POINTER_DEPTH;
    f->memory = direction == WC_OUT ? call->after : call->before;
    if (is_both && call->before != call->after) {
        wc_put(f->text, f->text->is_json ? "{\"before\":" : "");
        put_field(f, record, field);
        wc_put(f->text, f->text->is_json ? ",\"after\":" : " -> ");
        f->memory = call->after;
        put_field(f, record, field);
        wc_put(f->text, f->text->is_json ? "}" : "");
    } else {
        put_field(f, record, field);
    }
}

void wc_format_arguments(struct wc_formatter *f, const struct wc_call *call)
{
    const struct wc_api_function *function = call->function;
    bool has_outputs = call->result && wc_call_wrote_outputs(f->api, function, call->result);
    bool is_first = true;
    f->value_count = 0;
    for (uint32_t i = 0; i < function->count && !function->is_opaque; i++) {
        const struct wc_api_field *field = &wc_api_fields(f->api)[function->first + i];
        if (field->is_skipped)
            continue;
        put_label(f, field, &is_first);
        if (!field->role || !f->put_role || !f->put_role(f, field))
            put_parameter(f, call, field, has_outputs);
    }
    if ((function->is_variadic || function->is_opaque) && !f->text->is_json) {
        put_separator(f, &is_first);
        wc_put(f->text, "...");
    }
}

void wc_format_result(struct wc_formatter *f, const struct wc_call *call)
{
    if (call->result && !call->function->is_opaque)
        wc_format_value(f, wc_result_field(f->api, call->function)->type, call->result,
                        call->after);
    else
        wc_put(f->text, f->text->is_json ? "null" : "?");
}
