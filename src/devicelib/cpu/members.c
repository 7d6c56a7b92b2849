/* PTX's operations among any lanes of a warp, on the CPU's reference tier, where each lane runs by
 * itself and so must be told which others to wait for. */
#include "abi/cpu.h"
#include "abi/manifest.h"
#include "devicelib/common/vocabulary.h"

extern _Thread_local struct wc_cpu_thread *self __asm__("warpc.local.self");

uint32_t wc_native_shuffle_among(uint32_t value, unsigned lane, uint32_t members)
{
    struct wc_cpu_thread *thread = self;
    value = thread->block->services->shuffle(thread, value, lane, members);
    self = thread;
    return value;
}

uint32_t wc_native_ballot_among(bool predicate, uint32_t members)
{
    struct wc_cpu_thread *thread = self;
    uint32_t votes = thread->block->services->ballot(thread, predicate, members);
    self = thread;
    return votes & members;
}

/* A lane leaves word of where it is, and lets the others run. The first to run again gathers those
 * that have come to the same call. */
__attribute__((noinline)) uint32_t wc_native_active_lanes(void)
{
    static _Thread_local struct arrival {
        const void *call;
        uint32_t lanes;
    } arrivals[WC_MAX_BLOCK_THREADS];
    struct wc_cpu_thread *thread = self;
    const uint32_t *id = thread->id, *size = thread->block->size;
    struct arrival *own = &arrivals[id[0] + (size[0] * (id[1] + (size[1] * id[2])))];
    struct arrival *warp = own - thread->lane;
    own->call = __builtin_return_address(0);
    thread->block->services->yield(thread);
    self = thread;

    uint32_t lanes = 0;
    for (unsigned lane = 0; own->call && lane < WC_CPU_WARP_LANES; lane++)
        lanes |= (uint32_t)(warp[lane].call == own->call) << lane;
    for (uint32_t rest = lanes; rest; rest &= rest - 1)
        warp[__builtin_ctz(rest)] = (struct arrival){NULL, lanes};
    return own->lanes;
}
