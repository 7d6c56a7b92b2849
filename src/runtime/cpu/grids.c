#include "runtime/cpu/grids.h"

#include "runtime/core/program.h"
#include "runtime/cpu/machine.h"
#include "runtime/cpu/queue.h"

#include <sched.h>
#include <sys/param.h>

enum { SPINS_A_YIELD = 256, RESIDENT_THREADS = 32768, MAX_RESIDENT_BLOCKS = 256 };

enum wc_cpu_grid_outcome wc_cpu_meet(struct wc_cpu_grid *grid, unsigned threads,
                                     const atomic_bool *failed)
{
    const unsigned passed = grid->barriers_passed;
    if (++grid->arrivals == threads) {
        grid->arrivals = 0;
        grid->barriers_passed++;
    }
    for (unsigned spins = 1;; spins++) {
        /* Read first, since a block may return as soon as this barrier is passed. */
        const bool has_lost_block = grid->has_lost_block;
        if (grid->barriers_passed != passed)
            return WC_GRID_MET;
        if (*failed || wc_cpu_queue_is_halted())
            return WC_GRID_FAILED;
        if (has_lost_block)
            return WC_GRID_LOST_BLOCK;
        wc_cpu_relax();
        if (spins % SPINS_A_YIELD == 0)
            sched_yield();
    }
}

/* Blocks with a grid barrier take turns on a thread, so the CPU holds as many as a small GPU. That
 * serves programs which never ask. Any other block keeps its thread until it ends. */
warpc_status wc_cpu_occupancy(const struct wc_launch *launch, unsigned *blocks)
{
    const struct wc_function *function = launch->function;
    const unsigned threads = launch->block[0] * launch->block[1] * launch->block[2];
    *blocks = function->kernel.flags & WC_KERNEL_GRID_BARRIER
                  ? howmany(MIN(RESIDENT_THREADS / threads, MAX_RESIDENT_BLOCKS),
                            function->context->device->info.multiprocessors)
                  : 1;
    return WARPC_SUCCESS;
}
