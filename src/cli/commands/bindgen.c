/* warpc bindgen: hands over to a program of its own, since this one must start without libclang. */
#include "cli/commands/commands.h"
#include "support/files.h"
#include "support/process.h"

int wc_bindgen_main(int argc, char **argv)
{
    g_autofree char *program = wc_installed_path("lib/warpc/warpc-bindgen");
    g_autoptr(GPtrArray) command = wc_command(program, NULL);
    for (int i = 1; i < argc; i++)
        wc_command_add(command, argv[i], NULL);
    return wc_exec(command);
}
