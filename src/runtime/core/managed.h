/* A GPU keeps a program's variables where the host cannot reach them, so those that are managed
 * move when it is loaded. A module's are left to its loader, which may share them with others. */
#ifndef WC_RUNTIME_MANAGED_H
#define WC_RUNTIME_MANAGED_H

#include "runtime/core/program.h"

/* Sets their addresses in an image that no kernel uses yet. */
warpc_status wc_move_managed_variables(struct wc_image *image);
/* Also after a move that failed. */
void wc_free_managed_variables(struct wc_image *image);

#endif
