/* warpc nvcc and warpc hipcc: stand in for those compilers, as `warpc cc` with other flags. */
#include "cli/build/archive.h"
#include "cli/build/cuda_line.h"
#include "cli/build/device_link.h"
#include "cli/build/link_step.h"
#include "cli/build/nvcc_chips.h"
#include "cli/build/nvcc_flags.h"
#include "cli/commands/cc.h"
#include "cli/commands/commands.h"
#include "support/process.h"

#include <stdio.h>
#include <string.h>

static void print_help(const wc_cc_line *line)
{
    wc_print_usage();
    puts("Options:\n"
         "  --targets=LIST   Any of cpu, sm_NN, gfxNNN and native, in place of the CPU and the "
         "GPUs\n"
         "                   that -arch, -gencode and --offload-arch name");
    wc_print_compile_options();
    puts(line->dialect == WC_DIALECT_NVCC
             ? "\nNVCC_FLAGS are nvcc's: -c -o -I -D -O -g -G -std -arch -gencode -Xcompiler -rdc "
               "..."
             : "\nHIPCC_FLAGS are hipcc's: -c -o -I -D -O -g -std --offload-arch -fgpu-rdc ...");
}

static void print_version(const wc_cc_line *line)
{
    const bool is_nvcc = line->dialect == WC_DIALECT_NVCC;
    printf("warpc " WC_VERSION ", which is not %s's compiler. It stands in for:\n",
           is_nvcc ? "NVIDIA" : "AMD");
    /* Build systems know the compilers by these words. */
    puts(is_nvcc ? "nvcc: NVIDIA (R) Cuda compiler driver\n"
                   "Cuda compilation tools, release " WC_CUDA_RELEASE ", V" WC_CUDA_RELEASE ".0"
                 : "HIP version: 6.0.0");
}

static wc_status list_chips(const char *prefix)
{
    g_autofree char *compiler = wc_installed_path(WC_COMPILER);
    g_autofree char *list = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, (char *[]){compiler, "targets", NULL}, NULL, G_SPAWN_DEFAULT, NULL,
                      NULL, &list, NULL, NULL, &error))
        return wc_fail("cannot list the targets: %s", error->message);
    g_auto(GStrv) names = g_strsplit(list, "\n", -1);
    for (char **name = names; *name; name++)
        if (wc_matches("^sm_[0-9]+$", *name))
            printf("%s%s\n", prefix, *name + strlen("sm_"));
    return WC_OK;
}

/* CMake learns from nvcc's -v where the toolkit is, which chip is the default, what another
 * language's link must add, and what links CUDA alone. It gives a library a run path only if it has
 * the form -l/PATH. */
static void describe_toolkit(void)
{
    g_autofree char *root = wc_installed_path(WC_CUDA_ROOT);
    g_autofree char *headers = wc_installed_path(WC_CUDA_HEADERS);
    g_autofree char *libraries = wc_installed_path(WC_CUDA_LIBRARIES);
    g_autofree char *cuda_runtime = wc_installed_path(WC_CUDA_RUNTIME);
    g_autofree char *runtime = wc_installed_path(WC_RUNTIME);
    fprintf(stderr,
            "#$ TOP=%s\n"
            "#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n"
            "#$ INCLUDES=\"-I%s\"\n"
            "#$ LIBRARIES=\"-L%s\"\n"
            "#$ default -arch compute_" WC_OLDEST_NVIDIA_CHIP "\n"
            "ld \"-L%s\" \"-l%s\" \"-l%s\"\n"
            "#$ \"%s/bin/nvcc\" \"-L%s\" -lcudart\n",
            root, root, headers, libraries, libraries, cuda_runtime, runtime, root, libraries);
}

static wc_status run_program(const wc_cc_line *line)
{
    g_autofree char *path = g_canonicalize_filename(wc_linked_output(line), NULL);
    g_autoptr(GPtrArray) command = wc_command(path, NULL);
    WC_EACH_ARGUMENT(argument, line)
        if (g_strcmp0(argument->name, WC_NVCC_RUN_ARGUMENT) == 0)
            wc_command_add(command, argument->value, NULL);
    return wc_exec(command);
}

/* A program gives the driver a cubin's bytes and no size, so PTX in its place must end itself. */
static wc_status end_with_nul(const char *path)
{
    g_autoptr(GBytes) text = NULL;
    if (!path || wc_is_pipe(path))
        return WC_OK;
    return wc_read_file(path, &text) ||
           wc_write_file(path, g_bytes_get_data(text, NULL), g_bytes_get_size(text) + 1);
}

static wc_status build(wc_cc_line *line)
{
    const bool archives = wc_cc_line_has(line, WC_NVCC_ARCHIVE);
    const bool links_device = wc_cc_line_has(line, WC_NVCC_DEVICE_LINK);
    const bool runs = wc_cc_line_has(line, WC_NVCC_RUN);
    const bool stops_early = wc_cc_line_last(line, WC_ROLE_NO_LINK | WC_ROLE_NO_OBJECT) ||
                             wc_cc_line_has(line, "--emit");
    if (archives + links_device + runs + stops_early > 1)
        return wc_fail("-lib, -dlink and -run go neither together nor with -c, -E, -M or -ptx");
    if ((archives || links_device) && !wc_cc_line_has(line, "-o"))
        WC_TRY(wc_cc_line_add(line, (char *[]){"-o", archives ? "a.a" : "a_dlink.o", NULL}));
    if (archives)
        return wc_build_line(line, wc_make_archive);
    if (links_device)
        return wc_build_line(line, wc_link_device_code_alone);
    WC_TRY(wc_build_line(line, wc_link));
    if (wc_cc_line_has(line, WC_NVCC_MODULE))
        return end_with_nul(wc_cc_line_value(line, "-o"));
    return runs ? run_program(line) : WC_OK;
}

static int stand_in(enum wc_dialect dialect, char **argv)
{
    g_autoptr(wc_cc_line) line = wc_cc_line_new();
    line->dialect = dialect;
    WC_TRY(wc_read_nvcc_line(line, argv + 1));
    if (wc_cc_line_has(line, "--help") || wc_cc_line_has(line, "-h")) {
        print_help(line);
        return WC_OK;
    }
    if (wc_cc_line_has(line, WC_NVCC_VERSION)) {
        print_version(line);
        return WC_OK;
    }
    if (wc_cc_line_has(line, WC_NVCC_LIST_CHIPS))
        return list_chips(wc_cc_line_value(line, WC_NVCC_LIST_CHIPS));
    if (wc_cc_line_has(line, WC_NVCC_VERBOSE))
        describe_toolkit();
    return build(line);
}

int wc_nvcc_main(G_GNUC_UNUSED int argc, char **argv)
{
    return stand_in(WC_DIALECT_NVCC, argv);
}

int wc_hipcc_main(G_GNUC_UNUSED int argc, char **argv)
{
    return stand_in(WC_DIALECT_HIPCC, argv);
}
