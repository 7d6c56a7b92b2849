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

/* Has clang write `path`, in the scratch folder. It names coverage notes and the like after its
 * output, so for those it writes beside the user's, with another suffix. */
static wc_status compile_to(const struct wc_options *options, GPtrArray *command, const char *path)
{
    if (!asks_for_side_files(options) || wc_is_pipe(options->output)) {
        wc_command_add(command, "-c", "-o", path, NULL);
        return wc_run(command);
    }
    g_autofree char *suffix = g_strdup_printf(".warpc-%d", getpid());
    g_autofree char *beside = wc_replace_suffix(options->output, suffix);
    wc_command_add(command, "-c", "-o", beside, NULL);
    g_autoptr(GBytes) product = NULL;
    bool failed = wc_run(command) || wc_read_file(beside, &product);
    unlink(beside);
    return failed ? WC_FAILED : wc_write_bytes(path, product);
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

wc_status wc_read_host_ir(wc_source *source)
{
    const struct wc_options *options = source->options;
    g_autofree char *bitcode = wc_scratch_path(options, "parsed.bc");
    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, options->clang_flags);
    wc_command_add_all(command, options->dependency_flags);
    add_device_flags(command, options);
    wc_command_add(command, source->path, NULL);
    WC_TRY(compile_to(options, command, bitcode));
    return wc_read_module(bitcode, &source->host);
}

wc_status wc_compile_host(wc_source *source, const char *output)
{
    wc_make_stubs(source);
    WC_TRY(wc_verify(source->host, "host"));
    /* With the source's name, which side files take under -dumpdir. */
    g_autofree char *name = g_path_get_basename(source->path);
    g_autofree char *bitcode_name = wc_replace_suffix(name, ".bc");
    g_autofree char *path = wc_scratch_path(source->options, "%s", bitcode_name);
    g_autoptr(GBytes) bitcode = wc_bitcode(source->host);
    WC_TRY(wc_write_bytes(path, bitcode));

    g_autoptr(GPtrArray) command = wc_command(CLANG, NULL);
    wc_command_add_all(command, source->options->clang_flags);
    wc_command_add(command, "-Qunused-arguments", "-Wno-pass-failed", "-x", "ir", path, NULL);
    return compile_to(source->options, command, output);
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
