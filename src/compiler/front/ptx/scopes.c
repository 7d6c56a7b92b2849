/* Names and the scopes that hold them, and the module's memory. */
#include "compiler/front/ptx/parser.h"

#include <string.h>

void *wc_ptx_allocate(struct ptx_parser *p, size_t size_bytes)
{
    void *block = g_malloc0(size_bytes);
    g_ptr_array_add(p->module->blocks, block);
    return block;
}

GPtrArray *wc_ptx_new_list(struct ptx_parser *p)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(p->module->lists, list);
    return list;
}

void wc_ptx_open_scope(struct ptx_parser *p)
{
    if (p->scope_count == PTX_MAX_NESTING)
        wc_ptx_fail(p, p->position, "scopes nest more than %d deep", PTX_MAX_NESTING);
    p->scopes[p->scope_count++] =
        (struct ptx_scope){g_hash_table_new(g_str_hash, g_str_equal),
                           g_hash_table_new(g_str_hash, g_str_equal), p->pending->len};
}

static void drop_scope(struct ptx_parser *p)
{
    p->scope_count--;
    g_hash_table_unref(p->scopes[p->scope_count].symbols);
    g_hash_table_unref(p->scopes[p->scope_count].ranges);
}

/* A label that this scope lacks is left to the one around it. */
void wc_ptx_close_scope(struct ptx_parser *p)
{
    const struct ptx_scope *scope = &p->scopes[p->scope_count - 1];
    bool is_function = p->scope_count == 2;
    guint kept = scope->first_pending;
    for (guint i = kept; i < p->pending->len; i++) {
        struct ptx_pending use = g_array_index(p->pending, struct ptx_pending, i);
        *use.symbol = g_hash_table_lookup(scope->symbols, use.name);
        if (*use.symbol ? (*use.symbol)->space != PTX_SPACE_LABEL : is_function)
            wc_ptx_fail(p, use.position, "there is no label '%s'", use.name);
        if (!*use.symbol)
            g_array_index(p->pending, struct ptx_pending, kept++) = use;
    }
    g_array_set_size(p->pending, kept);
    drop_scope(p);
}

void wc_ptx_free_scopes(struct ptx_parser *p)
{
    while (p->scope_count)
        drop_scope(p);
}

static struct ptx_symbol *make_symbol(struct ptx_parser *p, struct ptx_symbol like)
{
    struct ptx_symbol *symbol = wc_ptx_allocate(p, sizeof *symbol);
    *symbol = like;
    symbol->name = g_string_chunk_insert(p->module->texts, p->text->str);
    symbol->position = p->position;
    return symbol;
}

struct ptx_symbol *wc_ptx_new_symbol(struct ptx_parser *p, enum ptx_space space)
{
    if (!wc_ptx_at_name(p) || strpbrk(p->text->str, ".:"))
        wc_ptx_expected(p, "a name");
    struct ptx_symbol *symbol = make_symbol(p, (struct ptx_symbol){.space = space});
    wc_ptx_advance(p);
    return symbol;
}

void wc_ptx_declare(struct ptx_parser *p, struct ptx_symbol *symbol)
{
    const struct ptx_scope *scope = &p->scopes[p->scope_count - 1];
    if (strcmp(symbol->name, "_") &&
        !g_hash_table_insert(symbol->range ? scope->ranges : scope->symbols, (char *)symbol->name,
                             symbol))
        wc_ptx_fail(p, symbol->position, "'%s' is declared twice", symbol->name);
}

/* A register of name<N> becomes a symbol only when it is used, so N costs nothing. */
static struct ptx_symbol *find_in_ranges(struct ptx_parser *p, const struct ptx_scope *scope)
{
    enum { MAX_DIGITS = 10 };
    char *name = p->text->str, *end = name + p->text->len;
    for (char *digits = end - 1;
         digits > name && end - digits <= MAX_DIGITS && g_ascii_isdigit(*digits); digits--) {
        char first = *digits;
        *digits = '\0';
        const struct ptx_symbol *range = g_hash_table_lookup(scope->ranges, name);
        *digits = first;
        if (!range || (first == '0' && digits[1]) ||
            g_ascii_strtoull(digits, NULL, 10) >= range->range)
            continue;
        struct ptx_symbol *symbol = make_symbol(p, *range);
        symbol->range = 0;
        g_hash_table_insert(scope->symbols, (char *)symbol->name, symbol);
        return symbol;
    }
    return NULL;
}

