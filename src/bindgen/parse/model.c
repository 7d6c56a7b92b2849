#include "bindgen/parse/model.h"

#include <string.h>

wc_model *wc_model_new(void)
{
    wc_model *model = g_new0(wc_model, 1);
    model->strings = g_string_chunk_new(1 << 16);
    model->blocks = g_ptr_array_new_with_free_func(g_free);
    model->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    model->identifiers = g_hash_table_new(g_str_hash, g_str_equal);
    model->library = "";
    GPtrArray **lists[] = {
        &model->functions,        &model->types,   &model->records, &model->enums, &model->macros,
        &model->inline_functions, &model->exports, &model->inputs,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = wc_model_array(model);
    return model;
}

void wc_model_free(wc_model *model)
{
    if (!model)
        return;
    g_hash_table_unref(model->identifiers);
    g_ptr_array_unref(model->arrays);
    g_ptr_array_unref(model->blocks);
    g_string_chunk_free(model->strings);
    g_free(model);
}

void *wc_model_alloc(wc_model *model, size_t size_bytes)
{
    void *block = g_malloc0(size_bytes);
    g_ptr_array_add(model->blocks, block);
    return block;
}

GPtrArray *wc_model_array(wc_model *model)
{
    GPtrArray *array = g_ptr_array_new();
    g_ptr_array_add(model->arrays, array);
    return array;
}

const char *wc_model_string(wc_model *model, const char *string)
{
    return g_string_chunk_insert_const(model->strings, string);
}

const char *wc_model_printf(wc_model *model, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *string = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return wc_model_string(model, string);
}

struct wc_type *wc_resolve(struct wc_type *type)
{
    while (type->kind == WC_KIND_TYPEDEF)
        type = type->target;
    return type;
}

bool wc_is_record(const struct wc_type *type)
{
    return type->kind == WC_KIND_STRUCT || type->kind == WC_KIND_UNION;
}

bool wc_is_integer(struct wc_type *type)
{
    type = wc_resolve(type);
    return type->is_complete && type->size_bytes <= 8 &&
           (type->kind == WC_KIND_INTEGER || type->kind == WC_KIND_ENUM ||
            type->kind == WC_KIND_BOOL);
}

const char *wc_bare_name(const struct wc_type *type)
{
    const char *space = type->name ? strrchr(type->name, ' ') : NULL;
    return space ? space + 1 : type->name ? type->name : "";
}

char *wc_type_identifier(const struct wc_type *type)
{
    return g_strdelimit(g_strdup(type->name), " ", '_');
}

struct wc_type *wc_definition(struct wc_type *type)
{
    bool names_it = type->kind == WC_KIND_TYPEDEF && !type->target->name &&
                    (type->target->members || type->target->constants);
    return names_it ? type->target : type;
}

struct wc_look wc_type_look(const struct wc_type *type)
{
    while (type->kind == WC_KIND_TYPEDEF && !type->look.style)
        type = type->target;
    return type->look;
}

struct wc_type *wc_innermost(struct wc_type *type)
{
    while (type->kind == WC_KIND_TYPEDEF || type->kind == WC_KIND_POINTER ||
           type->kind == WC_KIND_ARRAY)
        type = type->target;
    return type;
}

struct wc_member *wc_find_member(const GPtrArray *members, const char *name)
{
    WC_EACH_ITEM(struct wc_member, member, members)
        if (g_str_equal(member->name, name))
            return member;
    return NULL;
}

unsigned wc_direction(const struct wc_member *parameter)
{
    const struct wc_type *type = wc_resolve(parameter->type);
    if (parameter->direction)
        return parameter->direction;
    return type->kind == WC_KIND_POINTER && !type->has_const_target ? WC_OUT : WC_IN;
}
