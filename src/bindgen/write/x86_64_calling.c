/* calling.h for x86-64, by section 3.2.3 of the System V ABI. */
#include "bindgen/write/calling.h"

/* Of two classes in one eightbyte, the later here wins, but for the x87's. */
enum class { NO_CLASS, SSE_UP, SSE, INTEGER, X87, MEMORY };

enum { INTEGER_REGISTERS = 6, VECTOR_REGISTERS = 8, MAX_BLOCK_BYTES = 16384 };

struct registers {
    unsigned integers, vectors; /* how many are taken */
};

static void merge(enum class *classes, uint64_t offset_bytes, enum class added)
{
    enum class *old = &classes[offset_bytes / 8];
    bool mixes_x87 = *old != added && *old != NO_CLASS && (*old == X87 || added == X87);
    if (mixes_x87)
        *old = *old == INTEGER || added == INTEGER ? INTEGER : MEMORY;
    else
        *old = MAX(*old, added);
}

static void classify(struct wc_type *type, uint64_t offset_bytes, enum class *classes);

static void classify_members(const struct wc_type *type, uint64_t offset_bytes, enum class *classes)
{
    WC_EACH_ITEM(struct wc_member, member, type->members) {
        uint64_t start_bits = offset_bytes * 8 + member->offset_bits;
        if (member->bit_width) {
            merge(classes, start_bits / 8, INTEGER);
            merge(classes, (start_bits + member->bit_width - 1) / 8, INTEGER);
        } else {
            classify(member->type, start_bits / 8, classes);
        }
    }
}

/* The value lies within 16 bytes. */
static void classify(struct wc_type *type, uint64_t offset_bytes, enum class *classes)
{
    type = wc_resolve(type);
    if (!type->size_bytes)
        return;
    if (wc_is_record(type)) {
        classify_members(type, offset_bytes, classes);
    } else if (type->kind == WC_KIND_ARRAY || type->kind == WC_KIND_COMPLEX) {
        for (uint64_t i = 0; i < type->length; i++)
            classify(type->target, offset_bytes + i * type->target->size_bytes, classes);
    } else if (offset_bytes % type->align_bytes) {
        merge(classes, 0, MEMORY);
    } else {
        bool is_sse = type->kind == WC_KIND_FLOAT || type->kind == WC_KIND_OTHER_FLOAT ||
                      (type->kind == WC_KIND_VECTOR && type->size_bytes >= 8);
        enum class first = type->kind == WC_KIND_LONG_DOUBLE ? X87 : is_sse ? SSE : INTEGER;
        merge(classes, offset_bytes, first);
        if (type->size_bytes > 8)
            merge(classes, offset_bytes + 8, first == SSE ? SSE_UP : first);
    }
}

/* Takes registers for the whole value, or none and leaves it in memory. */
static void place(struct wc_type *type, bool is_result, struct registers *taken, uint8_t *places)
{
    type = wc_resolve(type);
    enum class classes[2] = {NO_CLASS, NO_CLASS};
    if (type->size_bytes <= 16)
        classify(type, 0, classes);
    else
        classes[0] = classes[1] =
            type->kind == WC_KIND_COMPLEX && wc_resolve(type->target)->kind == WC_KIND_LONG_DOUBLE
                ? X87
                : MEMORY;

    struct registers after = *taken;
    for (int i = 0; i < 2; i++) {
        if (classes[i] == INTEGER)
            places[i] = (uint8_t)after.integers++;
        else if (classes[i] == SSE_UP && i && classes[0] == SSE)
            places[i] = places[0] + 1;
        else if (classes[i] == SSE || classes[i] == SSE_UP)
            places[i] = (uint8_t)(WC_PLACE_VECTOR + 2 * after.vectors++);
        else
            places[i] = WC_PLACE_NOWHERE;
    }
    if (is_result && classes[0] == X87 && classes[1] == X87)
        places[0] = WC_PLACE_X87;
    else if (MAX(classes[0], classes[1]) >= X87 || after.integers > INTEGER_REGISTERS ||
             after.vectors > VECTOR_REGISTERS)
        places[0] = WC_PLACE_MEMORY;
    else
        *taken = after;
}

/* Such a value is in a register or on the stack as the caller was or was not built for AVX. */
static bool is_wide_vector(struct wc_type *type)
{
    type = wc_resolve(type);
    while (type->size_bytes > 16 && type->kind != WC_KIND_VECTOR) {
        if (wc_is_record(type) && type->members->len == 1)
            type = wc_resolve(((struct wc_member *)type->members->pdata[0])->type);
        else if (type->kind == WC_KIND_ARRAY && type->length == 1)
            type = wc_resolve(type->target);
        else
            return false;
    }
    return type->size_bytes > 16;
}

void wc_place_arguments(const struct wc_declared_function *function, struct wc_api_function *entry,
                        struct wc_api_field *fields)
{
    struct wc_type *result = function->result->type;
    uint8_t *result_places = fields[function->parameters->len].places;
    place(result, true, &(struct registers){0, 0}, result_places);
    entry->is_opaque = is_wide_vector(result) || wc_resolve(result)->size_bytes > MAX_BLOCK_BYTES ||
                       entry->block_bytes > MAX_BLOCK_BYTES;

    struct registers taken = {result_places[0] == WC_PLACE_MEMORY, 0};
    uint64_t stack_bytes = 0;
    WC_EACH_ITEM(struct wc_member, parameter, function->parameters) {
        const struct wc_type *type = wc_resolve(parameter->type);
        place(parameter->type, false, &taken, fields->places);
        if (fields->places[0] == WC_PLACE_MEMORY) {
            stack_bytes += -stack_bytes & (type->align_bytes - 1);
            fields->stack_offset_bytes = (uint32_t)stack_bytes;
            stack_bytes += (type->size_bytes + 7) & ~(uint64_t)7;
        }
        entry->is_opaque |= is_wide_vector(parameter->type);
        fields++;
    }
    entry->stack_bytes = (uint32_t)stack_bytes;
}
