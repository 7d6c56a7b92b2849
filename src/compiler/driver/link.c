/* Reports each symbol that is missing, doubled, or declared unlike its definition, which LLVM's
 * linker would let through. Kernels and variables that rightly share a name, as `static` ones may,
 * each get the symbol NAME$N, with their part's number from 1. */
#include "compiler/driver/link.h"

#include "compiler/ir/diagnostic.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"

#include <inttypes.h>
#include <llvm-c/Linker.h>

/* The keys are interned names. */
struct symbols {
    GHashTable *external; /* -> its definition */
    GHashTable *counts;   /* -> the number of its definitions, `static` ones too */
    GHashTable *imports;  /* a declaration -> its definition */
};

static char *key_of(LLVMValueRef global)
{
    return (char *)g_intern_string(wc_name(global));
}

static const char *file_of(LLVMValueRef global)
{
    return wc_location_of(global).file;
}

static bool has_symbol(LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) && !wc_is_local(global);
}

static wc_status define(const struct symbols *symbols, LLVMValueRef global)
{
    char *key = key_of(global);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(symbols->counts, key));
    g_hash_table_insert(symbols->counts, key, GUINT_TO_POINTER(count + 1));
    if (LLVMGetVisibility(global) == LLVMHiddenVisibility)
        return WC_OK;
    LLVMValueRef earlier = g_hash_table_lookup(symbols->external, key);
    if (earlier)
        return wc_fail("the device symbol '%s' is defined twice: in %s and in %s",
                       wc_source_name(global), file_of(earlier), file_of(global));
    g_hash_table_insert(symbols->external, key, global);
    return WC_OK;
}

/* The type of the result or of a parameter that the host's ABI passes in memory, else NULL. */
static LLVMTypeRef type_in_memory(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef result = wc_attribute(function, parameter + 1, "sret");
    return result ? LLVMGetTypeAttributeValue(result) : wc_byval_type(function, parameter);
}

static bool are_same_signature(LLVMValueRef declared, LLVMValueRef defined)
{
    bool are_same = LLVMGlobalGetValueType(declared) == LLVMGlobalGetValueType(defined);
    for (unsigned i = 0; are_same && i < LLVMCountParams(declared); i++)
        are_same = type_in_memory(declared, i) == type_in_memory(defined, i);
    return are_same;
}

/* NULL if the IR has only bytes, as it does for a struct. */
static LLVMTypeRef scalar_type(LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    while (wc_is_kind(type, LLVMArrayTypeKind))
        type = LLVMGetElementType(type);
    return wc_int_bits(type) == 8 || wc_is_kind(type, LLVMStructTypeKind) ? NULL : type;
}

/* 0 for an incomplete type. */
static uint64_t size_of(LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    return LLVMTypeIsSized(type) ? wc_size_bytes(LLVMGetGlobalParent(variable), type) : 0;
}

static const char *kind_of(LLVMValueRef global)
{
    if (LLVMIsAFunction(global))
        return wc_is_kernel(global) ? "a kernel" : "a function";
    return wc_in_section(global, WC_SECTION_CONSTANT) ? "a WARPC_CONSTANT variable"
                                                      : "a WARPC_DEVICE variable";
}

/* Completes "... but FILE defines it ", or is NULL. The caller frees it. */
static char *difference(LLVMValueRef declared, LLVMValueRef defined)
{
    if (!g_str_equal(kind_of(declared), kind_of(defined)))
        return g_strconcat("as ", kind_of(defined), NULL);
    if (LLVMIsAFunction(declared))
        return are_same_signature(declared, defined)
                   ? NULL
                   : g_strdup("with other parameters or another result");
    if (size_of(declared) && size_of(declared) != size_of(defined))
        return g_strdup_printf("with %" PRIu64 " bytes, not %" PRIu64, size_of(defined),
                               size_of(declared));
    if (scalar_type(declared) && scalar_type(defined) &&
        scalar_type(declared) != scalar_type(defined))
        return g_strdup("with another type");
    return LLVMIsGlobalConstant(defined) && !LLVMIsGlobalConstant(declared) ? g_strdup("as const")
                                                                            : NULL;
}

static struct wc_location location_of_use(LLVMValueRef import)
{
    WC_EACH_USE(use, import)
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            return wc_location_of(LLVMGetUser(use));
    return wc_location_of(import);
}

