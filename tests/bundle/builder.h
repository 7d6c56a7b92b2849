/* Writes bundles by hand, so that tests need no compiler and can make what none would. */
#ifndef WC_TESTS_BUILDER_H
#define WC_TESTS_BUILDER_H

#include "abi/manifest.h"

#include <stddef.h>

enum { BUILT_UNIT_ID = 42 };

/* Lists end at an item that is all zeros, and may be NULL. */

struct built_kernel {
    const char *name;
    const char *parameters; /* a letter each: i(nt), p(ointer) or f(unction) */
    uint32_t shared_bytes, max_threads, flags;
    const char *symbol; /* the name if NULL */
};

struct built_variable {
    const char *name;
    uint64_t size_bytes;
    uint32_t flags;
};

struct built_entry {
    const char *id;
    const void *bytes;
    size_t size_bytes; /* 0 for a text, with its NUL */
};

struct built {
    char *bytes; /* the caller frees them */
    size_t size_bytes;
};

/* The manifest is the last entry, and has one unit. */
struct built build_bundle(const struct built_kernel *kernels,
                          const struct built_variable *variables,
                          const struct built_entry *entries);

#endif
