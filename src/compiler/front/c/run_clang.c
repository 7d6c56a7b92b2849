/* Runs clang with the user's flags: for a file's IR, and for the host's object. */
#include "compiler/front/c/steps.h"
#include "compiler/ir/module.h"
#include "support/files.h"
#include "support/process.h"

#include <unistd.h>

#define CLANG WC_LLVM_BIN "/clang"

static bool has_flag_with_prefix(const struct wc_options *options, const char *prefix)
{
    for (char **flag = options->clang_flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, prefix))
            return true;
    return false;
}

static bool asks_for_side_files(const struct wc_options *options)
{
    static const char *const flags[] = {
        "--coverage",    "-coverage",     "-fprofile-arcs", "-ftest-coverage",
        "-gsplit-dwarf", "-fstack-usage", "-ftime-trace",   "-fsave-optimization-record"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (has_flag_with_prefix(options, flags[i]))
            return true;
    return false;
}

static wc_status compile_in_place(const struct wc_options *options G_GNUC_UNUSED,
                                  GPtrArray *command, const char *path)
{
    wc_command_add(command, "-c", "-o", path, NULL);
    return wc_run(command);
}

/* Has clang write `path`, in the scratch folder. It names coverage notes and the like after its
 * output, so for those it writes beside the user's, with another suffix. */
static wc_status compile_to(const struct wc_options *options, GPtrArray *command, const char *path)
{
    if (!asks_for_side_files(options) || wc_is_pipe(options->output))
        return compile_in_place(options, command, path);
    g_autofree char *suffix = g_strdup_printf(".warpc-%d", getpid());
    g_autofree char *beside = wc_replace_suffix(options->output, suffix);
    wc_command_add(command, "-c", "-o", beside, NULL);
    g_autoptr(GBytes) product = NULL;
    bool failed = wc_run(command) || wc_read_file(beside, &product);
    unlink(beside);
    return failed ? WC_FAILED : wc_write_bytes(path, product);
}

/* Both parses have these, so that they give each function and variable the same name. */
static void add_parse_flags(GPtrArray *command, const struct wc_options *options)
{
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
}

static void add_device_flags(GPtrArray *command, const struct wc_options *options)
{
    wc_command_add_all(command, options->dependency_flags);
    wc_command_add(command, "-Xclang", "-ffloat16-excess-precision=none", "-Xclang",
                   "-fbfloat16-excess-precision=none", NULL);
    /* As nvcc and gcc do, fuse a multiply and an add across statements. */
    if (!has_flag_with_prefix(options, "-ffp-contract") &&
        !has_flag_with_prefix(options, "-ffp-model"))
        wc_command_add(command, "-Xclang", "-ffp-contract=fast-honor-pragmas", NULL);
    /* These checks read the bytes before a function, which a GPU cannot. */
    wc_command_add(command, "-fno-sanitize=function,kcfi", NULL);
}

wc_status wc_read_host_ir(wc_source *source, enum wc_side side)
{
    const struct wc_options *options = source->options;
    g_autofree char *bitcode = wc_scratch_path(options, "parsed.bc");
    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, options->clang_flags);
    wc_command_add(command, "--start-no-unused-arguments", NULL);
    add_parse_flags(command, options);
    if (side == WC_FOR_DEVICE)
        add_device_flags(command, options);
    else /* The first parse has given the warnings. */
        wc_command_add(command, "-w", NULL);
    wc_command_add(command, "--end-no-unused-arguments", source->path, NULL);
    WC_TRY(compile_to(options, command, bitcode));
    return wc_read_module(bitcode, &source->host);
}

static bool may_use_masked_loads(const wc_source *source)
{
    const char key[] = "target-features";
    WC_EACH_FUNCTION(function, source->host) {
        LLVMAttributeRef features =
            LLVMGetStringAttributeAtIndex(function, WC_FUNCTION_INDEX, key, sizeof key - 1);
        unsigned length = 0;
        const char *text = features ? LLVMGetStringAttributeValue(features, &length) : "";
        if (!LLVMIsDeclaration(function) && g_strstr_len(text, length, "+avx"))
            return source->options->host_is_optimised;
    }
    return false;
}

/* The loop vectoriser's own masked loads leave the other lanes poison. */
static bool has_merged_masked_load(const char *folder)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    const char *name = files ? g_dir_read_name(files) : NULL;
    g_autofree char *path = name ? g_build_filename(folder, name, NULL) : NULL, *ir = NULL;
    return path && g_file_get_contents(path, &ir, NULL, NULL) &&
           g_regex_match_simple("call .*@llvm\\.masked\\.load(?!.* poison\\))", ir, G_REGEX_RAW, 0);
}

/* InstCombine may move a masked load past a store when it merges a select into it (docs/llvm.md).
 * If the optimised IR shows such a merge, the file is compiled again without masked vector code. */
static wc_status compile_checked(const wc_source *source, GPtrArray *command,
                                 wc_status (*run)(const struct wc_options *, GPtrArray *,
                                                  const char *),
                                 const char *output)
{
    g_autofree char *folder = wc_scratch_path(source->options, "optimised");
    g_autofree char *dump = g_strconcat("-ir-dump-directory=", folder, NULL);
    const guint length = command->len;
    if (may_use_masked_loads(source))
        wc_command_add(command, "-mllvm", "-print-after=rel-lookup-table-converter", "-mllvm", dump,
                       NULL);
    WC_TRY(run(source->options, command, output));
    if (!has_merged_masked_load(folder))
        return WC_OK;
    g_ptr_array_set_size(command, (int)length);
    wc_command_add(command, "-w", "-mllvm", "-enable-if-conversion=false", NULL);
    return run(source->options, command, output);
}

wc_status wc_compile_host_ir(const wc_source *source, const char *output)
{
    /* With the source's name, which side files take under -dumpdir. */
    g_autofree char *name = g_path_get_basename(source->path);
    g_autofree char *bitcode_name = wc_replace_suffix(name, ".bc");
    g_autofree char *path = wc_scratch_path(source->options, "%s", bitcode_name);
    g_autoptr(GBytes) bitcode = wc_bitcode(source->host);
    WC_TRY(wc_write_bytes(path, bitcode));

    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, source->options->clang_flags);
    wc_command_add(command, "-Qunused-arguments", "-Wno-pass-failed", "-x", "ir", path, NULL);
    return compile_checked(source, command, compile_to, output);
}

/* From the source again, so that coverage notes and the like get their usual names. */
wc_status wc_compile_source(const wc_source *source, const char *output)
{
    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, source->options->clang_flags);
    /* The parse has given all warnings but the code generator's. */
    wc_command_add(command, "-Wno-everything", "-Wattribute-warning", "-Xclang",
                   "-Wframe-larger-than", "-Winline-asm", source->path, NULL);
    return compile_checked(source, command, compile_in_place, output);
}
