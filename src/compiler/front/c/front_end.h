/* The C front end. clang parses a file for the host's ABI. What its kernels reach becomes a program
 * in device IR, and the rest an object in which each kernel's body is a launch stub. */
#ifndef WC_COMPILER_C_FRONT_END_H
#define WC_COMPILER_C_FRONT_END_H

#include "compiler/ir/program.h"
#include "compiler/options.h"

/* Owns its modules and tables. */
typedef struct wc_source {
    const struct wc_options *options;
    const char *path;
    LLVMModuleRef host;
    wc_program *program;
    /* The rest is the front end's own. */
    GHashTable *marks;    /* name in the IR -> struct wc_mark */
    GPtrArray *kernels;   /* struct wc_mark, in the program's order */
    GPtrArray *variables; /* likewise */
    bool has_references;  /* to textures or surfaces, in CUDA source */
    GHashTable *repaired; /* of CUDA: a file's name -> the GString that clang reads instead */
} wc_source;

wc_status wc_parse_source(const struct wc_options *options, const char *path, wc_source **source);
void wc_source_free(wc_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_source, wc_source_free)

extern const struct wc_pipeline wc_c_pipeline;

bool wc_has_device_code(const wc_source *source);

/* Writes the host's object, with or without device code. Changes source->host. */
wc_status wc_compile_host(wc_source *source, const char *output);

#endif
