/* warpc pack: compiles the kernels of source files into one bundle, and writes a header of
 * launchers for it. No output is touched unless the compile succeeds. */
#include "cli/build/compile.h"
#include "cli/build/cuda_line.h"
#include "cli/build/launcher_header.h"
#include "cli/build/protect_inputs.h"
#include "cli/build/targets.h"
#include "cli/commands/commands.h"
#include "support/outputs.h"

struct pack_options {
    GStrv targets, flags, includes;
    char *output, *header, *prefix, *math;
    gboolean no_libdevice, check;
};

static void clear_options(struct pack_options *options)
{
    g_strfreev(options->targets);
    g_strfreev(options->flags);
    g_strfreev(options->includes);
    g_free(options->output);
    g_free(options->header);
    g_free(options->prefix);
    g_free(options->math);
}

static wc_status parse_options(struct pack_options *options, int *argc, char ***argv)
{
    const GOptionEntry entries[] = {
        {"targets", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->targets,
         WC_TARGETS_HELP " (default " WC_DEFAULT_TARGETS ")", "LIST"},
        {"flags", 'f', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->flags,
         "Flags of 'warpc cc', quoted as for a shell", "FLAGS"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "The bundle to write", "FILE"},
        {"math", 0, 0, G_OPTION_ARG_FILENAME, &options->math,
         "Device maths: default, fast or portable", "MODE"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &options->check,
         "Stop kernels on the CPU at their first fault, and report it", NULL},
        {"no-libdevice", 0, 0, G_OPTION_ARG_NONE, &options->no_libdevice,
         "Use warpc's own maths on NVIDIA", NULL},
        {"header", 0, 0, G_OPTION_ARG_FILENAME, &options->header,
         "Write a header with the bundle and a launcher for each kernel", "FILE"},
        {"prefix", 0, 0, G_OPTION_ARG_FILENAME, &options->prefix,
         "Start the header's names with this (default: its file's name)", "NAME"},
        {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->includes,
         "Have the header include this one, for the types of parameters", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    WC_TRY(wc_parse_options(entries, argc, argv));
    if (*argc < 2)
        return wc_fail_usage("no input files");
    if (!options->output && !options->header)
        return wc_fail_usage("name the output with -o or --header");
    if (!options->header && (options->prefix || options->includes))
        return wc_fail_usage("--prefix and --include need --header");
    if (g_strcmp0(options->output, options->header) == 0)
        return wc_fail("-o and --header both name %s", options->output);
    return wc_check_outputs_differ(options->output, options->header);
}

static wc_status make_line(const struct pack_options *options, char *const *files, wc_cc_line *line)
{
    for (char **flags = options->flags; flags && *flags; flags++) {
        g_auto(GStrv) words = NULL;
        g_autoptr(GError) error = NULL;
        if (*g_strstrip(*flags) && !g_shell_parse_argv(*flags, NULL, &words, &error))
            return wc_fail("cannot read the flags: %s", error->message);
        if (words)
            WC_TRY(wc_cc_line_add(line, words));
    }
    const struct wc_argument *misplaced = wc_cc_line_last(
        line, WC_ROLE_INPUT | WC_ROLE_OUTPUT | WC_ROLE_NO_OBJECT | WC_ROLE_LANGUAGE);
    if (misplaced || wc_cc_line_has(line, "--emit") || wc_cc_line_has(line, "--targets"))
        return wc_fail("'%s' does not belong in --flags",
                       (misplaced ? misplaced : wc_cc_line_last(line, WC_ROLE_OWN))->word);
    if (options->math)
        WC_TRY(wc_cc_line_add(line, (char *[]){"--math", options->math, NULL}));
    if (options->check)
        WC_TRY(wc_cc_line_add(line, (char *[]){"--check", NULL}));
    if (options->no_libdevice)
        WC_TRY(wc_cc_line_add(line, (char *[]){"--no-libdevice", NULL}));
    /* It names the target of a dependency file. */
    char *product = options->output ? options->output : options->header;
    WC_TRY(wc_cc_line_add(line, (char *[]){"-o", product, NULL}));
    return wc_cc_line_add(line, files) || wc_replace_toolkit(line, false);
}

static wc_status check_inputs(const struct pack_options *options, const wc_cc_line *line)
{
    WC_EACH_ARGUMENT(input, line) {
        if (!(input->role & WC_ROLE_INPUT))
            continue;
        WC_TRY(wc_check_input(input));
        if (!(input->role & WC_ROLE_KERNEL_SOURCE) || wc_is_pipe(input->word))
            return wc_fail("%s is not a C file, nor CUDA or HIP", input->word);
        const struct wc_argument *last = wc_cc_line_last(line, WC_ROLE_KERNEL_SOURCE);
        if (!g_str_equal(wc_kernel_language(input), wc_kernel_language(last)))
            return wc_fail("%s and %s are in different languages", input->word, last->word);
    }
    if (wc_cc_line_last(line, WC_ROLE_DEPENDENCY) && wc_cc_line_count(line, WC_ROLE_SOURCE) > 1)
        return wc_fail("a dependency file can describe only one source");
    g_autofree char *folder = g_path_get_dirname(options->header ? options->header : ".");
    for (char **include = options->includes; include && *include; include++) {
        g_autofree char *neighbour = g_canonicalize_filename(folder, NULL);
        g_autofree char *path = g_canonicalize_filename(*include, neighbour);
        WC_TRY(wc_protect_input(path, options->header) || wc_protect_input(path, options->output));
    }
    return wc_protect_inputs(line, options->header);
}

static wc_status compile(const struct pack_options *options, wc_cc_line *line, GBytes **bundle)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autofree char *list = options->targets ? g_strjoinv(",", options->targets) : NULL;
    g_autofree char *targets = wc_expand_targets(list);
    g_autofree char *path = g_build_filename(scratch, "bundle.hipfb", NULL);
    struct wc_cc_build build = {.line = line, .targets = targets, .scratch = scratch};
    WC_TRY(wc_compile_bundle(&build, path));
    return wc_read_file(path, bundle);
}

static wc_status pack(const struct pack_options *options, char *const *files)
{
    g_autoptr(wc_cc_line) line = wc_cc_line_new();
    WC_TRY(make_line(options, files, line));
    WC_TRY(check_inputs(options, line));
    g_autoptr(GBytes) bundle = NULL;
    WC_TRY(compile(options, line, &bundle));

    g_autoptr(GString) header = g_string_new(NULL);
    if (options->header) {
        g_autofree char *name = g_path_get_basename(options->header);
        g_autofree char *stem = wc_replace_suffix(name, "");
        WC_TRY(wc_launcher_header(bundle, options->prefix ? options->prefix : stem,
                                  options->includes, header));
    }
    if (options->output)
        WC_TRY(wc_write_bytes(options->output, bundle));
    return options->header ? wc_write_file(options->header, header->str, header->len) : WC_OK;
}

int wc_pack_main(int argc, char **argv)
{
    struct pack_options options = {0};
    wc_status status = parse_options(&options, &argc, &argv);
    if (status == WC_OK)
        status = pack(&options, argv + 1);
    clear_options(&options);
    return status;
}
