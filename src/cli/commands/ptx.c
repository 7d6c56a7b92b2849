/* warpc ptx: compiles or describes PTX, through the cache. The libcuda of `warpc exec` calls it. */
#include "cli/build/compile.h"
#include "cli/build/convert.h"
#include "cli/commands/commands.h"
#include "support/process.h"

int wc_ptx_main(int argc, char **argv)
{
    g_autofree char *targets = NULL;
    g_autofree char *kernel = NULL;
    g_autofree char *output = NULL;
    g_autofree char *key = NULL;
    gboolean describes = false, checks = false;
    const GOptionEntry options[] = {
        {"targets", 't', 0, G_OPTION_ARG_FILENAME, &targets, "Any of cpu, the default, and gfxNNN",
         "LIST"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &kernel,
         "Only this kernel or variable, and the kernels that share variables with it", "NAME"},
        {"describe", 0, 0, G_OPTION_ARG_NONE, &describes, "Check the PTX, and write no code", NULL},
        {"check", 0, 0, G_OPTION_ARG_NONE, &checks, "Have the CPU's code check for bugs", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The bundle to write", "FILE"},
        {"key", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &key,
         "For dropin/cuda/modules/jit_cache.h", "HEX"},
        G_OPTION_ENTRY_NULL,
    };
    WC_TRY(wc_parse_options(options, &argc, &argv));
    if (argc != 2 || !output)
        return wc_fail_usage("name one file of PTX and the output");
    if (key && !g_regex_match_simple("^[0-9a-f]{32}$", key, G_REGEX_DOLLAR_ENDONLY, 0))
        return wc_fail_usage("--key is '%s', not 32 hexadecimal digits", key);

    g_autofree char *compiler = wc_installed_path(WC_COMPILER);
    g_autoptr(GPtrArray) command = wc_command(compiler, "ptx", NULL);
    if (describes)
        wc_command_add(command, "--describe", NULL);
    else
        wc_command_add(command, "--targets", targets ? targets : "cpu", NULL);
    if (checks)
        wc_command_add(command, "--check", NULL);
    if (kernel)
        wc_command_add(command, "--kernel", kernel, NULL);
    return wc_convert_through_cache(command, argv[1], output, key);
}
