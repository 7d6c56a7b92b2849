#include "compiler/front/cuda/repair/repair.h"

#include "compiler/front/cuda/repair/rules.h"
#include "compiler/ir/module.h"

/* One repair may uncover another, but chains are short. */
enum { MOST_PARSES = 8 };

/* libclang has no numbers for errors, so tests/cuda/leniency.test holds clang to these words. */
static const struct {
    const char *message;
    wc_repair *repair;
} rules[] = {
    {"^invalid (% escape|operand number) in inline as", wc_escape_registers},
    {"'#pragma (no)?unroll|^invalid value '.*'; must be positive", wc_drop_unroll_pragma},
    {"^expected (expression|'>>>')", wc_join_chevrons},
    {"^expected expression", wc_name_launch_sizes},
    {"^use 'template' keyword", wc_add_template_keyword},
    {"^cast from pointer to smaller type", wc_cast_through_integer},
    {"^ordered comparison between pointer and zero", wc_compare_with_null},
    {"^arithmetic on (a pointer|pointers) to void", wc_count_void_in_bytes},
    {"^cannot jump from switch statement", wc_enclose_case},
    {"^initialization is not supported for __shared__|^no matching constructor for init",
     wc_leave_shared_unconstructed},
    {"^__shared__ variable .* cannot be 'extern'", wc_define_extern_shared},
    {"__managed__ are not allowed on non-static local", wc_drop_device_beside_shared},
    {"^no function template matches|^explicit instantiation of .* does not refer",
     wc_copy_template_spaces},
    {"^no type named 'type' in|^no matching function for call|^static assertion failed",
     wc_show_callables_to_host},
    {"^reference to __(host|device)__ .* in __host__ __device__ function", wc_excuse_wrong_side},
};

static void repair_error(struct wc_parse *parse, CXDiagnostic error)
{
    const CXString message = clang_getDiagnosticSpelling(error);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (g_regex_match_simple(rules[i].message, clang_getCString(message), G_REGEX_RAW, 0))
            rules[i].repair(parse, error, wc_token_at(parse, clang_getDiagnosticLocation(error)));
    clang_disposeString(message);
}

static CXTranslationUnit parse_texts(CXIndex index, const char *path, const GPtrArray *command,
                                     GHashTable *texts)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct CXUnsavedFile));
    GHashTableIter each;
    g_hash_table_iter_init(&each, texts);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const GString *text = value;
        const struct CXUnsavedFile file = {name, text->str, text->len};
        g_array_append_val(files, file);
    }
    CXTranslationUnit unit = NULL;
    clang_parseTranslationUnit2FullArgv(index, path, (const char *const *)command->pdata,
                                        (int)command->len, (struct CXUnsavedFile *)files->data,
                                        files->len, CXTranslationUnit_None, &unit);
    return unit;
}

/* Returns whether it has edited anything. Frees the unit. */
static bool repair_unit(CXTranslationUnit unit, GHashTable *texts)
{
    struct wc_parse parse = wc_parse_of(unit);
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            repair_error(&parse, diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    wc_merge_declared_spaces(&parse);
    return wc_finish_parse(&parse, texts);
}

bool wc_repair_source(const char *path, const GPtrArray *command, GHashTable *texts)
{
    CXIndex index = clang_createIndex(false, false);
    /* That took over the handling of LLVM's errors, and of signals. */
    clang_toggleCrashRecovery(false);
    wc_start_llvm();
    unsigned repaired = 0;
    for (CXTranslationUnit unit; repaired < MOST_PARSES; repaired++)
        if (!(unit = parse_texts(index, path, command, texts)) || !repair_unit(unit, texts))
            break;
    clang_disposeIndex(index);
    return repaired;
}
