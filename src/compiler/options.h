/* What the CLI asks of warpc-compiler. */
#ifndef WC_COMPILER_OPTIONS_H
#define WC_COMPILER_OPTIONS_H

#include "compiler/ir/meaning.h"
#include "support/status.h"

#include <glib.h>
#include <stdbool.h>

enum wc_emit { WC_EMIT_CODE, WC_EMIT_IR, WC_EMIT_PTX, WC_EMIT_AMDGCN };

enum wc_language { WC_LANGUAGE_C, WC_LANGUAGE_CUDA, WC_LANGUAGE_HIP };

/* Whether kernels are built for a debugger. Unless it is stated, -g and -O decide. */
enum wc_kernel_debug { WC_DEBUG_UNSTATED, WC_DEBUG_NO, WC_DEBUG_YES };

struct wc_options {
    GPtrArray *targets; /* struct wc_target, each once */
    char **sources;     /* lists of words end in NULL, or are NULL */
    char **clang_flags;
    char **dependency_flags;
    char *output;
    char *pass;
    char *kernel;
    gboolean describe, link;
    struct wc_meaning meaning; /* for the C front end to record: later steps ask the module */
    enum wc_language language;
    gboolean is_relocatable; /* CUDA's device code may use other files', and they its */
    enum wc_kernel_debug kernel_debug;
    enum wc_emit emit;
    gboolean remarks;
    gboolean check;
    bool host_is_optimised; /* the last -O flag is not -O0 */
    bool has_debug_info;    /* -g */
    const char *scratch;    /* a folder that is removed at exit */
};

/* With -g and no optimisation, kernels on the CPU are compiled for a debugger, not for speed. */
static inline bool wc_is_debug_build(const struct wc_options *options)
{
    if (options->kernel_debug != WC_DEBUG_UNSTATED)
        return options->kernel_debug == WC_DEBUG_YES;
    return options->has_debug_info && !options->host_is_optimised;
}

/* The path of a file in the scratch folder. The caller frees it. */
char *wc_scratch_path(const struct wc_options *options, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* Takes the options out of the command line, and leaves the action in argv[1]. */
wc_status wc_read_options(int argc, char **argv, struct wc_options *options);

#endif
