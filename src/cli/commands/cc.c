/* warpc cc: stands in for cc. Whatever makes no object file is left to clang. */
#include "cli/commands/cc.h"

#include "cli/build/cuda_line.h"
#include "cli/build/gcc_flags.h"
#include "cli/build/link_step.h"
#include "cli/build/protect_inputs.h"
#include "cli/build/targets.h"
#include "cli/commands/commands.h"
#include "support/process.h"

#include <stdio.h>

static void print_help(void)
{
    wc_print_usage();
    puts(
        "Options:\n"
        "  --targets=LIST   " WC_TARGETS_HELP " (default " WC_DEFAULT_TARGETS ")\n"
        "  --emit=KIND      Write the device code as ir, ptx or amdgcn, to standard output or -o\n"
        "  --gcc-flags      Ignore the flags for tuning, debugging and warnings that only gcc has");
    wc_print_compile_options();
    puts("\nCC_FLAGS are clang's: -c -o -I -D -O -g -std -W... -MD -fPIC -shared -l -L @FILE ...");
}

static bool is_for_clang_alone(const wc_cc_line *line)
{
    if (wc_cc_line_last(line, WC_ROLE_NO_OBJECT))
        return !wc_cc_line_has(line, "--emit");
    return !wc_cc_line_last(line, WC_ROLE_SOURCE | WC_ROLE_LINK_INPUT) &&
           (wc_cc_line_has(line, "-v") || wc_cc_line_last(line, WC_ROLE_HEADER));
}

static wc_status become_clang(const wc_cc_line *line)
{
    WC_TRY(wc_protect_inputs(line, NULL));
    g_autoptr(GPtrArray) command = wc_command(WC_CLANG, NULL);
    wc_cc_line_copy(line, ~(unsigned)(WC_ROLE_OWN | WC_ROLE_DROPPED | WC_ROLE_STEP), command);
    wc_add_header_flags(command);
    return wc_exec(command);
}

static wc_status check_arguments(const wc_cc_line *line, bool links)
{
    if (wc_cc_line_has(line, "--on"))
        return wc_fail("--on is for 'warpc run'; here, name the devices with --targets");
    if (!wc_cc_line_last(line, WC_ROLE_INPUT) &&
        !(links && (wc_cc_line_has(line, "-l") || wc_cc_line_has(line, "-Wl,"))))
        return wc_fail_usage("no input files");
    const char *output = wc_cc_line_value(line, "-o");
    if (output && !links && wc_cc_line_count(line, WC_ROLE_SOURCE) > 1)
        return wc_fail("-o names one file, but -c and --emit make one for each source");
    WC_EACH_ARGUMENT(argument, line) {
        if (!(argument->role & WC_ROLE_INPUT))
            continue;
        WC_TRY(wc_check_input(argument));
        if (wc_cc_line_has(line, "--emit") && !(argument->role & WC_ROLE_KERNEL_SOURCE))
            return wc_fail("--emit takes C files, and %s is not one", argument->word);
        if (argument->role == WC_ROLE_HEADER)
            wc_warn("%s is unused: a header is precompiled only if it stands alone",
                    argument->word);
        else if (argument->role == WC_ROLE_LINK_INPUT && !links)
            wc_warn("%s is unused, as nothing is linked", argument->word);
    }
    return WC_OK;
}

static wc_status check_steps_for_cuda(const wc_cc_line *line)
{
    WC_EACH_ARGUMENT(flag, line)
        if (flag->role == WC_ROLE_NO_OBJECT &&
            !g_strv_contains((const char *[]){"-E", "-M", "-MM", "-fsyntax-only", NULL},
                             flag->name))
            return wc_fail("%s is not supported for CUDA or HIP", flag->word);
    return WC_OK;
}

wc_status wc_build_line(wc_cc_line *line, wc_last_step *last_step)
{
    if (wc_cc_line_has(line, "--gcc-flags"))
        WC_TRY(wc_adapt_gcc_flags(line));
    const bool makes_no_object = is_for_clang_alone(line);
    if (makes_no_object && !(wc_uses_cuda(line) && wc_cc_line_last(line, WC_ROLE_SOURCE)))
        return become_clang(line);
    bool links = !makes_no_object && !wc_cc_line_has(line, "-c") && !wc_cc_line_has(line, "--emit");
    WC_TRY(wc_replace_toolkit(line, links) || check_arguments(line, links) ||
           (makes_no_object && check_steps_for_cuda(line)));

    g_autofree char *targets = wc_expand_targets(wc_cc_line_value(line, "--targets"));
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autoptr(GString) log = g_string_new(NULL);
    struct wc_cc_build build = {line, targets, scratch, log};
    if (links && !wc_cc_line_has(line, "-dumpdir")) {
        /* Coverage notes and the like go beside the output, not the temporary objects. */
        g_autofree char *prefix = g_strconcat(wc_linked_output(line), "-", NULL);
        WC_TRY(wc_cc_line_add(line, (char *[]){"-dumpdir", prefix, NULL}));
    }
    WC_TRY(wc_save_pipes(line) || wc_protect_inputs(line, links ? wc_linked_output(line) : NULL) ||
           (makes_no_object ? wc_preprocess_sources : wc_compile_sources)(&build));
    return links ? last_step(&build, wc_linked_output(line)) : WC_OK;
}

int wc_cc_main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(wc_cc_line) line = wc_cc_line_new();
    WC_TRY(wc_cc_line_add(line, argv + 1));
    if (wc_cc_line_has(line, "--help") || wc_cc_line_has(line, "-h")) {
        print_help();
        return WC_OK;
    }
    return wc_build_line(line, wc_link);
}
