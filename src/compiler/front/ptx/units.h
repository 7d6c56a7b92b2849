/* Sorts a module's kernels and variables into units that can be compiled apart, and describes
 * them. A variable must exist once, and a function pointer is good only in the code that made it,
 * so whatever shares either is in one unit. */
#ifndef WC_COMPILER_PTX_UNITS_H
#define WC_COMPILER_PTX_UNITS_H

#include "compiler/front/ptx/module.h"
#include "compiler/ir/program.h"

/* An array of units, each an array of its kernels' and variables' symbols. The caller frees it. */
GPtrArray *wc_ptx_units(const ptx_module *module);

/* A compiler's own constant, of which each unit may have a copy. */
bool wc_ptx_is_literal(const struct ptx_symbol *symbol);

/* The symbols, and all that they name in turn. The caller frees the array. */
GPtrArray *wc_ptx_reach(struct ptx_symbol *const *symbols, size_t count);

/* Adds the unit to the program's manifest. Errors name `path`. */
wc_status wc_ptx_describe(wc_program *program, const GPtrArray *unit, const char *path);

/* Code finds a managed variable through a pointer, so that copies of a unit can share one. The
 * pointer is a variable with this after the name. */
#define PTX_MANAGED_POINTER_SUFFIX ".address"

#endif
