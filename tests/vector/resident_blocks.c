/* Each of the last blocks waits for the next, so all of those must run at once, whatever the number
 * of threads and however quick the blocks before them were. */
// RUN: warpc cc -O2 --targets=cpu:x86-64 %s -o %t
// RUN: env WARPC_THREADS=1 %t
// RUN: env WARPC_THREADS=2 %t
#include <warpc.h>

enum { BLOCKS = 7, QUICK_BLOCKS = 5000 };

WARPC_KERNEL void relay(volatile int *counts)
{
    if (warpc_block_id(0) < QUICK_BLOCKS)
        return;
    const unsigned block = warpc_block_id(0) - QUICK_BLOCKS;
    int later = 0;
    while (block + 1 < BLOCKS && !(later = counts[block + 1])) {
    }
    if (warpc_thread_id(0) == 0)
        counts[block] = later + 1;
}

/* Its barriers keep it on the fast tier. */
WARPC_KERNEL void relay_together(volatile int *counts)
{
    WARPC_SHARED int seen;
    if (warpc_block_id(0) < QUICK_BLOCKS)
        return;
    const unsigned block = warpc_block_id(0) - QUICK_BLOCKS;
    int later = 0;
    while (block + 1 < BLOCKS && !later) {
        if (warpc_thread_id(0) == 0)
            seen = counts[block + 1];
        warpc_barrier();
        later = seen;
        warpc_barrier();
    }
    if (warpc_thread_id(0) == 0)
        counts[block] = later + 1;
}

static int fails(void (*kernel)(volatile int *))
{
    int first = 0, *counts = warpc_alloc(BLOCKS * sizeof *counts);
    return warpc_copy(counts, (int[BLOCKS]){0}, BLOCKS * sizeof *counts) ||
           warpc_launch(kernel, WARPC_CONFIG(.grid = {QUICK_BLOCKS + BLOCKS}, .block = {32}),
                        counts) ||
           warpc_copy(&first, counts, sizeof first) || first != BLOCKS;
}

int main(void)
{
    return fails(relay) || fails(relay_together);
}

/* The search for waiting loops must cope with any control flow. */
WARPC_KERNEL void poll_in_a_switch(_Atomic int *state, int *out)
{
    for (;;)
        switch (*state) {
        case 0:
            continue;
        case 1:
            *out += 3;
            break;
        case 2:
            *out *= 5;
            break;
        default:
            return;
        }
}
