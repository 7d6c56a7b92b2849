/* PTX, from its text to kernels that can be launched. Loading only checks and describes it. A unit,
 * which is the kernels that share variables, is compiled when one of its parts is first used. */
#ifndef WC_DROPIN_MODULE_H
#define WC_DROPIN_MODULE_H

#include "abi/ptx_outline.h"
#include "bundle/manifest.h"
#include "dropin/cuda/core/driver.h"

#include <pthread.h>

/* The caller's JIT options. They are read again when results are reported. */
struct wc_jit_options {
    unsigned count;
    CUjit_option *names;
    void **values;
    const char *source_name; /* for messages, or NULL */
};

struct wc_ptx_unit {
    pthread_mutex_t compiling; /* keeps other threads from compiling the same unit */
    void *_Atomic bundle;      /* NULL until it is compiled */
    size_t size_bytes;
};

struct wc_ptx_variable {
    UT_hash_handle by_name;
};

/* Checked PTX. Each module of it holds a reference. */
struct wc_ptx {
    unsigned references;
    char *text;
    void *description; /* a bundle with the manifest and the outline */
    struct wc_manifest manifest;
    const struct wc_outline_header *outline;
    struct wc_ptx_unit *units;
    struct wc_ptx_variable *variables, *variable_names; /* in the manifest's order; a table */
};

CUresult wc_check_jit_options(const struct wc_jit_options *options);
/* The caller frees *text. */
CUresult wc_read_image(const char *path, void **text, size_t *size_bytes);
void wc_ptx_release(struct wc_ptx *ptx);
/* Sets the variable's index in the manifest, if there is one. */
bool wc_ptx_find_variable(const struct wc_ptx *ptx, const char *name, uint32_t *index);
bool wc_ptx_is_managed(const struct wc_ptx *ptx, const char *variable);

/* These let go of the driver's lock while the compiler runs, so no object may be used after them.
 * `options` may be NULL. */
CUresult wc_ptx_open(const void *image, const struct wc_jit_options *options, struct wc_ptx **ptx);
CUresult wc_ptx_open_file(const char *path, const struct wc_jit_options *options,
                          struct wc_ptx **ptx);
/* Checks one input of a link, which may use what it does not define. */
CUresult wc_ptx_check_input(const char *text, const struct wc_jit_options *options);
/* Makes one text of checked inputs, each of which ends in a NUL. The caller frees it. */
CUresult wc_ptx_link(const char *texts, size_t size_bytes, const struct wc_jit_options *options,
                     char **joined);
CUresult wc_ptx_compile(struct wc_ptx *ptx, uint32_t unit);
/* Compiles the unit of a CUfunction or CUkernel, as must precede the use of its code. A handle that
 * is neither is left for the caller to refuse. */
CUresult wc_compile_function(const void *handle);

/* What cuFuncSetBlockShape() and its kin have set. */
struct wc_old_launch {
    unsigned block[3], shared_bytes;
    size_t argument_bytes;
    char arguments[4096];
};

struct wc_cu_function {
    struct wc_object object;
    UT_hash_handle by_name;
    struct wc_cu_module *module;
    const char *name;
    uint32_t index, unit;
    struct wc_manifest_kernel kernel;
    int max_dynamic_shared_bytes, carveout;
    uint32_t own_settings;            /* a bit for each attribute that overrides its kernel's */
    struct wc_old_launch *old_launch; /* NULL until it is used */
};

/* One without a context stands for a library, and its functions are CUkernels. */
struct wc_cu_module {
    struct wc_object object;
    struct wc_ptx *ptx;
    CUlibrary library; /* NULL if the program loaded it itself */
    struct wc_list functions;
    struct wc_cu_function *names;
    warpc_module **units;     /* NULL until compiled */
    void **moved;             /* by variable: the managed memory that holds it on a GPU, or NULL */
    struct wc_list variables; /* handles of the allocations that stand for them */
};

struct wc_cu_library {
    struct wc_object object;
    struct wc_cu_module *kernels;
    struct wc_list modules; /* handles, of which some went with their contexts */
};

/* Takes a reference to `ptx`. */
struct wc_cu_module *wc_module_new(struct wc_ptx *ptx, struct wc_api_context *context);
CUresult wc_module_function(struct wc_cu_module *module, const char *name, void **handle);
CUresult wc_module_list_functions(const struct wc_cu_module *module, void **handles,
                                  unsigned count);
/* Loads it if this is its unit's first use in the module. It has been compiled. */
CUresult wc_function_code(const struct wc_cu_function *function, warpc_module **code);
bool wc_function_is_compiled(const struct wc_cu_function *function);
struct wc_manifest_parameter wc_function_parameter(const struct wc_cu_function *function,
                                                   size_t index);
unsigned wc_function_max_threads(const struct wc_cu_function *function);

/* The library's module in a context, which is loaded on first use. */
struct wc_cu_module *wc_library_module(struct wc_cu_library *library,
                                       struct wc_api_context *context);
/* The function in `context` that a CUfunction or a CUkernel stands for. */
CUresult wc_function_in(struct wc_api_context *context, const void *handle,
                        struct wc_cu_function **function);

#endif
