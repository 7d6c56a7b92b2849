#include "compiler/front/ptx/units.h"

#include "compiler/ir/diagnostic.h"

#include <inttypes.h>

bool wc_ptx_is_literal(const struct ptx_symbol *symbol)
{
    return symbol->value && !symbol->uses->len &&
           (g_str_has_prefix(symbol->name, "$str") || g_str_has_prefix(symbol->name, "_$_str"));
}

static bool is_listed(const struct ptx_symbol *symbol)
{
    if (symbol->function)
        return symbol->is_defined && symbol->function->is_kernel;
    return symbol->is_defined && symbol->space != PTX_SPACE_SHARED && !wc_ptx_is_literal(symbol);
}

/* Sets of symbols, as a map from each to another of its set, or to itself if it leads the set. */
static void *leader_of(GHashTable *sets, void *member)
{
    for (void *parent; (parent = g_hash_table_lookup(sets, member)) != member; member = parent)
        g_hash_table_insert(sets, member, g_hash_table_lookup(sets, parent));
    return member;
}

/* Returns whether `member` was in no set before. */
static bool join(GHashTable *sets, void *member, void *other)
{
    bool is_new = !g_hash_table_contains(sets, member);
    if (is_new)
        g_hash_table_insert(sets, member, member);
    g_hash_table_insert(sets, leader_of(sets, member), leader_of(sets, other));
    return is_new;
}

static GHashTable *find_users(const ptx_module *module)
{
    GHashTable *users = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    WC_EACH_ITEM(struct ptx_symbol *, symbol, module->globals)
        g_hash_table_insert(users, symbol, g_ptr_array_new());
    WC_EACH_ITEM(struct ptx_symbol *, user, module->globals)
        WC_EACH_ITEM(struct ptx_symbol *, used, user->uses)
            g_ptr_array_add(g_hash_table_lookup(users, used), user);
    return users;
}

/* Starts from what must exist once, and joins to each set whatever uses a member of it. */
static GHashTable *find_sets(const ptx_module *module)
{
    GHashTable *sets = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) users = find_users(module);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    struct ptx_symbol *with_pointers = NULL;
    WC_EACH_ITEM(struct ptx_symbol *, symbol, module->globals) {
        const struct ptx_function *function = symbol->function;
        bool has_pointers = function && (function->is_address_taken || function->calls_indirectly);
        if (!has_pointers && !is_listed(symbol))
            continue;
        if (has_pointers && !with_pointers)
            with_pointers = symbol;
        join(sets, symbol, has_pointers ? with_pointers : symbol);
        g_ptr_array_add(members, symbol);
    }
    WC_EACH_ITEM(struct ptx_symbol *, member, members) {
        const GPtrArray *its_users = g_hash_table_lookup(users, member);
        WC_EACH_ITEM(struct ptx_symbol *, user, its_users)
            if (join(sets, user, member))
                g_ptr_array_add(members, user);
    }
    return sets;
}

GPtrArray *wc_ptx_units(const ptx_module *module)
{
    g_autoptr(GHashTable) sets = find_sets(module);
    g_autoptr(GHashTable) unit_of = g_hash_table_new(NULL, NULL);
    GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    WC_EACH_ITEM(struct ptx_symbol *, symbol, module->globals) {
        if (!is_listed(symbol))
            continue;
        GPtrArray *unit = g_hash_table_lookup(unit_of, leader_of(sets, symbol));
        if (!unit) {
            g_ptr_array_add(units, unit = g_ptr_array_new());
            g_hash_table_insert(unit_of, leader_of(sets, symbol), unit);
        }
        g_ptr_array_add(unit, symbol);
    }
    return units;
}

GPtrArray *wc_ptx_reach(struct ptx_symbol *const *symbols, size_t count)
{
    GPtrArray *reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++)
        if (g_hash_table_add(seen, symbols[i]))
            g_ptr_array_add(reached, symbols[i]);
    WC_EACH_ITEM(struct ptx_symbol *, user, reached)
        WC_EACH_ITEM(struct ptx_symbol *, used, user->uses)
            if (g_hash_table_add(seen, used))
                g_ptr_array_add(reached, used);
    return reached;
}

static uint64_t shared_bytes_of(struct ptx_symbol *kernel)
{
    uint64_t total = 0;
    g_autoptr(GPtrArray) reached = wc_ptx_reach(&kernel, 1);
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached)
        if (symbol->space == PTX_SPACE_SHARED && symbol->is_defined)
            total = wc_align_up(total, symbol->alignment) + symbol->size_bytes;
    return total;
}

