#include "bindgen/write/tabulate.h"

#include "bindgen/write/calling.h"

#include <string.h>

struct builder {
    GArray *functions, *types, *fields, *constants, *entry_points;
    GString *strings;
    GHashTable *string_offsets;
    GHashTable *known;   /* indices of types and of runs of constants, by a description */
    GPtrArray *unfilled; /* pairs of a record and its index, whose fields are yet to be added */
    GPtrArray *customs;
};

/* What the place of a value adds to its type. */
struct use {
    struct wc_look look;
    enum { FOLLOW_STRINGS, FOLLOW_CONST_RECORDS, FOLLOW_MOST, FOLLOW_ALL } follows;
    bool is_counted;
};

static uint32_t add_type(struct builder *b, struct wc_type *type, struct use use);

static uint32_t add_string(struct builder *b, const char *string)
{
    void *offset;
    if (!g_hash_table_lookup_extended(b->string_offsets, string, NULL, &offset)) {
        offset = GUINT_TO_POINTER(b->strings->len);
        g_string_append_len(b->strings, string, (gssize)strlen(string) + 1);
        g_hash_table_insert(b->string_offsets, (char *)string, offset);
    }
    return GPOINTER_TO_UINT(offset);
}

/* Takes `description`. Returns false if it is new, and then gives it the index `*index`. */
static bool recall(struct builder *b, char *description, uint32_t *index)
{
    void *found;
    if (!g_hash_table_lookup_extended(b->known, description, NULL, &found)) {
        g_hash_table_insert(b->known, description, GUINT_TO_POINTER(*index));
        return false;
    }
    g_free(description);
    *index = GPOINTER_TO_UINT(found);
    return true;
}

static void add_constant(struct builder *b, uint64_t value, uint32_t name)
{
    g_array_set_size(b->constants, b->constants->len + 1); /* which zeroes its padding */
    struct wc_api_constant *added =
        &g_array_index(b->constants, struct wc_api_constant, b->constants->len - 1);
    added->value = value;
    added->name = name;
}

static uint64_t as_value_of(const struct wc_type *type, uint64_t value)
{
    return wc_extend(value, (unsigned)type->size_bytes * 8, type->is_signed);
}

static void describe_integer(struct builder *b, const struct wc_type *type, struct wc_look look,
                             struct wc_api_type *entry)
{
    const GPtrArray *names = look.names ? look.names : type->constants;
    if (look.style == WC_STYLE_HEX || look.style == WC_STYLE_HANDLE || type->size_bytes > 8) {
        entry->shape = WC_SHAPE_HEX;
        return;
    }
    entry->is_signed = type->is_signed;
    entry->shape = type->kind == WC_KIND_BOOL ? WC_SHAPE_BOOL : WC_SHAPE_INTEGER;
    if (!names)
        return;
    entry->shape = look.style == WC_STYLE_FLAGS ? WC_SHAPE_FLAGS : WC_SHAPE_ENUM;
    entry->count = names->len;
    entry->first = b->constants->len;
    if (!recall(b, g_strdup_printf("%p %u %d", (void *)names, entry->size_bytes, type->is_signed),
                &entry->first))
        WC_EACH_ITEM(struct wc_constant, constant, names)
            add_constant(b, as_value_of(type, constant->integer), add_string(b, constant->name));
}

static enum wc_value_shape pointer_shape(const struct wc_type *pointer, struct use use)
{
    const struct wc_type *target = wc_resolve(pointer->target);
    bool is_bytes = target->kind == WC_KIND_VOID ||
                    (target->kind == WC_KIND_INTEGER && target->size_bytes == 1);
    bool is_handle = wc_is_record(target) && wc_type_look(pointer->target).style == WC_STYLE_HANDLE;
    if (use.look.style == WC_STYLE_HANDLE || is_handle)
        return WC_SHAPE_ADDRESS;
    if (is_bytes && (use.look.style == WC_STYLE_STRING || (target->is_char && !use.look.style)))
        return WC_SHAPE_STRING;
    if (is_bytes && use.is_counted && !use.look.style)
        return WC_SHAPE_BUFFER;
    bool follows =
        use.follows == FOLLOW_ALL || (use.follows == FOLLOW_MOST && !is_bytes) ||
        (use.follows == FOLLOW_CONST_RECORDS && pointer->has_const_target && wc_is_record(target));
    return follows && target->size_bytes ? WC_SHAPE_POINTER : WC_SHAPE_ADDRESS;
}

