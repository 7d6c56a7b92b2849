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

} // namespace cooperative_groups

#endif

#endif
