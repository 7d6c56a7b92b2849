/* warpc ptx: compiles or describes PTX, through the cache. The libcuda of `warpc exec` calls it. */
#include "cli/build/convert.h"
#include "cli/commands/commands.h"

int wc_ptx_main(int argc, char **argv)
{
    g_autofree char *targets = NULL;
    g_autofree char *kernel = NULL;
    g_autofree char *output = NULL;
    gboolean describes = false, links = false, checks = false;
    const GOptionEntry options[] = {
        {"targets", 't', 0, G_OPTION_ARG_FILENAME, &targets, "Any of cpu, the default, and gfxNNN",
         "LIST"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &kernel,
         "Only this kernel or variable, and the kernels that share variables with it", "NAME"},
        {"describe", 0, 0, G_OPTION_ARG_NONE, &describes, "Check the PTX, and write no code", NULL},
        {"check", 0, 0, G_OPTION_ARG_NONE, &checks, "Have the CPU's code check for bugs", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The bundle to write", "FILE"},
        {"link", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &links,
         "Join texts that each end in a NUL, or with --describe check one of them", NULL},
        G_OPTION_ENTRY_NULL,
    };
    WC_TRY(wc_parse_options(options, &argc, &argv));
    if (argc != 2 || !output)
        return wc_fail_usage("name one file of PTX and the output");
    const char *chosen = targets ? targets : "cpu";
    const struct wc_jit_request request = {.command = "ptx",
                                           .targets = describes || links ? NULL : chosen,
                                           .kernel = kernel,
                                           .describes = describes,
                                           .links = links,
                                           .checks = checks};
    return wc_convert_through_cache(request, argv[1], output);
}