static struct wc_parameter describe_parameter(const struct ptx_symbol *symbol,
                                              uint64_t offset_bytes)
{
    static const char *const type_names[] = {
#define X(id, word, bits) [PTX_##id] = "." word,
        PTX_TYPES(X)
#undef X
    };
    enum ptx_type type = symbol->type;
    enum wc_parameter_kind kind = symbol->is_array                     ? WC_PARAMETER_BYTES
                                  : symbol->is_pointer                 ? WC_PARAMETER_POINTER
                                  : type == PTX_F32 || type == PTX_F64 ? WC_PARAMETER_FLOAT
                                  : ptx_is_signed(type)                ? WC_PARAMETER_SIGNED
                                                                       : WC_PARAMETER_UNSIGNED;
    return (struct wc_parameter){g_intern_string(symbol->name),
                                 type_names[type],
                                 kind,
                                 offset_bytes,
                                 symbol->size_bytes,
                                 symbol->alignment};
}

static wc_status describe_kernel(wc_program *program, struct ptx_symbol *symbol, const char *path)
{
    struct wc_kernel *kernel = wc_add_kernel(program, symbol->name);
    uint64_t end = 0, shared_bytes = shared_bytes_of(symbol);
    WC_EACH_ITEM(struct ptx_symbol *, declared, symbol->function->parameters) {
        end = wc_align_up(end, declared->alignment);
        struct wc_parameter parameter = describe_parameter(declared, end);
        g_array_append_val(kernel->parameters, parameter);
        kernel->argument_alignment = MAX(kernel->argument_alignment, declared->alignment);
        end += declared->size_bytes;
    }
    kernel->symbol = kernel->name;
    kernel->argument_bytes = end;
    kernel->shared_bytes = shared_bytes;
    kernel->max_threads = symbol->function->max_threads;
    kernel->min_blocks = symbol->function->min_blocks;
    /* A block that no device has stays one that none has. */
    const uint32_t *block = symbol->function->required_block;
    bool is_possible = (double)block[0] * block[1] * block[2] <= WC_MAX_BLOCK_THREADS;
    kernel->required_y = is_possible ? block[1] : UINT16_MAX;
    kernel->required_z = MIN(block[2], UINT8_MAX);

    struct wc_location at = {g_intern_string(path), symbol->position.line, symbol->position.column};
    if (end > WC_MAX_ARGUMENT_BYTES)
        return wc_error_at(at, "the parameters of '%s' take %" PRIu64 " bytes, and the limit is %d",
                           symbol->name, end, WC_MAX_ARGUMENT_BYTES);
    if (shared_bytes > WC_MAX_STATIC_SHARED_BYTES)
        return wc_error_at(at, "'%s' has %" PRIu64 " bytes of shared memory, and the limit is %d",
                           symbol->name, shared_bytes, WC_MAX_STATIC_SHARED_BYTES);
    return WC_OK;
}

static bool points_at_managed(const struct ptx_symbol *symbol)
{
    WC_EACH_ITEM(struct ptx_symbol *, used, symbol->uses)
        if (used->is_managed)
            return true;
    return false;
}

static void describe_variable(wc_program *program, const char *name, uint64_t size_bytes,
                              uint32_t flags)
{
    struct wc_variable *variable = wc_add_variable(program, name);
    variable->symbol = variable->name;
    variable->size_bytes = size_bytes;
    variable->flags = flags;
}

wc_status wc_ptx_describe(wc_program *program, const GPtrArray *unit, const char *path)
{
    struct wc_manifest_unit record = {program->units->len, program->kernels->len,
                                      program->variables->len};
    g_array_append_val(program->units, record);
    WC_EACH_ITEM(struct ptx_symbol *, symbol, unit) {
        if (symbol->function) {
            WC_TRY(describe_kernel(program, symbol, path));
            continue;
        }
        describe_variable(program, symbol->name, symbol->size_bytes,
                          (symbol->space == PTX_SPACE_CONST ? WC_VARIABLE_CONSTANT : 0) |
                              (symbol->is_managed ? WC_VARIABLE_MANAGED : 0) |
                              (points_at_managed(symbol) ? WC_VARIABLE_POINTS_AT_MANAGED : 0));
        g_autofree char *pointer = g_strconcat(symbol->name, PTX_MANAGED_POINTER_SUFFIX, NULL);
        if (symbol->is_managed)
            describe_variable(program, pointer, sizeof(uint64_t), WC_VARIABLE_POINTS_AT_MANAGED);
    }
    return WC_OK;
}
