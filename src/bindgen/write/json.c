/* Writes NAME.json, the model itself. Keys may be added within a version, but none changes. */
#include "bindgen/write/write.h"

#include <jansson.h>
#include <string.h>

enum { JSON_FORMAT_VERSION = 1 };

static json_t *describe_type(struct wc_type *type);

static json_t *text(const char *string)
{
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    return json_string_nocheck(valid);
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static json_t *strings(const GPtrArray *list)
{
    json_t *array = json_array();
    WC_EACH_ITEM(char, string, list)
        json_array_append_new(array, text(string));
    return array;
}

static json_t *value_of(const struct wc_constant *constant)
{
    if (constant->kind == WC_CONSTANT_STRING) {
        g_autoptr(GString) valid = g_string_new(NULL);
        for (size_t at = 0; at <= constant->string_bytes; at += strlen(constant->string + at) + 1) {
            g_autofree char *piece = g_utf8_make_valid(constant->string + at, -1);
            g_string_append_len(valid, piece, (gssize)strlen(piece) + 1);
        }
        return json_stringn_nocheck(valid->str, valid->len - 1);
    }
    if (constant->kind == WC_CONSTANT_FLOAT)
        return json_real(constant->real);
    if (!constant->is_signed && constant->integer > INT64_MAX) /* past many readers' integers */
        return json_sprintf("0x%" G_GINT64_MODIFIER "x", constant->integer);
    return json_integer((json_int_t)constant->integer);
}

static json_t *describe_constant(const struct wc_constant *constant)
{
    json_t *object = json_pack("{sososs*}", "name", text(constant->name), "value",
                               value_of(constant), "type", constant->type);
    /* JSON's strings cannot hold bytes that are not UTF-8. */
    if (constant->string && !g_utf8_validate_len(constant->string, constant->string_bytes, NULL)) {
        json_t *bytes = json_array();
        for (size_t i = 0; i < constant->string_bytes; i++)
            json_array_append_new(bytes, json_integer((unsigned char)constant->string[i]));
        set(object, "bytes", bytes);
    }
    return object;
}

static json_t *constants(const GPtrArray *list)
{
    json_t *array = json_array();
    WC_EACH_ITEM(struct wc_constant, constant, list)
        json_array_append_new(array, describe_constant(constant));
    return array;
}

static void add_look(json_t *object, struct wc_look look)
{
#define X(id, name) name,
    static const char *const styles[] = {WC_STYLES(X)};
#undef X
    if (look.style)
        set(object, "style", text(styles[look.style]));
}

static json_t *describe_member(const struct wc_member *member)
{
    json_t *object =
        json_pack("{soso}", "name", text(member->name), "type", text(member->spelling));
    add_look(object, member->look);
    if (member->count)
        set(object, "count", text(member->count->name));
    else if (member->fixed_count)
        set(object, "count", json_integer(member->fixed_count));
    if (member->is_skipped)
        set(object, "skipped", json_true());
    if (member->tag) {
        json_t *cases = json_object();
        for (unsigned i = member->cases->len; i--;) { /* the first for a value holds */
            const struct wc_case *choice = member->cases->pdata[i];
            set(cases, choice->value->name, text(choice->member->name));
        }
        set(object, "tag", text(member->tag->name));
        set(object, "cases", cases);
    }
    return object;
}

static json_t *fields(const struct wc_type *record)
{
    json_t *array = json_array();
    WC_EACH_ITEM(struct wc_member, member, record->members) {
        json_t *object = describe_member(member);
        set(object, "offset", json_integer((json_int_t)(member->offset_bits / 8)));
        if (member->bit_width) {
            set(object, "bit_offset", json_integer((json_int_t)member->offset_bits));
            set(object, "bit_width", json_integer(member->bit_width));
        }
        struct wc_type *inner = member->type;
        while (inner->kind == WC_KIND_ARRAY)
            inner = inner->target;
        if (!inner->name && (inner->members || inner->constants))
            set(object, "definition", describe_type(inner));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *describe_type(struct wc_type *type)
{
#define X(id, name) name,
    static const char *const kinds[] = {WC_KINDS(X)};
#undef X
    const struct wc_type *definition = wc_definition(type);
    json_t *object = json_object();
    if (type->name)
        set(object, "name", text(type->name));
    set(object, "kind", text(kinds[definition->kind]));
    if (definition->kind == WC_KIND_TYPEDEF)
        set(object, "type", text(type->spelling));
    if (type->is_complete) {
        set(object, "size", json_integer((json_int_t)type->size_bytes));
        set(object, "align", json_integer((json_int_t)type->align_bytes));
    }
    add_look(object, wc_type_look(type));
    if (definition->members && type->is_complete)
        set(object, "fields", fields(definition));
    if (definition->constants)
        set(object, "values", constants(definition->constants));
    return object;
}

static json_t *describe_function(const struct wc_declared_function *function)
{
    static const char *const directions[] = {NULL, "in", "out", "inout"};
    json_t *parameters = json_array(), *versions = json_array();
    WC_EACH_ITEM(struct wc_member, parameter, function->parameters) {
        json_t *object = describe_member(parameter);
        if (parameter->direction)
            set(object, "direction", text(directions[parameter->direction]));
        json_array_append_new(parameters, object);
    }
    WC_EACH_ITEM(void, version, function->entry_versions)
        json_array_append_new(versions, json_integer(GPOINTER_TO_UINT(version)));
    const struct wc_declared_function *f = function;
    return json_pack(
        "{so sb so so so sb sb ss* so so so si so so so}", "name", text(f->name), "declared", true,
        "symbol", text(f->symbol), "result", text(f->result->spelling), "parameters", parameters,
        "variadic", f->is_variadic, "deprecated", f->is_deprecated, "success",
        f->failure == WC_FAILS_UNLESS_SUCCESS ? f->success->name : NULL, "module", text(f->module),
        "short_name", text(f->short_name), "base", text(f->base), "version", (int)f->version,
        "variant", text(f->variant), "aliases", strings(f->aliases), "entry_versions", versions);
}

static int append(const char *bytes, size_t size_bytes, void *out)
{
    g_string_append_len(out, bytes, (gssize)size_bytes);
    return 0;
}

void wc_write_json(const struct wc_output *output)
{
    const wc_model *model = output->model;
    json_t *functions = json_array(), *types = json_array(), *loose = constants(model->macros);
    WC_EACH_ITEM(struct wc_declared_function, function, model->functions)
        json_array_append_new(functions, describe_function(function));
    WC_EACH_ITEM(char, name, model->exports)
        json_array_append_new(functions, json_pack("{sssb}", "name", name, "declared", false));
    g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);
    WC_EACH_ITEM(struct wc_type, type, model->types) {
        json_array_append_new(types, describe_type(type));
        g_hash_table_add(described, wc_definition(type));
    }
    WC_EACH_ITEM(struct wc_type, type, model->enums)
        if (!g_hash_table_contains(described, type)) {
            json_t *values = constants(type->constants);
            json_array_extend(loose, values);
            json_decref(values);
        }
    json_t *root = json_pack("{si ss so so so so}", "format_version", JSON_FORMAT_VERSION, "name",
                             model->name, "functions", functions, "inline_functions",
                             strings(model->inline_functions), "types", types, "constants", loose);
    json_dump_callback(root, append, output->out, JSON_INDENT(1));
    g_string_append_c(output->out, '\n');
    json_decref(root);
}
