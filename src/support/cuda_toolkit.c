#include "support/cuda_toolkit.h"

#include <glib.h>
#include <stdlib.h>

static char *toolkit_root(void)
{
    static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *root = g_getenv(variables[i]);
        if (root && *root)
            return g_strdup(root);
    }
    g_autofree char *on_path = g_find_program_in_path("ptxas");
    g_autofree char *ptxas = on_path ? realpath(on_path, NULL) : NULL;
    return ptxas ? g_canonicalize_filename("../..", ptxas) : g_strdup("/usr/local/cuda");
}

static char *find_in_toolkit(const char *relative_path)
{
    g_autofree char *root = toolkit_root();
    g_autofree char *path = g_build_filename(root, relative_path, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

char *wc_find_ptxas(void)
{
    return find_in_toolkit("bin/ptxas");
}

char *wc_find_libdevice(void)
{
    char *path = find_in_toolkit("nvvm/libdevice/libdevice.10.bc");
    /* Debian's package has /usr for its root. */
    return path ? path : find_in_toolkit("lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc");
}
