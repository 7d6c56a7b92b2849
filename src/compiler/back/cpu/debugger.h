/* With -g -O0, the CPU's kernels are compiled for a debugger. */
#ifndef WC_COMPILER_CPU_DEBUGGER_H
#define WC_COMPILER_CPU_DEBUGGER_H

#include "compiler/target.h"

/* Changes or replaces the module of a compilation that has passed its checks. */
void wc_prepare_for_debugger(struct wc_compilation *compilation);

#endif
