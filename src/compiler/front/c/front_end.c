/* Runs the front end's steps on a file. */
#include "compiler/front/c/steps.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"
#include "compiler/recorded_options.h"

#include <string.h>

/* A unit's id is a hash: equal inputs give equal bytes, and only equal objects give equal ids. */
void wc_add_unit(const wc_source *source)
{
    g_autoptr(GBytes) bitcode = wc_bitcode(source->host);
    g_autofree char *flags = wc_options_text(source->options);
    g_autofree char *options = g_strconcat(flags, wc_meaning_text(source->options->meaning), NULL);
    g_autofree char *digest =
        g_compute_hmac_for_data(G_CHECKSUM_SHA1, (guchar *)options, strlen(options),
                                g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode));
    digest[16] = '\0';
    struct wc_manifest_unit unit = {.id = g_ascii_strtoull(digest, NULL, 16)};
    g_array_append_val(source->program->units, unit);
}

static void free_mark(void *data)
{
    struct wc_mark *mark = data;
    g_array_unref(mark->pieces);
    g_free(mark);
}

static void free_text(void *text)
{
    g_string_free(text, true);
}

wc_source *wc_source_new(const struct wc_options *options, const char *path)
{
    wc_source *source = g_new(wc_source, 1);
    *source =
        (wc_source){.options = options,
                    .path = path,
                    .program = wc_program_new(),
                    .marks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_mark),
                    .kernels = g_ptr_array_new(),
                    .variables = g_ptr_array_new(),
                    .repaired = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_text)};
    return source;
}

enum { LANES_IN_MASK = 32 };

static bool has_lane_masks(LLVMModuleRef module)
{
    static const enum wc_op users[] = {WC_OP_SHUFFLE_AMONG, WC_OP_BALLOT_AMONG, WC_OP_ACTIVE_LANES};
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
        if (LLVMGetNamedFunction(module, wc_op_name(users[i])))
            return true;
    return false;
}

wc_status wc_parse_source(const struct wc_options *options, const char *path, wc_source **result)
{
    wc_source *source = *result = wc_source_new(options, path);
    WC_TRY(wc_read_host_ir(source, WC_FOR_DEVICE) || wc_read_marks(source));
    if (g_hash_table_size(source->marks) || wc_may_have_unseen_marks(source))
        WC_TRY(wc_read_declarations(source));
    if (!g_hash_table_size(source->marks)) {
        source->program->module = LLVMModuleCreateWithNameInContext(path, wc_context());
        LLVMSetDataLayout(source->program->module, LLVMGetDataLayoutStr(source->host));
        return WC_OK;
    }

    wc_status status = WC_OK;
    WC_EACH_ITEM(struct wc_mark *, mark, source->kernels)
        status |= wc_match_parameters(source, mark);
    WC_TRY(status || wc_extract_device_code(source));
    wc_unwrap_accesses(source->host);
    WC_TRY(wc_check_host_uses(source));
    struct wc_meaning meaning = options->meaning;
    if (has_lane_masks(source->program->module))
        meaning.lanes = LANES_IN_MASK;
    wc_record_meaning(source->program->module, meaning);
    wc_add_unit(source);
    return WC_OK;
}

/* Device code fuses products and rounds 16-bit floats in its own way, and clang builds both into
 * the IR. So the host's code comes from a second parse, and a kernel in a file does not change it.
 */
wc_status wc_compile_host(wc_source *source, const char *output)
{
    bool has_device_code = wc_has_device_code(source);
    if (!has_device_code && !wc_needs_half_guards(source->host))
        return wc_compile_source(source, output);
    LLVMDisposeModule(g_steal_pointer(&source->host));
    WC_TRY(wc_read_host_ir(source, WC_FOR_HOST));
    if (has_device_code) {
        wc_remove_annotations(source);
        wc_unwrap_accesses(source->host);
        WC_TRY(wc_check_host_uses(source));
        wc_make_stubs(source);
    }
    wc_guard_half_conversions(source->host);
    WC_TRY(wc_verify(source->host, "host"));
    return wc_compile_host_ir(source, output);
}

void wc_source_free(wc_source *source)
{
    g_ptr_array_unref(source->variables);
    g_ptr_array_unref(source->kernels);
    g_hash_table_unref(source->marks);
    g_hash_table_unref(source->repaired);
    wc_program_free(source->program);
    LLVMDisposeModule(source->host);
    g_free(source);
}

bool wc_has_device_code(const wc_source *source)
{
    WC_EACH_FUNCTION(function, source->program->module)
        if (!LLVMIsDeclaration(function))
            return true;
    return source->variables->len;
}