static void describe(struct builder *b, const struct wc_type *type, struct use use,
                     struct wc_api_type *entry)
{
    struct use inner = {.look = use.look};
    if (type->kind == WC_KIND_VOID) {
        entry->shape = WC_SHAPE_VOID;
    } else if (use.look.style == WC_STYLE_HIDDEN || !type->is_complete) {
        entry->shape = WC_SHAPE_HIDDEN;
    } else if (use.look.style == WC_STYLE_UUID && type->size_bytes == 16) {
        entry->shape = WC_SHAPE_UUID;
    } else if (type->kind == WC_KIND_POINTER) {
        entry->shape = pointer_shape(type, use);
        if (entry->shape == WC_SHAPE_POINTER)
            entry->target = add_type(b, type->target, inner);
    } else if (type->target) {
        const struct wc_type *element = wc_resolve(type->target);
        bool is_text = use.look.style == WC_STYLE_STRING || (element->is_char && !use.look.style);
        entry->shape = is_text && element->size_bytes == 1 && type->kind == WC_KIND_ARRAY
                           ? WC_SHAPE_CHARS
                           : WC_SHAPE_ARRAY;
        entry->count = (uint32_t)MIN(type->length, UINT32_MAX);
        entry->target = add_type(b, type->target, inner);
    } else if (wc_is_record(type)) {
        entry->shape = type->kind == WC_KIND_UNION ? WC_SHAPE_UNION : WC_SHAPE_STRUCT;
        entry->count = type->members->len;
    } else if (type->kind == WC_KIND_FLOAT || type->kind == WC_KIND_LONG_DOUBLE) {
        entry->shape = type->kind == WC_KIND_FLOAT ? WC_SHAPE_FLOAT : WC_SHAPE_LONG_DOUBLE;
    } else if (type->kind == WC_KIND_OTHER_FLOAT || type->kind == WC_KIND_OPAQUE) {
        entry->shape = WC_SHAPE_HEX;
    } else {
        describe_integer(b, type, use.look, entry);
    }
}

static uint32_t custom_number(struct builder *b, const struct wc_type *type)
{
    while (type->kind == WC_KIND_TYPEDEF && !type->custom)
        type = type->target;
    unsigned index = b->customs->len;
    if (type->custom && !g_ptr_array_find(b->customs, type->custom, &index))
        g_ptr_array_add(b->customs, (void *)type->custom);
    return type->custom ? index + 1 : 0;
}

static uint32_t add_type(struct builder *b, struct wc_type *type, struct use use)
{
    if (!use.look.style)
        use.look = wc_type_look(type);
    struct wc_api_type entry;
    memset(&entry, 0, sizeof entry);
    entry.custom = custom_number(b, type);
    type = wc_resolve(type);
    if (type->size_bytes > G_MAXINT32)
        use.look.style = WC_STYLE_HIDDEN;
    entry.size_bytes = (uint32_t)MIN(type->size_bytes, G_MAXINT32);
    describe(b, type, use, &entry);

    bool has_fields = entry.shape == WC_SHAPE_STRUCT || entry.shape == WC_SHAPE_UNION;
    uint32_t index = b->types->len;
    if (recall(b,
               g_strdup_printf("%p %d %d %u %u %u %u %u", has_fields ? (void *)type : NULL,
                               entry.shape, entry.is_signed, entry.size_bytes, entry.target,
                               entry.first, entry.count, entry.custom),
               &index))
        return index;
    g_array_append_val(b->types, entry);
    if (has_fields) {
        g_ptr_array_add(b->unfilled, type);
        g_ptr_array_add(b->unfilled, GUINT_TO_POINTER(index));
    }
    return index;
}

static uint32_t number_among(const GPtrArray *members, const struct wc_member *member)
{
    unsigned index;
    return member && g_ptr_array_find((GPtrArray *)members, member, &index) ? index + 1 : 0;
}

static void add_cases(struct builder *b, const struct wc_member *member, struct wc_api_field *field)
{
    const GPtrArray *members = wc_innermost(member->type)->members;
    field->first_case = b->constants->len;
    field->case_count = member->cases->len;
    WC_EACH_ITEM(struct wc_case, choice, member->cases)
        add_constant(b, as_value_of(wc_innermost(member->tag->type), choice->value->integer),
                     number_among(members, choice->member) - 1);
}

