#include "bindgen/hints/select.h"

#include <string.h>

static GPtrArray *compile(const char *pattern)
{
    g_auto(GStrv) texts = g_strsplit(pattern, "|", -1);
    GPtrArray *globs = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    for (char **text = texts; *text; text++)
        g_ptr_array_add(globs, g_pattern_spec_new(*text));
    return globs;
}

static bool matches(const GPtrArray *globs, const char *name)
{
    WC_EACH_ITEM(GPatternSpec, glob, globs)
        if (g_pattern_spec_match_string(glob, name))
            return true;
    return false;
}

GPtrArray *wc_select_functions(wc_model *model, const char *pattern)
{
    g_autoptr(GPtrArray) globs = compile(pattern);
    GPtrArray *found = wc_model_array(model);
    WC_EACH_ITEM(struct wc_declared_function, function, model->functions)
        if (matches(globs, function->name) ||
            (function->base != function->name && matches(globs, function->base)))
            g_ptr_array_add(found, function);
    return found;
}

GPtrArray *wc_select_types(wc_model *model, const char *pattern)
{
    g_autoptr(GPtrArray) globs = compile(pattern);
    GPtrArray *found = wc_model_array(model);
    WC_EACH_ITEM(struct wc_type, type, model->types)
        if (matches(globs, wc_bare_name(type)))
            g_ptr_array_add(found, type);
    return found;
}

static void add_constants(const GPtrArray *constants, const GPtrArray *globs, GPtrArray *found)
{
    WC_EACH_ITEM(struct wc_constant, constant, constants)
        if (constant->kind == WC_CONSTANT_INTEGER && matches(globs, constant->name))
            g_ptr_array_add(found, constant);
}

GPtrArray *wc_select_constants(wc_model *model, const char *pattern, const struct wc_type *type)
{
    g_autoptr(GPtrArray) globs = compile(pattern);
    GPtrArray *found = wc_model_array(model);
    WC_EACH_ITEM(struct wc_type, enumeration, model->enums)
        if (!type || type == enumeration)
            add_constants(enumeration->constants, globs, found);
    if (!type)
        add_constants(model->macros, globs, found);
    return found;
}

static void add_place(wc_model *model, struct wc_hint_place place, GPtrArray *found)
{
    struct wc_hint_place *copy = wc_model_alloc(model, sizeof *copy);
    *copy = place;
    g_ptr_array_add(found, copy);
}

/* The members of anonymous members count as their parent's. */
static void add_members(wc_model *model, const GPtrArray *members,
                        struct wc_declared_function *function, const GPtrArray *globs,
                        GPtrArray *found)
{
    WC_EACH_ITEM(struct wc_member, member, members) {
        const struct wc_type *type = wc_resolve(member->type);
        const char *keyword = type->kind == WC_KIND_UNION ? "union" : "struct";
        if (matches(globs, *member->name ? member->name : keyword))
            add_place(model, (struct wc_hint_place){member, members, function}, found);
        if (!*member->name)
            add_members(model, type->members, NULL, globs, found);
    }
}

static void add_record_members(wc_model *model, struct wc_type *type, const GPtrArray *globs,
                               GPtrArray *found)
{
    type = wc_resolve(type);
    if (wc_is_record(type))
        add_members(model, type->members, NULL, globs, found);
}

GPtrArray *wc_select_places(wc_model *model, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    GPtrArray *found = wc_model_array(model);
    if (!steps[0] || !steps[1])
        return found;
    g_autoptr(GPtrArray) globs = compile(steps[1]);
    const GPtrArray *functions = wc_select_functions(model, steps[0]);
    WC_EACH_ITEM(struct wc_declared_function, function, functions) {
        add_members(model, function->parameters, function, globs, found);
        if (g_str_equal(steps[1], "return"))
            add_place(model, (struct wc_hint_place){function->result, wc_model_array(model), NULL},
                      found);
    }
    const GPtrArray *types = wc_select_types(model, steps[0]);
    WC_EACH_ITEM(struct wc_type, type, types)
        add_record_members(model, type, globs, found);

    for (char **step = steps + 2; *step; step++) {
        g_autoptr(GPtrArray) inner_globs = compile(*step);
        const GPtrArray *outer = found;
        found = wc_model_array(model);
        WC_EACH_ITEM(struct wc_hint_place, place, outer)
            add_record_members(model, wc_innermost(place->member->type), inner_globs, found);
    }
    return found;
}
