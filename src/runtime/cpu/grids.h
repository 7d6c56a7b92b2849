/* Where the OS threads that run a cooperative launch meet, when its blocks wait at a grid barrier.
 */
#ifndef WC_RUNTIME_CPU_GRIDS_H
#define WC_RUNTIME_CPU_GRIDS_H

#include "runtime/core/backend.h"

/* Starts as zeros. */
struct wc_cpu_grid {
    atomic_uint claimed_ranges, arrivals, barriers_passed;
    atomic_bool has_lost_block; /* one has returned */
};

enum wc_cpu_grid_outcome { WC_GRID_MET, WC_GRID_LOST_BLOCK, WC_GRID_FAILED };

/* Waits for that many threads, until `failed` is set or a block is lost. */
enum wc_cpu_grid_outcome wc_cpu_meet(struct wc_cpu_grid *grid, unsigned threads,
                                     const atomic_bool *failed);

warpc_status wc_cpu_occupancy(const struct wc_launch *launch, unsigned *blocks);

#endif
