/* The host's architecture: its names, its calling convention, its memory and its vector units.
 * What needs code of its own, such as assembly, is in the other files whose names start like the
 * description's. */
#ifndef WC_ABI_HOST_H
#define WC_ABI_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* An instruction set that the fast tier is compiled for. */
struct wc_cpu_traits {
    const char *name, *features; /* as LLVM knows them */
    unsigned register_bits, register_count;
    unsigned least_masked_bytes; /* the smallest element that it loads and stores under a mask */
    bool has_fma, gathers;
    bool converts_longs;     /* vectors of 64-bit integers, to and from doubles */
    bool has_fine_estimates; /* of reciprocal roots, to 14 bits */
};

#ifdef __x86_64__
#include "abi/x86_64.h"
#else
#error "src/abi has no description of this architecture"
#endif

#endif
