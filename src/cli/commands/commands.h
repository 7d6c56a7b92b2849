/* The one list of warpc's commands. Dispatch and help derive from it.
 *
 * A command NAME is `int wc_NAME_main(int argc, char **argv)` in a file beside this one.
 * argv[0] is its name, and it returns the exit status. */
#ifndef WC_CLI_COMMANDS_H
#define WC_CLI_COMMANDS_H

#include "support/status.h"

#include <glib.h>

/* clang-format off */
/*    name, synopsis, summary */
#define WC_COMMANDS(X)                                                                            \
    X(run, "[OPTIONS] [CC_FLAGS] FILE... [-- ARGUMENTS]",                                         \
      "Compile a program for the best device, and run it")                                        \
    X(cc, "[OPTIONS] [CC_FLAGS] FILE...", "Compile and link, in place of cc")                     \
    X(nvcc, "[OPTIONS] [NVCC_FLAGS] FILE...", "Compile and link CUDA, in place of nvcc")          \
    X(hipcc, "[OPTIONS] [HIPCC_FLAGS] FILE...", "Compile and link HIP, in place of hipcc")        \
    X(link, "COMPILER ARGUMENTS...", "Link with another compiler, adding what kernels need")      \
    X(pack, "FILE.c... -t LIST -o OUT.hipfb", "Compile kernels alone into a fat binary")          \
    X(retarget, "BUNDLE -t LIST -o OUT.hipfb",                                                    \
      "Compile a fat binary's device IR for other targets")                                       \
    X(inspect, "FILE", "List the targets and kernels in a fat binary, object or program")         \
    X(devices, "", "List the devices, and say why any is unusable")                               \
    X(bindgen, "HEADER --name NAME -o DIR [OPTIONS] [-- CLANG_FLAGS]",                            \
      "Make tables, a loader and formatters from a C header")                                     \
    X(trace, "[OPTIONS] -- COMMAND [ARGUMENTS]",                                                  \
      "Show a program's calls to the GPU libraries, or to any C library")                         \
    X(exec, "[--on cpu|amd] [--check] -- COMMAND [ARGUMENTS]",                                    \
      "Run a program for CUDA's driver API without an NVIDIA GPU")                                \
    X(ptx, "FILE.ptx -o OUT.hipfb", "Compile PTX into a fat binary for the CPU or AMD") \
    X(ptxas, "[PTXAS_FLAGS] FILE.ptx -o OUT", "Pass PTX on to 'warpc exec', in place of ptxas")   \
    /* The list ends here. */
/* clang-format on */

#define X(name, synopsis, summary) int wc_##name##_main(int argc, char **argv);
WC_COMMANDS(X)
#undef X

/* Prints the running command's synopsis and summary. */
void wc_print_usage(void);
/* Like wc_fail(), and adds the running command's synopsis. */
wc_status wc_fail_usage(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Takes the options in `entries` out of argv, and answers --help. Other words stay, from argv[1]
 * on. A "--" stays only if a word after it starts with a dash. */
wc_status wc_parse_options(const GOptionEntry *entries, int *argc, char ***argv);

#endif
