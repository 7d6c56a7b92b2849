/* The device linker: makes one program of several, before any target is chosen. */
#ifndef WC_COMPILER_LINK_H
#define WC_COMPILER_LINK_H

#include "compiler/ir/program.h"

/* `parts` is from wc_programs_new(), and not empty. On success the first has become the whole,
 * which has no imports, and the others are gone. */
wc_status wc_link_programs(GPtrArray *parts);

#endif
