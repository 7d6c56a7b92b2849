/* Carries out the hints on values and functions. A pattern applies to whichever of its matches the
 * hint suits, as `count` suits pointers and arrays; if it suits none, it has matched nothing. */
#include "bindgen/hints/hints.h"
#include "bindgen/hints/select.h"

#include <string.h>

/* Returns whether the hint suits the place. */
typedef bool place_action(const struct wc_hint_place *place, const void *data);

static wc_status for_places(wc_model *model, const struct wc_hint *hint, const char *const *paths,
                            place_action *action, const void *data)
{
    for (; *paths; paths++) {
        bool is_matched = false;
        const GPtrArray *places = wc_select_places(model, *paths);
        WC_EACH_ITEM(struct wc_hint_place, place, places)
            is_matched |= action(place, data);
        if (!is_matched)
            WC_TRY(wc_unmatched_hint(hint, *paths));
    }
    return WC_OK;
}

static bool is_pointer(struct wc_type *type)
{
    return wc_resolve(type)->kind == WC_KIND_POINTER;
}

static bool set_direction(const struct wc_hint_place *place, const void *direction)
{
    if (!is_pointer(place->member->type))
        return false;
    place->member->direction = (unsigned)*(const int *)direction;
    return true;
}

wc_status wc_hint_direction(wc_model *model, const struct wc_hint *hint, int direction)
{
    return for_places(model, hint, hint->words, set_direction, &direction);
}

static bool set_skipped(const struct wc_hint_place *place, const void *data)
{
    (void)data;
    place->member->is_skipped = true;
    return true;
}

wc_status wc_hint_skip(wc_model *model, const struct wc_hint *hint, int unused)
{
    return for_places(model, hint, hint->words, set_skipped, &unused);
}

/* The integer that a sibling is or points at, or NULL. */
static struct wc_type *sibling_integer(const struct wc_member *sibling)
{
    if (!sibling)
        return NULL;
    struct wc_type *type = wc_resolve(sibling->type);
    type = type->kind == WC_KIND_POINTER ? wc_resolve(type->target) : type;
    return wc_is_integer(type) ? type : NULL;
}

static bool set_count(const struct wc_hint_place *place, const void *word)
{
    struct wc_member *member = place->member;
    bool is_array = wc_resolve(member->type)->kind == WC_KIND_ARRAY;
    guint64 number;
    if (!is_pointer(member->type) && !is_array)
        return false;
    if (g_ascii_string_to_unsigned(word, 10, 1, UINT32_MAX, &number, NULL)) {
        member->fixed_count = (uint32_t)number;
        return true;
    }
    struct wc_member *sibling = wc_find_member(place->siblings, word);
    if (sibling == member || !sibling_integer(sibling))
        return false;
    member->count = sibling;
    return true;
}

wc_status wc_hint_count(wc_model *model, const struct wc_hint *hint, int unused)
{
    (void)unused;
    return for_places(model, hint, hint->words + 1, set_count, hint->words[0]);
}

static bool set_role(const struct wc_hint_place *place, const void *role)
{
    if (!place->function)
        return false;
    enum wc_role id = *(const enum wc_role *)role;
    bool is_number = id == WC_ROLE_SYMBOL_VERSION || id == WC_ROLE_SYMBOL_FLAGS;
    if (!is_pointer(place->member->type) &&
        !((is_number || id == WC_ROLE_UNLOADED) && wc_is_integer(place->member->type)))
        return false;
    place->member->role = id;
    return true;
}

wc_status wc_hint_role(wc_model *model, const struct wc_hint *hint, int unused)
{
    (void)unused;
#define X(id, name) [WC_ROLE_##id] = (name),
    static const char *const names[] = {WC_ROLES(X)};
#undef X
    for (enum wc_role role = WC_ROLE_NONE + 1; role < WC_ROLE_COUNT; role++)
        if (g_str_equal(hint->words[0], names[role]))
            return for_places(model, hint, hint->words + 1, set_role, &role);
    return wc_fail_hint(hint, "'%s' is not a role", hint->words[0]);
}

static bool look_suits(const struct wc_look *look, struct wc_type *type)
{
    switch (look->style) {
    case WC_STYLE_HANDLE:
        return is_pointer(type) || wc_is_integer(type) || wc_is_record(wc_resolve(type));
    case WC_STYLE_STRING:
        return wc_innermost(type) != wc_resolve(type) && wc_innermost(type)->size_bytes <= 1;
    case WC_STYLE_UUID:
        type = is_pointer(type) ? wc_resolve(type)->target : type;
        return wc_resolve(type)->size_bytes == 16;
    default:
        return wc_is_integer(wc_innermost(type));
    }
}

