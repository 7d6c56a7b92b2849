/* Each block waits for the next, so all must run at once, whatever the number of threads. */
// RUN: warpc cc -O2 --targets=cpu:x86-64 %s -o %t
// RUN: env WARPC_THREADS=1 %t
// RUN: env WARPC_THREADS=2 %t
#include <warpc.h>

enum { BLOCKS = 7 };

WARPC_KERNEL void relay(volatile int *counts)
{
    const unsigned block = warpc_block_id(0);
    int later = 0;
    while (block + 1 < BLOCKS && !(later = counts[block + 1])) {
    }
    if (warpc_thread_id(0) == 0)
        counts[block] = later + 1;
}

int main(void)
{
    int first = 0, *counts = warpc_alloc(BLOCKS * sizeof *counts);
    return warpc_copy(counts, (int[BLOCKS]){0}, BLOCKS * sizeof *counts) ||
           warpc_launch(relay, WARPC_CONFIG(.grid = {BLOCKS}, .block = {32}), counts) ||
           warpc_copy(&first, counts, sizeof first) || first != BLOCKS;
}