static struct wc_api_field *add_field(struct builder *b, const struct wc_member *member,
                                      const GPtrArray *siblings, struct use use)
{
    use.look = member->look;
    if (member->role == WC_ROLE_KERNEL_ARGUMENTS || member->role == WC_ROLE_KERNEL_EXTRA)
        use.look.style = WC_STYLE_HANDLE; /* the tracer reads these in its own way */
    use.is_counted = member->count || member->fixed_count;
    if (use.is_counted || member->direction || member->tag || member->look.style)
        use.follows = FOLLOW_ALL;
    g_array_set_size(b->fields, b->fields->len + 1);
    struct wc_api_field *field = &g_array_index(b->fields, struct wc_api_field, b->fields->len - 1);
    field->name = add_string(b, member->name);
    field->type = add_type(b, member->type, use);
    field->offset_bytes = (uint32_t)(member->offset_bits / 8);
    field->bit_offset = member->offset_bits % 8;
    field->bit_width = (uint8_t)MIN(member->bit_width, 64);
    field->fixed_count = member->fixed_count;
    field->count_field = number_among(siblings, member->count);
    field->tag_field = number_among(siblings, member->tag);
    field->role = member->role;
    field->direction = (uint8_t)wc_direction(member);
    uint8_t shape = g_array_index(b->types, struct wc_api_type, field->type).shape;
    field->is_skipped = member->is_skipped ||
                        (!*member->name && shape != WC_SHAPE_STRUCT && shape != WC_SHAPE_UNION);
    if (member->tag)
        add_cases(b, member, field);
    return field;
}

static void add_function(struct builder *b, const struct wc_declared_function *function,
                         struct wc_api_function *entry)
{
    entry->symbol = add_string(b, function->symbol);
    entry->name = add_string(b, function->name);
    entry->base = add_string(b, function->base);
    entry->first = b->fields->len;
    entry->count = function->parameters->len;
    entry->is_variadic = function->is_variadic;
    entry->failure = function->failure;
    if (function->success)
        entry->success =
            as_value_of(wc_resolve(function->result->type), function->success->integer);
    WC_EACH_ITEM(struct wc_member, parameter, function->parameters) {
        struct use use = {.follows = FOLLOW_MOST};
        add_field(b, parameter, function->parameters, use)->offset_bytes = entry->block_bytes;
        /* Whole registers are copied in. */
        entry->block_bytes += (uint32_t)(wc_resolve(parameter->type)->size_bytes + 7) & ~7U;
        entry->roles |= parameter->role ? 1U << parameter->role : 0;
    }
    add_field(b, function->result, NULL, (struct use){.follows = FOLLOW_STRINGS});
    wc_place_arguments(function, entry,
                       &g_array_index(b->fields, struct wc_api_field, entry->first));
}

static int by_symbol(const void *a, const void *b)
{
    return strcmp((*(struct wc_declared_function *const *)a)->symbol,
                  (*(struct wc_declared_function *const *)b)->symbol);
}

static void add_functions(struct builder *b, const wc_model *model, GHashTable *indices)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, model->functions, NULL, NULL);
    g_ptr_array_sort(sorted, by_symbol);
    g_array_set_size(b->functions, sorted->len);
    for (uint32_t i = 0; i < sorted->len; i++) {
        struct wc_declared_function *function = sorted->pdata[i];
        g_hash_table_insert(indices, function, GUINT_TO_POINTER(i));
        add_function(b, function, &g_array_index(b->functions, struct wc_api_function, i));
        WC_EACH_ITEM(void, version, function->entry_versions) {
            struct wc_api_entry_point entry = {add_string(b, function->base),
                                               GPOINTER_TO_UINT(version), i,
                                               *function->variant != 0};
            g_array_append_val(b->entry_points, entry);
        }
    }
}

static void fill_records(struct builder *b)
{
    for (unsigned i = 0; i < b->unfilled->len; i += 2) {
        const struct wc_type *record = b->unfilled->pdata[i];
        unsigned index = GPOINTER_TO_UINT(b->unfilled->pdata[i + 1]);
        g_array_index(b->types, struct wc_api_type, index).first = b->fields->len;
        WC_EACH_ITEM(struct wc_member, member, record->members)
            add_field(b, member, record->members, (struct use){.follows = FOLLOW_CONST_RECORDS});
    }
}

