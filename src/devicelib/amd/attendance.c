/* Finds lanes that came to a barrier or warp operation apart: see back/amd/attendance.c. If a lane
 * was late, then at its own call it either finds those that missed it, or misses them in turn.
 * lint-flags: --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -ffreestanding */
#include "devicelib/common/vocabulary.h"

#define INLINE __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline, cold))

/* The lanes that a thread has missed. */
struct attendance {
    uint64_t at_barriers, at_warp_operations;
};

static INLINE uint64_t votes(bool condition)
{
    return wc_ballot(condition, wc_warp_size());
}

static INLINE void fail_if_any(bool is_late)
{
    if (__builtin_expect(votes(is_late) != 0, false))
        wc_assert_fail("the lanes of a warp came to a barrier or warp operation in different "
                       "recursive or indirect calls, which AMD's GPUs cannot join",
                       NULL, 0, NULL);
}

static OUT_OF_LINE bool was_missed_in_turn(uint64_t missed)
{
    uint64_t missed_by = 0;
#pragma nounroll
    for (unsigned lane = 0; lane < wc_warp_size(); lane++) {
        const uint64_t lanes = votes(missed >> lane & 1);
        missed_by = lane == wc_lane_id() ? lanes : missed_by;
    }
    return missed & missed_by;
}

static INLINE void compare_records(uint64_t missed)
{
    if (votes(missed & votes(true)))
        fail_if_any(was_missed_in_turn(missed));
}

void wc_amd_attend(uint64_t members, unsigned is_barrier,
                   struct attendance *missed) __asm__("warpc.amd.attend");
INLINE void wc_amd_attend(uint64_t members, unsigned is_barrier, struct attendance *missed)
{
    const uint64_t present = votes(true);
    uint64_t *lanes = is_barrier ? &missed->at_barriers : &missed->at_warp_operations;
    fail_if_any(*lanes & members & present);
    *lanes |= members & ~present;
    /* A lane that went straight to this barrier was no member of the warp operations before it. */
    if (is_barrier) {
        compare_records(missed->at_warp_operations);
        missed->at_warp_operations &= ~present;
    }
}

void wc_amd_leave(const struct attendance *missed) __asm__("warpc.amd.leave");
INLINE void wc_amd_leave(const struct attendance *missed)
{
    compare_records(missed->at_barriers);
    compare_records(missed->at_warp_operations);
}
