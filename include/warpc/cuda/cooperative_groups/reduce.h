/* Reductions over a tile or a coalesced group, and the operations that they and scans take. */
#ifndef WARPC_CUDA_COOPERATIVE_GROUPS_REDUCE_H
#define WARPC_CUDA_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups
{

#define WARPC_OPERATION_(name, result)                                    \
    template <class Value> struct name {                                  \
        __device__ WARPC_INLINE_ Value operator()(Value a, Value b) const \
        {                                                                 \
            return result;                                                \
        }                                                                 \
    };
WARPC_OPERATION_(plus, a + b)
WARPC_OPERATION_(less, b < a ? b : a)
WARPC_OPERATION_(greater, a < b ? b : a)
WARPC_OPERATION_(bit_and, (a & b))
WARPC_OPERATION_(bit_or, a | b)
WARPC_OPERATION_(bit_xor, a ^ b)
#undef WARPC_OPERATION_

template <unsigned TileSize, class Value, class Combine>
WARPC_ON_DEVICE_ Value reduce(const __lane_group<TileSize> &group, Value value, Combine &&combine)
{
    if (!TileSize)
        return __warpc::reduce_lanes(group.__members(), value, combine);
#pragma unroll
    for (unsigned bit = TileSize / 2; bit; bit /= 2)
        value =
            combine(value, __warpc::from_lane(group.__members(), value, __warpc_lane_id() ^ bit));
    return value;
}

template <unsigned Size, class Value, class Combine>
WARPC_ON_DEVICE_ Value reduce(const __warp_group<Size> &group, Value value, Combine &&combine)
{
    return group.__across_warps(reduce(__lane_tile<32>(group), value, combine), 0, 0, group.__warps,
                                combine);
}

/* Combines a value with a cuda::atomic, and returns what that held. */
template <class Atomic, class Value, class Combine>
WARPC_ON_DEVICE_ Value __update(Atomic &atomic, Value value, Combine combine)
{
    Value old = atomic.load();
    while (!atomic.compare_exchange_weak(old, combine(old, value))) {
    }
    return old;
}

template <class Atomic, class Value>
WARPC_ON_DEVICE_ Value __update(Atomic &atomic, Value value, plus<Value>)
{
    return atomic.fetch_add(value);
}

template <class Group, class Atomic, class Value, class Combine>
WARPC_ON_DEVICE_ void reduce_update_async(const Group &group, Atomic &&atomic, Value value,
                                          Combine combine)
{
    value = reduce(group, value, combine);
    if (group.thread_rank() == 0)
        __update(atomic, value, combine);
}

template <class Group, class Stored, class Value, class Combine>
WARPC_ON_DEVICE_ void reduce_store_async(const Group &group, Stored *to, Value value,
                                         Combine &&combine)
{
    value = reduce(group, value, combine);
    if (group.thread_rank() == 0)
        *to = value;
}

template <class Group, class Atomic, class Value, class Combine>
WARPC_ON_DEVICE_ auto reduce_store_async(const Group &group, Atomic &&atomic, Value value,
                                         Combine &&combine) -> decltype(atomic.store(value))
{
    value = reduce(group, value, combine);
    if (group.thread_rank() == 0)
        atomic.store(value);
}

} // namespace cooperative_groups

#endif

#endif
