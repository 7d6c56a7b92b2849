/* How the fast CPU tier's code calls a region: the part of a kernel from its start or a barrier up
 * to the next barriers. The compiler generates regions, and sweep.c calls them. */
#ifndef WC_DEVICELIB_CPU_REGION_H
#define WC_DEVICELIB_CPU_REGION_H

#include "abi/cpu.h"

#include <stdbool.h>

enum wc_region_parameter {
    WC_REGION_BLOCK,
    WC_REGION_X, /* the ids of the first lane's thread; the others follow it along x */
    WC_REGION_Y,
    WC_REGION_Z,
    WC_REGION_MASK,       /* the lanes to run */
    WC_REGION_GROUP,      /* the state of a group of threads, in which each word lies across them */
    WC_REGION_SLOT,       /* the first lane's place in the group */
    WC_REGION_SHARED_IN,  /* what is live at the barrier and the same in the whole block */
    WC_REGION_SHARED_OUT, /* the same for the next barrier */
    WC_REGION_PARAMETER_COUNT
};

/* The result has a bit for each lane that stopped at a barrier, and above them two copies of the
 * barrier's number, the second inverted. Or-ing results keeps the copies apart only if they agree.
 */
typedef uint64_t wc_region_function(const struct wc_cpu_block *block, uint32_t x, uint32_t y,
                                    uint32_t z, uint32_t mask, char *group, uint64_t slot,
                                    const void *in, void *out);

#define WC_REGION_STOPS_AT(barrier) \
    ((uint64_t)(barrier) << 32 | (uint64_t)(~(barrier) & WC_BARRIER_MASK) << 48)
enum { WC_BARRIER_MASK = 0x7fff };
/* Added by a region in which these lanes did nothing, and nor would the later ones of their row. */
#define WC_REGION_IDLES (1ULL << 47)
/* From a region that expected all its lanes to act alike, and has changed nothing. */
#define WC_REGION_RETREATS UINT64_MAX

enum wc_sweep_flag {
    WC_SWEEP_STARTS = 1 << 0,      /* the kernel's first region */
    WC_SWEEP_CONTINUES = 1 << 1,   /* it may stop at a barrier */
    WC_SWEEP_BY_COLUMNS = 1 << 2,  /* y changes fastest, as suits work on a tile */
    WC_SWEEP_LINEAR = 1 << 3,      /* the block counts as one row, and x is the place in it */
    WC_SWEEP_ALL_LIVE = 1 << 4,    /* all threads meet the same barriers, so they need no masks */
    WC_SWEEP_MAY_PART = 1 << 5,    /* each thread notes its barrier, so they may wait at several */
    WC_SWEEP_WHOLE_WARPS = 1 << 6, /* but a warp's lanes may not */
};

/* What a sweep returns if its threads have parted. */
enum { WC_BARRIERS_DIFFER = WC_BARRIER_MASK };

/* The state of a kernel with barriers starts with a mask of live lanes for each group. */
enum { WC_LIVE_MASK_BYTES = 1024 * sizeof(uint32_t) };

/* For parting.c. Only the first member needs a value, false, when a block starts. */
struct wc_parting {
    bool is_parted;
    _Alignas(uint32_t) uint8_t waiting[WC_LIVE_MASK_BYTES]; /* for their turn to leave a barrier */
    uint8_t arrived[WC_LIVE_MASK_BYTES];                    /* at the next */
};

#endif