static bool set_look(const struct wc_hint_place *place, const void *look)
{
    if (!look_suits(look, place->member->type))
        return false;
    place->member->look = *(const struct wc_look *)look;
    return true;
}

/* A look on one name of an enum or record belongs to all its names. */
static struct wc_type *owner_of_look(struct wc_type *type)
{
    struct wc_type *resolved = wc_resolve(type);
    return resolved->kind == WC_KIND_ENUM || wc_is_record(resolved) ? resolved : type;
}

static wc_status apply_look(wc_model *model, const struct wc_hint *hint, const char *const *words,
                            struct wc_look look)
{
    for (; *words; words++) {
        if (strchr(*words, '.')) {
            WC_TRY(for_places(model, hint, (const char *[]){*words, NULL}, set_look, &look));
            continue;
        }
        bool is_matched = false;
        const GPtrArray *types = wc_select_types(model, *words);
        WC_EACH_ITEM(struct wc_type, type, types) {
            if (look_suits(&look, type)) {
                owner_of_look(type)->look = look;
                is_matched = true;
            }
        }
        if (!is_matched)
            WC_TRY(wc_unmatched_hint(hint, *words));
    }
    return WC_OK;
}

wc_status wc_hint_style(wc_model *model, const struct wc_hint *hint, int style)
{
    return apply_look(model, hint, hint->words, (struct wc_look){(enum wc_style)style, NULL});
}

wc_status wc_hint_names(wc_model *model, const struct wc_hint *hint, int style)
{
    struct wc_look look = {(enum wc_style)style, NULL};
    const GPtrArray *types = wc_select_types(model, hint->words[0]);
    WC_EACH_ITEM(struct wc_type, type, types) {
        struct wc_type *resolved = wc_resolve(type);
        if (resolved->kind != WC_KIND_ENUM)
            continue;
        look.names = resolved->constants;
        if (!hint->words[1])
            resolved->look = look;
    }
    if (!look.names && hint->words[1])
        look.names = wc_select_constants(model, hint->words[0], NULL);
    if (!look.names || !look.names->len)
        return wc_unmatched_hint(hint, hint->words[0]);
    return apply_look(model, hint, hint->words + 1, look);
}

static void add_case(wc_model *model, GPtrArray *cases, const struct wc_constant *value,
                     struct wc_member *member)
{
    struct wc_case *added = wc_model_alloc(model, sizeof *added);
    *added = (struct wc_case){value, member};
    g_ptr_array_add(cases, added);
}

static char *letters_of(const char *name)
{
    GString *letters = g_string_ascii_down(g_string_new(name));
    g_string_replace(letters, "_", "", 0);
    return g_string_free(letters, false);
}

/* The member with the longest name that ends the constant's, as `radius` ends SHAPE_RADIUS. */
static struct wc_member *member_named_by(const struct wc_constant *constant,
                                         const GPtrArray *members)
{
    g_autofree char *whole = letters_of(constant->name);
    struct wc_member *best = NULL;
    WC_EACH_ITEM(struct wc_member, member, members) {
        g_autofree char *end = letters_of(member->name);
        if (strlen(end) > 1 && g_str_has_suffix(whole, end) &&
            (!best || strlen(member->name) > strlen(best->name)))
            best = member;
    }
    return best;
}

static wc_status tag_union(wc_model *model, const struct wc_hint *hint, struct wc_member *tagged,
                           const struct wc_type *tag)
{
    const GPtrArray *members = wc_innermost(tagged->type)->members;
    const struct wc_type *enumeration = tag->kind == WC_KIND_ENUM ? tag : NULL;
    tagged->cases = wc_model_array(model);
    for (const char *const *word = hint->words + 2; *word; word++) {
        g_auto(GStrv) sides = g_strsplit(*word, "=", 2);
        if (!sides[1])
            return wc_fail_hint(hint, "expected CONSTANT=MEMBER, not '%s'", *word);
        const GPtrArray *values = wc_select_constants(model, sides[0], enumeration);
        struct wc_member *member = wc_find_member(members, sides[1]);
        if (!member || !values->len) {
            WC_TRY(wc_unmatched_hint(hint, *word));
            continue;
        }
        WC_EACH_ITEM(struct wc_constant, value, values)
            add_case(model, tagged->cases, value, member);
    }
    for (unsigned i = 0; enumeration && i < enumeration->constants->len; i++) {
        struct wc_member *member = member_named_by(enumeration->constants->pdata[i], members);
        if (member)
            add_case(model, tagged->cases, enumeration->constants->pdata[i], member);
    }
    return WC_OK;
}

