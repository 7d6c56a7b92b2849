/* warpc exec: becomes the command, with warpc's libcuda.so.1 and libnvidia-ml.so.1 first on the
 * library path. */
#include "cli/commands/commands.h"
#include "dropin/common/identity.h"
#include "support/files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static wc_status put_libraries_first(void)
{
    g_autofree char *folder = wc_installed_path("lib/warpc/exec");
    g_autofree char *driver = g_build_filename(folder, "libcuda.so.1", NULL);
    if (!g_file_test(driver, G_FILE_TEST_EXISTS))
        return wc_fail("this warpc was built without the headers of CUDA 13, so it has no %s",
                       driver);
    if (strpbrk(folder, ":;"))
        return wc_fail("LD_LIBRARY_PATH cannot hold %s, as it has a colon or a semicolon", folder);
    const char *others = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *path = g_strjoin(":", folder, others && *others ? others : NULL, NULL);
    g_setenv("LD_LIBRARY_PATH", path, true);
    return WC_OK;
}

/* The options end at "--" or at the first word that is neither one of them nor the value of --on.
 */
static int count_own_words(int argc, char **argv)
{
    int count = 1;
    while (count < argc && argv[count][0] == '-' && !g_str_equal(argv[count], "--"))
        count += g_str_equal(argv[count], "--on") ? 2 : 1;
    return MIN(count, argc);
}

int wc_exec_main(int argc, char **argv)
{
    g_autofree char *device = NULL;
    gboolean checks = false;
    const GOptionEntry options[] = {
        {"on", 0, 0, G_OPTION_ARG_STRING, &device, "Run kernels on cpu, the default, or amd[:N]",
         "DEVICE"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &checks,
         "Stop at a kernel's first bad access, race or divergent barrier", NULL},
        G_OPTION_ENTRY_NULL,
    };
    int own_count = count_own_words(argc, argv);
    char **command = argv + own_count + (own_count < argc && g_str_equal(argv[own_count], "--"));
    WC_TRY(wc_parse_options(options, &own_count, &argv));
    if (!*command)
        return wc_fail_usage("name a command to run");
    if (device && !g_regex_match_simple("^(cpu|amd(:[0-9]+)?)$", device, 0, 0))
        return wc_fail_usage("--on is '%s', not cpu or amd[:N]", device);
    if (checks && device && !g_str_equal(device, "cpu"))
        return wc_fail_usage("--check runs kernels on the CPU, not on %s", device);

    WC_TRY(put_libraries_first());
    g_setenv(WC_EXEC_VARIABLE, device ? device : "cpu", true);
    if (checks)
        g_setenv(WC_EXEC_CHECK_VARIABLE, "1", true);
    else
        g_unsetenv(WC_EXEC_CHECK_VARIABLE);
    execvp(command[0], command);
    int error = errno;
    wc_fail("cannot run %s: %s", command[0], g_strerror(error));
    return error == ENOENT ? 127 : 126;
}
