/* The portable forms of asynchronous copies, and of barriers at which arriving and waiting are two
 * steps. Such a barrier is one word: the arrivals that this phase lacks, above them those that each
 * phase takes, and the phase's parity in the top bit. A token is the word before an arrival. */
#ifndef WC_DEVICELIB_PHASES_H
#define WC_DEVICELIB_PHASES_H

#include <stdbool.h>
#include <stdint.h>

#define WC_PHASE_INLINE static inline __attribute__((always_inline))

WC_PHASE_INLINE void wc_copy_piece(void *to, const void *from, unsigned bytes)
{
#define WC_COPY(n) \
    __builtin_memcpy(__builtin_assume_aligned(to, n), __builtin_assume_aligned(from, n), n)
    if (bytes == 16)
        WC_COPY(16);
    else if (bytes == 8)
        WC_COPY(8);
    else
        WC_COPY(4);
#undef WC_COPY
}

WC_PHASE_INLINE void wc_phase_init(uint64_t *barrier, unsigned count)
{
    *barrier = (uint64_t)count << 32 | count;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the atomic operations write it
WC_PHASE_INLINE uint64_t wc_phase_arrive(uint64_t *barrier, bool leaves)
{
    const uint64_t share = (uint64_t)leaves << 32 | 1;
    const uint64_t before = __atomic_fetch_sub(barrier, share, __ATOMIC_ACQ_REL);
    if ((uint32_t)before == 1)
        __atomic_fetch_add(barrier, UINT64_C(1) << 63 | ((before - share) >> 32 & INT32_MAX),
                           __ATOMIC_RELEASE);
    return before;
}

/* Whether the last phase of that parity has ended. */
WC_PHASE_INLINE bool wc_phase_test_parity(const uint64_t *barrier, bool parity)
{
    return __atomic_load_n(barrier, __ATOMIC_ACQUIRE) >> 63 != parity;
}

WC_PHASE_INLINE bool wc_phase_test(const uint64_t *barrier, uint64_t token)
{
    return wc_phase_test_parity(barrier, token >> 63);
}

#endif
