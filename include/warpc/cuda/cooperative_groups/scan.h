/* Scans over a tile or a coalesced group. */
#ifndef WARPC_CUDA_COOPERATIVE_GROUPS_SCAN_H
#define WARPC_CUDA_COOPERATIVE_GROUPS_SCAN_H

#include "reduce.h"

#ifdef __CUDA__

namespace cooperative_groups
{

template <unsigned TileSize, class Value, class Combine = plus<Value>>
WARPC_ON_DEVICE_ Value inclusive_scan(const __lane_group<TileSize> &group, Value value,
                                      Combine &&combine = Combine())
{
    for (unsigned distance = 1; distance < (TileSize ? TileSize : group.__size); distance *= 2) {
        Value earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank())
            value = combine(value, earlier);
    }
    return value;
}

/* The first thread gets Value(), whatever the operation. */
template <unsigned TileSize, class Value, class Combine = plus<Value>>
WARPC_ON_DEVICE_ Value exclusive_scan(const __lane_group<TileSize> &group, Value value,
                                      Combine &&combine = Combine())
{
    value = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? value : Value();
}

} // namespace cooperative_groups

#endif

#endif
