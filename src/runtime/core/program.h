/* A bundle with its manifest, and what each context has loaded of it. Loading is lazy and happens
 * once a context. What is loaded is published in lists that only grow, so readers take no lock. */
#ifndef WC_RUNTIME_PROGRAM_H
#define WC_RUNTIME_PROGRAM_H

#include "abi/unit.h"
#include "bundle/bundle.h"
#include "bundle/manifest.h"
#include "runtime/core/backend.h"

#include <pthread.h>
#include <stdatomic.h>

/* A program in one context. */
struct wc_image {
    struct wc_image *next;
    struct wc_loaded_program *program;
    struct wc_context *context;
    void *handle;                /* the back end's */
    _Atomic(void *) variables[]; /* addresses, as far as they are known */
};

/* A kernel in one context. */
struct wc_function {
    struct wc_function *next;
    struct wc_context *context;
    struct wc_image *image;
    const char *name;
    uint32_t index;
    struct wc_manifest_kernel kernel;
    size_t argument_bytes; /* to the end of the last parameter that has any */
    bool takes_pointers, takes_functions;
    uint32_t first_pointer, end_pointer; /* the manifest's, which lie within its structs */

    void *handle; /* the back end's */
    uint32_t max_threads;
    uint32_t static_shared_bytes;
    atomic_bool allows_large_shared; /* the driver has been told */
    void *captured_as;               /* the handle by which graphs know it, or NULL */
};

struct wc_loaded_program {
    struct wc_loaded_program *prev, *next;
    const struct wc_code *code; /* NULL for a module */
    unsigned references;
    struct wc_bundle bundle;
    struct wc_manifest manifest;
    pthread_mutex_t loading;
    _Atomic(struct wc_image *) images;
    _Atomic(struct wc_function *) functions[]; /* a list for each kernel */
};

/* The caller keeps the bytes until it has released the program. */
warpc_status wc_program_open(const void *bundle, size_t size_bytes,
                             struct wc_loaded_program **program);
/* Units with the same code get the same program. */
warpc_status wc_program_share(const struct wc_code *code, struct wc_loaded_program **program);
/* The last release waits for the program's launches and unloads it everywhere. Accepts NULL. */
void wc_program_release(struct wc_loaded_program *program);

warpc_status wc_program_load_function(struct wc_loaded_program *program, uint32_t index,
                                      struct wc_context *context, struct wc_function **function);
warpc_status wc_program_variable(struct wc_loaded_program *program, uint32_t index,
                                 struct wc_context *context, void **address);

static inline struct wc_function *wc_program_loaded_function(struct wc_loaded_program *program,
                                                             uint32_t index,
                                                             const struct wc_context *context)
{
    struct wc_function *function = program->functions[index];
    while (function && function->context != context)
        function = function->next;
    return function;
}

/* The error for a device that none of the entries fits. `target` is what --targets lacked. */
warpc_status wc_program_lacks(const struct wc_image *image, const char *target, const char *detail);

#endif
