/* --check: makes the CPU's kernels tell the runtime's checker what they do, as abi/check.h says. */
#ifndef WC_COMPILER_CHECK_CHECK_H
#define WC_COMPILER_CHECK_CHECK_H

#include "compiler/target.h"

/* Replaces the compilation's module by one with checks, which the CPU back end then compiles. */
wc_status wc_instrument(struct wc_compilation *compilation);

#endif
