/* All threads mark the same cells, and each stops at a cell that it finds marked. However they
 * race, the first to reach a cell goes on, so every cell gets its mark. */
// RUN: warpc cc -O2 --targets=cpu:x86-64 %s -o %t
// RUN: %t
#include <warpc.h>

enum { CELLS = 8 };

WARPC_KERNEL void mark(int *cells, int count)
{
    int is_done = 0;
    for (int i = 0; i < count; i++) {
        if (!is_done) {
            is_done = cells[i];
            cells[i] = 1;
        }
        warpc_barrier();
    }
}

int main(void)
{
    int host[CELLS] = {0}, *cells = warpc_alloc(sizeof host);
    return warpc_copy(cells, host, sizeof host) ||
           warpc_launch(mark, WARPC_CONFIG(.grid = {1}, .block = {128}), cells, CELLS) ||
           warpc_copy(host, cells, sizeof host) || !host[CELLS - 1];
}