static wc_status resolve(const struct symbols *symbols, LLVMValueRef import)
{
    LLVMValueRef definition = g_hash_table_lookup(symbols->external, key_of(import));
    if (!definition)
        return wc_error_at(location_of_use(import),
                           "undefined device symbol '%s': no file of this link has a definition "
                           "that is marked %s and not static",
                           wc_source_name(import),
                           wc_in_section(import, WC_SECTION_CONSTANT) ? "WARPC_CONSTANT"
                                                                      : "WARPC_DEVICE");
    g_autofree char *how = difference(import, definition);
    if (how)
        return wc_error_at(location_of_use(import), "'%s' is used as %s, but %s defines it %s",
                           wc_source_name(import), kind_of(import), file_of(definition), how);
    g_hash_table_insert(symbols->imports, import, definition);
    return WC_OK;
}

static wc_status visit_all(const struct symbols *symbols, const GPtrArray *parts,
                           bool (*test)(LLVMValueRef),
                           wc_status (*visit)(const struct symbols *, LLVMValueRef))
{
    wc_status status = WC_OK;
    WC_EACH_ITEM(wc_program *, part, parts) {
        g_autoptr(GPtrArray) globals = wc_globals_where(part, test);
        WC_EACH_ITEM(LLVMValueRef, global, globals)
            status |= visit(symbols, global);
    }
    return status;
}

static const char *distinct_symbol(const struct symbols *symbols, LLVMValueRef global, guint number)
{
    if (GPOINTER_TO_UINT(g_hash_table_lookup(symbols->counts, key_of(global))) == 1)
        return key_of(global);
    g_autoptr(GString) name = g_string_new(wc_name(global));
    g_string_append_printf(name, "$%u", number);
    while (g_hash_table_contains(symbols->counts, g_intern_string(name->str)))
        g_string_append_c(name, '_');
    wc_rename(global, "%s", name->str);
    return key_of(global);
}

static wc_status follow_definition(const struct symbols *symbols, LLVMValueRef import)
{
    wc_rename(import, "%s", wc_name(g_hash_table_lookup(symbols->imports, import)));
    return WC_OK;
}

static wc_status separate_names(const struct symbols *symbols, const GPtrArray *parts)
{
    WC_EACH_ITEM(wc_program *, part, parts) {
        WC_EACH_ITEM(struct wc_kernel *, kernel, part->kernels)
            kernel->symbol = distinct_symbol(
                symbols, LLVMGetNamedFunction(part->module, kernel->symbol), part_index + 1);
        WC_EACH_ITEM(struct wc_variable *, variable, part->variables)
            variable->symbol = distinct_symbol(
                symbols, LLVMGetNamedGlobal(part->module, variable->symbol), part_index + 1);
    }
    return visit_all(symbols, parts, wc_is_import, follow_definition);
}

static void move_items(GPtrArray *to, GPtrArray *from)
{
    g_ptr_array_extend(to, from, NULL, NULL);
    g_free(g_ptr_array_steal(from, NULL));
}

static wc_status absorb(wc_program *whole, wc_program *part)
{
    for (guint i = 0; i < part->units->len; i++) {
        struct wc_manifest_unit unit = g_array_index(part->units, struct wc_manifest_unit, i);
        unit.first_kernel += whole->kernels->len;
        unit.first_variable += whole->variables->len;
        g_array_append_val(whole->units, unit);
    }
    move_items(whole->kernels, part->kernels);
    move_items(whole->variables, part->variables);
    return LLVMLinkModules2(whole->module, g_steal_pointer(&part->module)) ? WC_FAILED : WC_OK;
}

wc_status wc_link_programs(GPtrArray *parts)
{
    g_autoptr(GHashTable) external = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) imports = g_hash_table_new(NULL, NULL);
    struct symbols symbols = {external, counts, imports};
    wc_status status = visit_all(&symbols, parts, has_symbol, define);
    status |= visit_all(&symbols, parts, wc_is_import, resolve);
    WC_TRY(status || separate_names(&symbols, parts));

    /* In pairs, since each step takes time in proportion to both modules. */
    for (guint step = 1; step < parts->len; step *= 2)
        for (guint i = 0; i + step < parts->len; i += 2 * step)
            WC_TRY(absorb(parts->pdata[i], parts->pdata[i + step]));
    g_ptr_array_set_size(parts, 1);
    return wc_verify(((wc_program *)parts->pdata[0])->module, "linked");
}
