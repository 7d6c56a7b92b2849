/* Runs clang, and the front end's steps on what it gives. */
#include "compiler/c/steps.h"
#include "compiler/ir/module.h"
#include "compiler/recorded_options.h"
#include "support/files.h"
#include "support/process.h"

#include <string.h>

#define CLANG WC_LLVM_BIN "/clang"

static bool has_flag_with_prefix(const struct wc_options *options, const char *prefix)
{
    for (char **flag = options->clang_flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, prefix))
            return true;
    return false;
}

static void add_device_flags(GPtrArray *command, const struct wc_options *options)
{
    wc_command_add(command, "--start-no-unused-arguments", NULL);
    /* IR before any optimiser has seen it, with source lines even without -g. */
    wc_command_add(command, "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-Rpass=^$", NULL);
    if (!options->has_debug_info)
        wc_command_add(command, "-fdebug-compilation-dir=.", NULL);
    /* Reports name local variables, and the host's line that touched device memory. */
    if (options->check)
        wc_command_add(command, "-fno-discard-value-names",
                       options->has_debug_info ? NULL : "-gline-tables-only", NULL);
    /* Device code is optimised regardless, and needs `inline` bodies. Neither the preprocessor nor
     * code that puns types must notice. */
    if (!options->host_is_optimised)
        wc_command_add(command, "-Xclang", "-O1", "-U__OPTIMIZE__", "-D__NO_INLINE__",
                       "-fno-strict-aliasing", NULL);
    wc_command_add(command, "-Xclang", "-ffloat16-excess-precision=none", "-Xclang",
                   "-fbfloat16-excess-precision=none", NULL);
    /* As nvcc and gcc do, fuse a multiply and an add across statements. */
    if (!has_flag_with_prefix(options, "-ffp-contract") &&
        !has_flag_with_prefix(options, "-ffp-model"))
        wc_command_add(command, "-Xclang", "-ffp-contract=fast-honor-pragmas", NULL);
    /* This check reads the bytes before a function, which a GPU cannot. */
    wc_command_add(command, "-fno-sanitize=function", "--end-no-unused-arguments", NULL);
}

static wc_status run_clang(wc_source *source)
{
    const struct wc_options *options = source->options;
    g_autofree char *bitcode = wc_scratch_path(options, "parsed.bc");
    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, options->clang_flags);
    wc_command_add_all(command, options->dependency_flags);
    add_device_flags(command, options);
    wc_command_add(command, "-c", "-o", bitcode, source->path, NULL);
    WC_TRY(wc_run(command));
    return wc_read_module(bitcode, &source->host);
}

/* A unit's id is a hash: equal inputs give equal bytes, and only equal objects give equal ids. */
static void add_unit(const wc_source *source)
{
    g_autoptr(GBytes) bitcode = wc_bitcode(source->host);
    g_autofree char *options = wc_options_text(source->options);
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

wc_status wc_parse_source(const struct wc_options *options, const char *path, wc_source **result)
{
    wc_source *source = *result = g_new(wc_source, 1);
    *source = (wc_source){.options = options,
                          .path = path,
                          .program = wc_program_new(),
                          .marks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_mark),
                          .kernels = g_ptr_array_new(),
                          .variables = g_ptr_array_new()};
    WC_TRY(run_clang(source) || wc_read_marks(source));
    if (!g_hash_table_size(source->marks)) {
        source->program->module = LLVMModuleCreateWithNameInContext(path, wc_context());
        LLVMSetDataLayout(source->program->module, LLVMGetDataLayoutStr(source->host));
        return WC_OK;
    }

    WC_TRY(wc_read_declarations(source));
    wc_status status = WC_OK;
    WC_EACH_ITEM(struct wc_mark *, mark, source->kernels)
        status |= wc_match_parameters(source, mark);
    WC_TRY(status || wc_extract_device_code(source));
    wc_unwrap_accesses(source->host);
    WC_TRY(wc_check_host_uses(source));
    add_unit(source);
    return WC_OK;
}

void wc_source_free(wc_source *source)
{
    g_ptr_array_unref(source->variables);
    g_ptr_array_unref(source->kernels);
    g_hash_table_unref(source->marks);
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

wc_status wc_compile_host(wc_source *source, const char *output)
{
    wc_make_stubs(source);
    WC_TRY(wc_verify(source->host, "host"));
    g_autofree char *path = wc_scratch_path(source->options, "host.bc");
    g_autoptr(GBytes) bitcode = wc_bitcode(source->host);
    WC_TRY(wc_write_file(path, g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode)));

    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, source->options->clang_flags);
    wc_command_add(command, "-Qunused-arguments", "-Wno-pass-failed", "-c", "-o", output, "-x",
                   "ir", path, NULL);
    return wc_run(command);
}

/* From the source again, so that coverage notes and the like get their usual names. */
wc_status wc_compile_ordinary(const wc_source *source, const char *output)
{
    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, source->options->clang_flags);
    /* The parse has given all warnings but the code generator's. */
    wc_command_add(command, "-Wno-everything", "-Wattribute-warning", "-Xclang",
                   "-Wframe-larger-than", "-Winline-asm", "-c", "-o", output, source->path, NULL);
    return wc_run(command);
}
