/* Where a GPU's blocks meet at a grid barrier. Code that has such a barrier defines one variable
 * for all its kernels, so the runtime runs their launches one after another. */
#ifndef WC_ABI_GRID_H
#define WC_ABI_GRID_H

#include <stdint.h>

#define WC_GRID_SYMBOL "__warpc_grid"
#define WC_GRID_NOT_COOPERATIVE "a kernel with a grid barrier is launched as a cooperative one"

struct wc_grid_state {
    uint32_t arrivals;    /* the top bit changes at each barrier, and the rest is then 0 */
    uint32_t is_ordinary; /* the runtime sets it during a launch that is not cooperative */
};

#endif
