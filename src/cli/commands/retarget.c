/* warpc retarget: compiles the device IR that a bundle carries for other targets, through the
 * cache. The runtime calls it on a device that a program has no code for. */
#include "cli/build/convert.h"
#include "cli/build/targets.h"
#include "cli/commands/commands.h"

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

    g_autofree char *targets = wc_expand_targets(list);
    const struct wc_jit_request request = {.command = "retarget", .targets = targets};
    return wc_convert_through_cache(request, argv[1], output);
}
