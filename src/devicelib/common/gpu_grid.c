/* The grid barrier of both vendors' GPUs. Each one's library includes it. */
#include "abi/grid.h"
#include "devicelib/common/vocabulary.h"

#define INLINE __attribute__((always_inline))

/* The back end defines it. */
extern struct wc_grid_state wc_grid __asm__(WC_GRID_SYMBOL);

INLINE bool wc_is_cooperative(void)
{
    return !wc_grid.is_ordinary;
}

/* The shares add up to the top bit, so the last block frees the others just by arriving. */
INLINE void wc_grid_wait(void)
{
    const uint32_t top = 1U << 31, blocks = wc_grid_size(0) * wc_grid_size(1) * wc_grid_size(2);
    const uint32_t share = wc_block_id(0) | wc_block_id(1) | wc_block_id(2) ? 1 : top - blocks + 1;
    const bool is_cooperative = wc_is_cooperative();
    wc_fence(WC_SCOPE_DEVICE);
    if (!is_cooperative)
        wc_assert_fail(WC_GRID_NOT_COOPERATIVE, "warpc", 0, "a grid barrier");
    const uint32_t before = __scoped_atomic_fetch_add(&wc_grid.arrivals, share, __ATOMIC_RELAXED,
                                                      __MEMORY_SCOPE_DEVICE);
    for (uint32_t now = before + share; !((now ^ before) & top);)
        now = __scoped_atomic_load_n(&wc_grid.arrivals, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    wc_fence(WC_SCOPE_DEVICE);
}
