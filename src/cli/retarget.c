/* warpc retarget: compiles the device IR that a bundle carries for other targets, through the
 * cache. The runtime calls it on a device that a program has no code for. */
#include "cli/cache.h"
#include "cli/commands.h"
#include "cli/compile.h"
#include "cli/jobs.h"
#include "cli/targets.h"
#include "support/process.h"

static wc_status compile(const char *input, GBytes *bundle, const char *targets,
                         const wc_cache_entry *entry, GBytes **result)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autofree char *output = g_build_filename(scratch, "output.hipfb", NULL);
    g_autoptr(wc_cc_line) line = wc_cc_line_new();
    g_autoptr(GString) log = g_string_new(NULL);
    struct wc_build build = {.line = line, .targets = targets};
    g_autoptr(GPtrArray) command = wc_compiler_command(&build, "retarget", output);
    wc_command_add(command, "--source", input, NULL);
    WC_TRY(wc_run_job(command, log));
    WC_TRY(wc_read_file(output, result));
    g_autoptr(GBytes) bundle_now = NULL;
    WC_TRY(wc_read_file(input, &bundle_now));
    if (g_bytes_equal(bundle_now, bundle)) /* else the key is not of what was compiled */
        wc_cache_store(entry, *result, log->str, NULL);
    return WC_OK;
}

int wc_retarget_main(int argc, char **argv)
{
    g_autofree char *list = NULL;
    g_autofree char *output = NULL;
    const GOptionEntry options[] = {
        {"targets", 't', 0, G_OPTION_ARG_FILENAME, &list, WC_TARGETS_HELP, "LIST"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The bundle to write", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    WC_TRY(wc_parse_options(options, &argc, &argv));
    if (argc != 2 || !list || !output)
        return wc_fail_usage("name one bundle, the targets and the output");
    if (wc_is_pipe(argv[1]))
        return wc_fail("cannot read %s: it is not a file", argv[1]);

    g_autoptr(GBytes) bundle = NULL;
    WC_TRY(wc_read_file(argv[1], &bundle));
    g_autofree char *targets = wc_expand_targets(list);
    g_autoptr(wc_cache_entry) entry = wc_cache_entry_new("bundle");
    wc_cache_key_compilers(entry);
    wc_cache_key_text(entry, targets);
    wc_cache_key_bytes(entry, bundle);
    g_autoptr(GBytes) result = wc_cache_load(entry);
    if (!result)
        WC_TRY(compile(argv[1], bundle, targets, entry, &result));
    return wc_write_bytes(output, result);
}
