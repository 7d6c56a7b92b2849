/* Does by hand what the compiler does for a file of kernels, against src/abi. */
#ifndef WC_TESTS_RUNTIME_HANDMADE_H
#define WC_TESTS_RUNTIME_HANDMADE_H

#include "abi/cpu.h"
#include "abi/unit.h"
#include "builder.h"

#include <warpc.h>

/* A unit with one kernel, named "handmade", and one variable, "counter". */
struct handmade {
    struct wc_cpu_kernel kernel;
    struct wc_cpu_vector_kernel variants[WC_CPU_VARIANT_COUNT];
    struct built_kernel listed;
    const struct built_entry *entries;
};

/* Replaces the unit of an earlier call. */
void register_handmade(struct handmade unit);

/* The kernel's stub, and its arguments. */
void handmade(void *data, int value);
struct handmade_arguments {
    void *data;
    int value;
};

extern int counter[4]; /* the shadow */

static inline const struct handmade_arguments *arguments_of(const struct wc_cpu_block *block)
{
    return block->arguments;
}

#endif
