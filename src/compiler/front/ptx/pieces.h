/* Takes a PTX text apart, and joins several, for the libcuda of `warpc exec`. */
#ifndef WC_COMPILER_PTX_PIECES_H
#define WC_COMPILER_PTX_PIECES_H

#include "compiler/front/ptx/module.h"

/* See abi/ptx_outline.h. `units` are from wc_ptx_units(). */
GBytes *wc_ptx_outline(const ptx_module *module, const GPtrArray *units);

/* One text for these modules. A private name that another module also has gets a suffix. So does a
 * weak definition of a name that an earlier module defined, whose uses thus mean that one. */
GBytes *wc_ptx_join(const GPtrArray *modules);

#endif
