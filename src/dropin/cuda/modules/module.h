/* PTX, from its text to kernels that can be launched. Loading only checks and describes it. A unit,
 * which is the kernels that share variables, is compiled when one of its parts is first used. */
#ifndef WC_DROPIN_MODULE_H
#define WC_DROPIN_MODULE_H

#include "bundle/manifest.h"
#include "dropin/cuda/core/driver.h"

/* The caller's JIT options. They are read again when results are reported. */
struct wc_jit_options {
    unsigned count;
    CUjit_option *names;
    void **values;
    const char *source_name; /* for messages, or NULL */
};

/* Checked PTX. Each module of it holds a reference. */
struct wc_ptx {
    unsigned references;
    char *text;
    const char *first_managed; /* in `text`, or NULL */
    void *description;         /* a bundle with only the manifest */
    struct wc_manifest manifest;
};

CUresult wc_check_jit_options(const struct wc_jit_options *options);
/* Refuses what is not PTX, and says why. `options` may be NULL here and below. */
CUresult wc_check_image(const void *image, const struct wc_jit_options *options);
/* Checks one input of a link, which may use what it does not define. */
CUresult wc_ptx_check_input(const char *text, const struct wc_jit_options *options);
CUresult wc_ptx_open(const void *image, const struct wc_jit_options *options, struct wc_ptx **ptx);
CUresult wc_ptx_open_file(const char *path, const struct wc_jit_options *options,
                          struct wc_ptx **ptx);
/* The caller frees *text. */
CUresult wc_read_image(const char *path, void **text, size_t *size_bytes);
/* The number in its .target, such as 75. */
int wc_ptx_target(const char *text);
bool wc_ptx_is_managed(const struct wc_ptx *ptx, const char *variable);
void wc_ptx_release(struct wc_ptx *ptx);
/* Makes one module of the checked inputs of a link. The caller frees it. */
char *wc_link_texts(const struct wc_list *texts);
/* Compiles the unit that holds the kernel or variable. */
CUresult wc_ptx_compile(const struct wc_ptx *ptx, const char *name, warpc_module **code);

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
    uint32_t index;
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
    struct wc_list variables; /* handles of the allocations that stand for them */
};

struct wc_cu_library {
    struct wc_object object;
    struct wc_cu_module *kernels;
    struct wc_list modules; /* handles, of which some went with their contexts */
};

/* Takes a reference to `ptx`. */
struct wc_cu_module *wc_module_new(struct wc_ptx *ptx, struct wc_cu_context *context);
CUresult wc_module_function(struct wc_cu_module *module, const char *name, void **handle);
CUresult wc_module_list_functions(const struct wc_cu_module *module, void **handles,
                                  unsigned count);
/* Compiles it if this is its unit's first use. */
CUresult wc_function_code(const struct wc_cu_function *function, warpc_module **code);
bool wc_function_is_compiled(const struct wc_cu_function *function);
struct wc_manifest_parameter wc_function_parameter(const struct wc_cu_function *function,
                                                   size_t index);
unsigned wc_function_max_threads(const struct wc_cu_function *function);

/* The library's module in a context, which is loaded on first use. */
struct wc_cu_module *wc_library_module(struct wc_cu_library *library,
                                       struct wc_cu_context *context);
/* The function in `context` that a CUfunction or a CUkernel stands for. */
CUresult wc_function_in(struct wc_cu_context *context, const void *handle,
                        struct wc_cu_function **function);

#endif