static bool has_pointers(struct builder *b, uint32_t index, bool *is_known)
{
    struct wc_api_type *type = &g_array_index(b->types, struct wc_api_type, index);
    if (is_known[index])
        return type->has_pointers;
    is_known[index] = true;
    if (type->shape == WC_SHAPE_ARRAY) {
        type->has_pointers = has_pointers(b, type->target, is_known);
    } else if (type->shape == WC_SHAPE_STRUCT || type->shape == WC_SHAPE_UNION) {
        for (uint32_t i = type->first; i < type->first + type->count; i++) {
            const struct wc_api_field *field = &g_array_index(b->fields, struct wc_api_field, i);
            type->has_pointers |= !field->is_skipped && has_pointers(b, field->type, is_known);
        }
    } else {
        type->has_pointers = type->shape >= WC_SHAPE_STRING;
    }
    return type->has_pointers;
}

static void mark_pointers(struct builder *b)
{
    g_autofree bool *is_known = g_new0(bool, b->types->len);
    for (uint32_t i = 0; i < b->types->len; i++)
        has_pointers(b, i, is_known);
    for (uint32_t i = 0; i < b->functions->len; i++) {
        struct wc_api_function *function = &g_array_index(b->functions, struct wc_api_function, i);
        for (uint32_t j = function->first; j < function->first + function->count; j++) {
            const struct wc_api_field *field = &g_array_index(b->fields, struct wc_api_field, j);
            if (has_pointers(b, field->type, is_known))
                function->directions |= field->direction;
        }
    }
}

static struct wc_api_section append(GByteArray *bytes, const void *data, size_t count,
                                    size_t size_bytes)
{
    struct wc_api_section section = {bytes->len, (uint32_t)count};
    g_byte_array_append(bytes, data, (unsigned)(count * size_bytes));
    g_byte_array_append(bytes, (const guint8[8]){0}, -bytes->len % 8);
    return section;
}

/* Frees the array. */
static struct wc_api_section append_array(GByteArray *bytes, GArray *array)
{
    struct wc_api_section section =
        append(bytes, array->data, array->len, g_array_get_element_size(array));
    g_array_unref(array);
    return section;
}

wc_tables *wc_tabulate(const wc_model *model)
{
    wc_tables *tables = g_new(wc_tables, 1);
    *tables = (wc_tables){g_byte_array_new(), g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    g_autoptr(GString) strings = g_string_new(NULL);
    g_autoptr(GHashTable) string_offsets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) unfilled = g_ptr_array_new();
    struct builder b = {
        .functions = g_array_new(false, true, sizeof(struct wc_api_function)),
        .types = g_array_new(false, true, sizeof(struct wc_api_type)),
        .fields = g_array_new(false, true, sizeof(struct wc_api_field)),
        .constants = g_array_new(false, true, sizeof(struct wc_api_constant)),
        .entry_points = g_array_new(false, true, sizeof(struct wc_api_entry_point)),
        .strings = strings,
        .string_offsets = string_offsets,
        .known = known,
        .unfilled = unfilled,
        .customs = tables->customs,
    };
    add_functions(&b, model, tables->indices);
    WC_EACH_ITEM(struct wc_type, type, model->types) {
        uint32_t index = add_type(&b, type, (struct use){.follows = FOLLOW_STRINGS});
        g_hash_table_insert(tables->indices, type, GUINT_TO_POINTER(index));
    }
    fill_records(&b);
    mark_pointers(&b);

    struct wc_api api = {.version = WC_API_VERSION, .first_macro = b.constants->len};
    memcpy(api.magic, WC_API_MAGIC, sizeof api.magic);
    api.library = add_string(&b, model->library);
    WC_EACH_ITEM(struct wc_constant, macro, model->macros)
        if (macro->kind == WC_CONSTANT_INTEGER)
            add_constant(&b, macro->integer, add_string(&b, macro->name));
    append(tables->bytes, &api, 1, sizeof api);
    api.functions = append_array(tables->bytes, b.functions);
    api.types = append_array(tables->bytes, b.types);
    api.fields = append_array(tables->bytes, b.fields);
    api.constants = append_array(tables->bytes, b.constants);
    api.entry_points = append_array(tables->bytes, b.entry_points);
    api.strings = append(tables->bytes, strings->str, strings->len, 1);
    api.size_bytes = tables->bytes->len;
    memcpy(tables->bytes->data, &api, sizeof api);
    return tables;
}

void wc_tables_free(wc_tables *tables)
{
    if (!tables)
        return;
    g_byte_array_unref(tables->bytes);
    g_hash_table_unref(tables->indices);
    g_ptr_array_unref(tables->customs);
    g_free(tables);
}
