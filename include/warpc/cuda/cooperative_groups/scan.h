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

template <unsigned Size, class Value, class Combine = plus<Value>>
WARPC_ON_DEVICE_ Value inclusive_scan(const __warp_group<Size> &group, Value value,
                                      Combine &&combine = Combine())
{
    const unsigned warp = group.thread_rank() / 32;
    value = inclusive_scan(__lane_tile<32>(group), value, combine);
    const Value earlier = group.__across_warps(value, 31, 0, warp, combine);
    return warp ? combine(earlier, value) : value;
}

template <unsigned Size, class Value, class Combine = plus<Value>>
WARPC_ON_DEVICE_ Value exclusive_scan(const __warp_group<Size> &group, Value value,
                                      Combine &&combine = Combine())
{
    const __lane_tile<32> lanes(group);
    const unsigned warp = group.thread_rank() / 32;
    value = inclusive_scan(lanes, value, combine);
    const Value earlier = group.__across_warps(value, 31, 0, warp, combine);
    value = lanes.shfl_up(value, 1);
    if (lanes.thread_rank() == 0)
        return warp ? earlier : Value();
    return warp ? combine(earlier, value) : value;
}

/* These combine the group's total with a cuda::atomic, and start from what that held. */

template <class Group, class Atomic, class Value, class Combine>
WARPC_ON_DEVICE_ Value __take_start(const Group &group, Atomic &atomic, Value total,
                                    Combine combine)
{
    const unsigned last = group.size() - 1;
    return group.shfl(group.thread_rank() == last ? __update(atomic, total, combine) : total, last);
}

template <class Group, class Atomic, class Value, class Combine = plus<Value>>
WARPC_ON_DEVICE_ Value inclusive_scan_update(const Group &group, Atomic &&atomic, Value value,
                                             Combine combine = Combine())
{
    value = inclusive_scan(group, value, combine);
    return combine(__take_start(group, atomic, value, combine), value);
}

template <class Group, class Atomic, class Value, class Combine = plus<Value>>
WARPC_ON_DEVICE_ Value exclusive_scan_update(const Group &group, Atomic &&atomic, Value value,
                                             Combine combine = Combine())
{
    const Value earlier = exclusive_scan(group, value, combine);
    const bool is_first = group.thread_rank() == 0;
    const Value start =
        __take_start(group, atomic, is_first ? value : combine(earlier, value), combine);
    return is_first ? start : combine(start, earlier);
}

} // namespace cooperative_groups

#endif

#endif
