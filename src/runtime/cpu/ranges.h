/* Shares out a launch's blocks. They are split into ranges, each claimed in order and in chunks. A
 * thread starts on the range that it had in the last launch, whose data its cache may still hold,
 * and then helps with the others. */
#ifndef WC_RUNTIME_CPU_RANGES_H
#define WC_RUNTIME_CPU_RANGES_H

#include "runtime/cpu/machine.h"

#include <stdatomic.h>
#include <stdbool.h>

struct wc_cpu_range {
    char padding_before[WC_CACHE_LINE_BYTES];
    _Atomic uint64_t next;
    uint64_t end;
    atomic_bool has_owner;
    char padding_after[WC_CACHE_LINE_BYTES / 2];
};

/* One thread's way through the ranges. */
struct wc_cpu_claims {
    uint64_t first, count; /* the latest chunk */
    bool takes_one;        /* block at a time, as a block may wait for the next */

    struct wc_cpu_range *ranges;
    unsigned range_count, current, ranges_left;
    uint64_t claimed_ns;
};

void wc_cpu_split(struct wc_cpu_range *ranges, unsigned range_count, uint64_t blocks);

/* *usual_range is the thread's to keep from launch to launch. */
struct wc_cpu_claims wc_cpu_begin_claims(struct wc_cpu_range *ranges, unsigned range_count,
                                         unsigned *usual_range);
/* Called when the last chunk has run. Returns false if no block is left. */
bool wc_cpu_claim(struct wc_cpu_claims *claims);

#endif
