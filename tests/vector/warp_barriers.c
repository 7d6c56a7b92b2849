/* Lanes that wait at a warp barrier on each side of a branch meet, whichever side runs first. */
// RUN: warpc cc -O2 %{cpu} --remarks %s -o %t 2>&1 | FileCheck %s
// RUN: env WARPC_ON=cpu %t
#include <warpc.h>

WARPC_KERNEL void swap(int *low, int *high)
{
    WARPC_SHARED int cells[32];
    unsigned lane = warpc_lane_id();
    if (lane < 16) {
        cells[lane] = low[lane];
        // CHECK: remark: a warp's lanes may come to this operation at different times
        warpc_warp_barrier();
        low[lane] = cells[lane + 16];
    } else {
        cells[lane] = 2 * high[lane - 16];
        warpc_warp_barrier();
        high[lane - 16] = -cells[lane - 16];
    }
}

int main(void)
{
    int host[32], *device = warpc_alloc(sizeof host), wrong = 0;
    for (int i = 0; i < 32; i++)
        host[i] = i + 1;
    if (!device || warpc_copy(device, host, sizeof host) ||
        warpc_launch(swap, WARPC_CONFIG(.grid = {1}, .block = {32}), device, device + 16) ||
        warpc_copy(host, device, sizeof host))
        return 2;
    for (int i = 0; i < 16; i++)
        wrong += host[i] != 2 * (i + 17) || host[i + 16] != -(i + 1);
    return wrong;
}
