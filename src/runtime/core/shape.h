/* Turns a user's configuration into the grid and block of a launch. */
#ifndef WC_RUNTIME_SHAPE_H
#define WC_RUNTIME_SHAPE_H

#include "runtime/core/program.h"

/* Fills in *launch for launch->function, or says which limit of the device or the kernel is
 * exceeded. If there is nothing to run, grid[0] is 0. */
warpc_status wc_shape_launch(const warpc_config *config, struct wc_launch *launch);

#endif