wc_status wc_hint_tag(wc_model *model, const struct wc_hint *hint, int unused)
{
    (void)unused;
    bool is_matched = false;
    const GPtrArray *places = wc_select_places(model, hint->words[1]);
    WC_EACH_ITEM(struct wc_hint_place, place, places) {
        struct wc_member *sibling = wc_find_member(place->siblings, hint->words[0]);
        const struct wc_type *tag = sibling_integer(sibling);
        if (!tag || wc_innermost(place->member->type)->kind != WC_KIND_UNION)
            continue;
        place->member->tag = sibling;
        WC_TRY(tag_union(model, hint, place->member, tag));
        is_matched |= place->member->cases->len > 0;
    }
    return is_matched ? WC_OK : wc_unmatched_hint(hint, hint->words[1]);
}

wc_status wc_hint_status(wc_model *model, const struct wc_hint *hint, int unused)
{
    (void)unused;
    const struct wc_constant *values[2] = {NULL, NULL};
    for (int i = 0; i < 2 && hint->words[1 + i]; i++) {
        const GPtrArray *found = wc_select_constants(model, hint->words[1 + i], NULL);
        if (!found->len)
            return wc_unmatched_hint(hint, hint->words[1 + i]);
        values[i] = found->pdata[0];
    }
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL);
    const GPtrArray *named_types = wc_select_types(model, hint->words[0]);
    WC_EACH_ITEM(struct wc_type, type, named_types)
        g_hash_table_add(types, owner_of_look(type));
    GPtrArray *functions = wc_select_functions(model, hint->words[0]);
    WC_EACH_ITEM(struct wc_declared_function, function, model->functions)
        for (const struct wc_type *type = function->result->type; type;
             type = type->kind == WC_KIND_TYPEDEF ? type->target : NULL)
            if (g_hash_table_contains(types, type))
                g_ptr_array_add(functions, function);

    bool is_matched = false;
    WC_EACH_ITEM(struct wc_declared_function, function, functions) {
        if (wc_is_integer(function->result->type)) {
            function->failure = WC_FAILS_UNLESS_SUCCESS;
            function->success = values[0];
            function->missing = values[1];
            is_matched = true;
        }
    }
    return is_matched ? WC_OK : wc_unmatched_hint(hint, hint->words[0]);
}

wc_status wc_hint_failure(wc_model *model, const struct wc_hint *hint, int failure)
{
    for (const char *const *word = hint->words; *word; word++) {
        const GPtrArray *functions = wc_select_functions(model, *word);
        WC_EACH_ITEM(struct wc_declared_function, function, functions)
            function->failure = (enum wc_failure)failure;
        if (!functions->len)
            WC_TRY(wc_unmatched_hint(hint, *word));
    }
    return WC_OK;
}

wc_status wc_hint_ignore(wc_model *model, const struct wc_hint *hint, int unused)
{
    (void)unused;
    for (const char *const *word = hint->words; *word; word++) {
        const GPtrArray *functions = wc_select_functions(model, *word);
        WC_EACH_ITEM(struct wc_declared_function, function, functions)
            g_ptr_array_remove(model->functions, function);
        const GPtrArray *types = wc_select_types(model, *word);
        WC_EACH_ITEM(struct wc_type, type, types) {
            owner_of_look(type)->look.style = WC_STYLE_HIDDEN;
            g_ptr_array_remove(model->types, type);
        }
        if (!functions->len && !types->len)
            WC_TRY(wc_unmatched_hint(hint, *word));
    }
    return WC_OK;
}

wc_status wc_hint_custom(wc_model *model, const struct wc_hint *hint, int unused)
{
    (void)unused;
    for (const char *const *word = hint->words; *word; word++) {
        const GPtrArray *functions = wc_select_functions(model, *word);
        bool is_matched = functions->len;
        WC_EACH_ITEM(struct wc_declared_function, function, functions)
            function->is_custom = true;
        const GPtrArray *types = wc_select_types(model, *word);
        WC_EACH_ITEM(struct wc_type, type, types) {
            if (type->is_complete) {
                owner_of_look(type)->custom = type; /* a typedef comes after its tag, and wins */
                is_matched = true;
            }
        }
        if (!is_matched)
            WC_TRY(wc_unmatched_hint(hint, *word));
    }
    return WC_OK;
}
