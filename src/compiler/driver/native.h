/* The host's object files: the one that holds a bundle, and the linking of several into one. */
#ifndef WC_COMPILER_NATIVE_H
#define WC_COMPILER_NATIVE_H

#include "compiler/driver/build.h"

/* How the `struct wc_code` of a unit is defined. */
enum wc_code_linkage {
    WC_CODE_LOCAL,   /* the unit stands alone */
    WC_CODE_DEFAULT, /* it does unless a device link replaces it, since it has exports */
    WC_CODE_MISSING, /* a device link must replace it, since the unit has imports */
    WC_CODE_LINKED,  /* this is the result of a device link */
};

/* Writes one object file with the bundle, the CPU's code and `host_object`, which may be NULL. */
wc_status wc_write_object(const wc_build *build, enum wc_code_linkage linkage,
                          const char *host_object, const char *output);

/* The CPU's code as a shared library, for a bundle's host entry. NULL if there is no such code. */
wc_status wc_link_cpu_library(const wc_build *build, GBytes **library);

#endif