static struct ptx_symbol *find_declared(struct ptx_parser *p)
{
    for (unsigned i = p->scope_count; i-- > 0;) {
        struct ptx_symbol *symbol = g_hash_table_lookup(p->scopes[i].symbols, p->text->str);
        if (symbol || (symbol = find_in_ranges(p, &p->scopes[i])))
            return symbol;
    }
    return NULL;
}

static void make_elements(struct ptx_parser *p, struct ptx_symbol *vector)
{
    if (vector->space != PTX_SPACE_VECTOR || vector->elements)
        return;
    vector->elements = wc_ptx_allocate(p, vector->vector_length * sizeof *vector);
    uint32_t size_bytes = vector->size_bytes / vector->vector_length;
    for (unsigned i = 0; i < vector->vector_length; i++)
        vector->elements[i] = (struct ptx_symbol){.name = vector->name,
                                                  .space = PTX_SPACE_REGISTER,
                                                  .type = vector->type,
                                                  .alignment = size_bytes,
                                                  .size_bytes = size_bytes};
}

/* v.x to v.w, or v.r to v.a */
static struct ptx_symbol *find_element(struct ptx_parser *p)
{
    static const char letters[] = "xyzwrgba";
    GString *text = p->text;
    const char *letter = strchr(letters, text->str[text->len - 1]);
    if (text->len < 3 || text->str[text->len - 2] != '.' || !letter)
        return NULL;
    g_string_truncate(text, text->len - 2);
    struct ptx_symbol *vector = find_declared(p);
    g_string_append_printf(text, ".%c", *letter);
    unsigned index = (letter - letters) % 4;
    if (!vector || index >= vector->vector_length)
        return NULL;
    make_elements(p, vector);
    return &vector->elements[index];
}

static struct ptx_symbol *find_special_register(const struct ptx_parser *p)
{
#define X(id, word, type_id) \
    {.name = (word), .library_name = #id, .space = PTX_SPACE_SPECIAL, .type = PTX_##type_id},
    static struct ptx_symbol special_registers[] = {PTX_SPECIAL_REGISTERS(X)};
#undef X
    for (size_t i = 0; i < G_N_ELEMENTS(special_registers); i++)
        if (wc_ptx_is(p, special_registers[i].name))
            return &special_registers[i];
    return NULL;
}

bool wc_ptx_at_vector(struct ptx_parser *p)
{
    const struct ptx_symbol *symbol = wc_ptx_at_name(p) ? find_declared(p) : NULL;
    return symbol && symbol->space == PTX_SPACE_VECTOR;
}

struct ptx_symbol *wc_ptx_use_symbol(struct ptx_parser *p)
{
    if (!wc_ptx_at_name(p))
        wc_ptx_expected(p, "a name");
    struct ptx_symbol *symbol = find_declared(p);
    if (!symbol && !(symbol = find_special_register(p)) && !(symbol = find_element(p)))
        wc_ptx_fail(p, p->position, "'%s' is not declared%s", p->text->str,
                    *p->text->str == '%' ? ", nor a special register that warpc has" : "");
    make_elements(p, symbol);
    if (symbol->uses) {
        struct ptx_mention use = {symbol, p->position.offset_bytes, PTX_NO_DECLARATOR};
        g_array_append_val(p->module->mentions, use);
        g_ptr_array_add(p->definition->uses, symbol);
    }
    wc_ptx_advance(p);
    return symbol;
}

void wc_ptx_use_label(struct ptx_parser *p, struct ptx_symbol **symbol)
{
    if (!wc_ptx_at_name(p))
        wc_ptx_expected(p, "a label");
    struct ptx_pending use = {g_string_chunk_insert(p->module->texts, p->text->str), p->position,
                              symbol};
    g_array_append_val(p->pending, use);
    wc_ptx_advance(p);
}
