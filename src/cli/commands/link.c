/* warpc link: runs another compiler's link command as `warpc cc` runs its own, for programs that
 * g++, gfortran or mpicc must link. CMake's warpc_add_kernels() uses it. */
#include "cli/build/link_step.h"
#include "cli/build/protect_inputs.h"
#include "cli/commands/commands.h"
#include "support/process.h"

int wc_link_main(int argc, char **argv)
{
    if (argc > 1 && (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"))) {
        wc_print_usage();
        return WC_OK;
    }
    char **words = argv + 1 + (argc > 1 && g_str_equal(argv[1], "--"));
    if (!words[0] || words[0][0] == '-')
        return wc_fail_usage("no compiler is named");
    g_autoptr(wc_cc_line) line = wc_cc_line_new();
    WC_TRY(wc_cc_line_add(line, words + 1));
    if (wc_cc_line_last(line, WC_ROLE_NO_LINK | WC_ROLE_NO_OBJECT))
        return wc_fail("this command links nothing; 'warpc cc' compiles");
    WC_TRY(wc_protect_inputs(line, wc_linked_output(line)));

    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autoptr(GPtrArray) command = wc_command(words[0], NULL);
    wc_command_add_all(command, words + 1);
    struct wc_cc_build build = {.line = line, .scratch = scratch};
    return wc_run_linker(&build, command, wc_linked_output(line));
}
