/* Cooperative groups: the grid, the block, tiles, and any set of a warp's lanes. */
#ifndef WARPC_CUDA_COOPERATIVE_GROUPS_H
#define WARPC_CUDA_COOPERATIVE_GROUPS_H

#include "device/async.h"

#ifdef __CUDA__

#define WARPC_METHOD_ __device__ WARPC_INLINE_

namespace cooperative_groups
{

/* A block, or some of a warp's lanes. The classes below add no state but their place in a parent,
 * so any of them may be passed as this one. */
class thread_group
{
  public:
    unsigned __lanes; /* a mask, or 0 for a block */
    unsigned __size, __rank;

    WARPC_METHOD_ thread_group(unsigned lanes, unsigned count, unsigned rank)
        : __lanes(lanes), __size(count), __rank(rank)
    {
    }

    WARPC_METHOD_ void sync() const
    {
        if (__lanes)
            __syncwarp(__lanes);
        else
            __syncthreads();
    }

    WARPC_METHOD_ unsigned long long size() const
    {
        return __size;
    }

    WARPC_METHOD_ unsigned long long num_threads() const
    {
        return __size;
    }

    WARPC_METHOD_ unsigned long long thread_rank() const
    {
        return __rank;
    }
};

/* A barrier in two steps. Waiting for all threads to wait is more than the second one promises. */
#define WARPC_SPLIT_BARRIER_                             \
    struct arrival_token {                               \
    };                                                   \
    WARPC_ON_DEVICE_ arrival_token barrier_arrive()      \
    {                                                    \
        return arrival_token();                          \
    }                                                    \
    WARPC_ON_DEVICE_ void barrier_wait(arrival_token &&) \
    {                                                    \
        sync();                                          \
    }

class thread_block : public thread_group
{
  public:
    WARPC_METHOD_ thread_block() : thread_group(0, size(), thread_rank())
    {
    }

    WARPC_SPLIT_BARRIER_

    WARPC_ON_DEVICE_ void sync()
    {
        __syncthreads();
    }

#define WARPC_QUERY_(Result, name, ...) \
    WARPC_ON_DEVICE_ Result name()      \
    {                                   \
        return __VA_ARGS__;             \
    }
    WARPC_QUERY_(unsigned, size, blockDim.x *blockDim.y *blockDim.z)
    WARPC_QUERY_(unsigned, num_threads, size())
    WARPC_QUERY_(unsigned, thread_rank,
                 threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z))))
    WARPC_QUERY_(dim3, group_index, blockIdx)
    WARPC_QUERY_(dim3, thread_index, threadIdx)
    WARPC_QUERY_(dim3, group_dim, blockDim)
    WARPC_QUERY_(dim3, dim_threads, blockDim)
};

class grid_group
{
  public:
    WARPC_SPLIT_BARRIER_

    WARPC_ON_DEVICE_ void sync()
    {
        __syncthreads();
        if (!(threadIdx.x | threadIdx.y | threadIdx.z))
            __warpc_grid_wait();
        __syncthreads();
    }

    /* Otherwise every kernel that passes a group in that way would seem to have a grid barrier. */
    __attribute__((unavailable("warpc cannot pass a grid_group as a thread_group"))) __device__
    operator thread_group() const;

    WARPC_QUERY_(bool, is_valid, __warpc_is_cooperative())
    WARPC_QUERY_(unsigned long long, num_blocks, 1ULL * gridDim.x * gridDim.y * gridDim.z)
    WARPC_QUERY_(unsigned long long, block_rank,
                 blockIdx.x + (gridDim.x * (blockIdx.y + (1ULL * gridDim.y * blockIdx.z))))
    WARPC_QUERY_(unsigned long long, size, num_blocks() * thread_block::size())
    WARPC_QUERY_(unsigned long long, num_threads, size())
    WARPC_QUERY_(unsigned long long, thread_rank,
                 (block_rank() * thread_block::size()) + thread_block::thread_rank())
    WARPC_QUERY_(dim3, block_index, blockIdx)
    WARPC_QUERY_(dim3, group_dim, gridDim)
    WARPC_QUERY_(dim3, dim_blocks, gridDim)
    WARPC_QUERY_(dim3, dim_threads,
                 dim3(gridDim.x *blockDim.x, gridDim.y *blockDim.y, gridDim.z *blockDim.z))
    WARPC_QUERY_(dim3, thread_index,
                 dim3((blockIdx.x * blockDim.x) + threadIdx.x,
                      (blockIdx.y * blockDim.y) + threadIdx.y,
                      (blockIdx.z * blockDim.z) + threadIdx.z))
};
#undef WARPC_QUERY_

/* What tiles and coalesced groups have in common. A tile's lanes are `TileSize` in a row, and that
 * is 0 for any other set. Ranks follow the order of the lanes. */
template <unsigned TileSize> class __lane_group : public thread_group
{
  public:
    unsigned __meta_size, __meta_rank;

    WARPC_METHOD_ __lane_group(unsigned lanes, unsigned meta_size, unsigned meta_rank)
        : thread_group(lanes, TileSize ? TileSize : __popc(lanes),
                       TileSize ? __warpc_lane_id() & (TileSize - 1)
                                : __popc(lanes & ((1U << __warpc_lane_id()) - 1))),
          __meta_size(meta_size), __meta_rank(meta_rank)
    {
    }

    /* A constant for a whole warp, even in a function that is not inlined. */
    WARPC_METHOD_ unsigned __members() const
    {
        return TileSize == 32 ? ~0U : __lanes;
    }

    WARPC_METHOD_ unsigned __lane_of(unsigned rank) const
    {
        return TileSize ? __warpc::lane_at(rank, TileSize) : __fns(__lanes, 0, (rank % __size) + 1);
    }

    /* From a bit for each lane to a bit for each rank. */
    WARPC_METHOD_ unsigned __by_rank(unsigned lanes) const
    {
        if (TileSize)
            return lanes >> __lane_of(0);
        unsigned ranks = 0;
        for (unsigned rest = __lanes, bit = 1; rest; rest &= rest - 1, bit *= 2)
            ranks |= lanes & rest & -rest ? bit : 0;
        return ranks;
    }

    WARPC_METHOD_ void sync() const
    {
        __syncwarp(__members());
    }

    WARPC_METHOD_ unsigned thread_rank() const
    {
        return __rank;
    }

    WARPC_METHOD_ unsigned meta_group_size() const
    {
        return __meta_size;
    }

    WARPC_METHOD_ unsigned meta_group_rank() const
    {
        return __meta_rank;
    }

    template <class Value> WARPC_METHOD_ Value shfl(Value value, unsigned rank) const
    {
        return __warpc::from_lane(__members(), value, __lane_of(rank));
    }

    template <class Value> WARPC_METHOD_ Value shfl_up(Value value, unsigned distance) const
    {
        return shfl(value, distance <= __rank ? __rank - distance : __rank);
    }

    template <class Value> WARPC_METHOD_ Value shfl_down(Value value, unsigned distance) const
    {
        return shfl(value, distance < __size - __rank ? __rank + distance : __rank);
    }

    WARPC_METHOD_ int any(int predicate) const
    {
        return __any_sync(__members(), predicate);
    }

    WARPC_METHOD_ int all(int predicate) const
    {
        return __all_sync(__members(), predicate);
    }

    WARPC_METHOD_ unsigned ballot(int predicate) const
    {
        return __by_rank(__ballot_sync(__members(), predicate));
    }

    template <class Value> WARPC_METHOD_ unsigned match_any(Value value) const
    {
        return __by_rank(__match_any_sync(__members(), value));
    }

    template <class Value> WARPC_METHOD_ unsigned match_all(Value value, int &all_agree) const
    {
        return __by_rank(__match_all_sync(__members(), value, &all_agree));
    }
};

class coalesced_group : public __lane_group<0>
{
  public:
    WARPC_METHOD_ coalesced_group(unsigned lanes, unsigned meta_size, unsigned meta_rank)
        : __lane_group(lanes, meta_size, meta_rank)
    {
    }

    WARPC_METHOD_ unsigned size() const
    {
        return __size;
    }

    WARPC_METHOD_ unsigned num_threads() const
    {
        return __size;
    }
};

/* A tile of several warps. They meet and pass values in shared memory, with a place for each. */
template <unsigned Size> class __warp_group
{
    static_assert(Size <= 1024 && !(Size & (Size - 1)),
                  "a tile's size is a power of two up to 1024");

    WARPC_ON_DEVICE_ uint64_t *barrier()
    {
        __shared__ uint64_t __warpc_tile_barriers[1024 / Size];
        return &__warpc_tile_barriers[thread_block::thread_rank() / Size];
    }

  public:
    enum { __warps = Size / 32 };
    unsigned __meta_size, __meta_rank;

    /* An earlier tile may still be using the barrier. */
    template <class Parent>
    WARPC_METHOD_ explicit __warp_group(const Parent &parent)
        : __meta_size(parent.size() / Size), __meta_rank(parent.thread_rank() / Size)
    {
        if (parent.size() == Size && !__is_same(Parent, thread_block))
            return;
        parent.sync();
        if (thread_rank() == 0)
            __warpc_phase_init(barrier(), __warps);
        parent.sync();
    }

    WARPC_ON_DEVICE_ constexpr unsigned size()
    {
        return Size;
    }

    WARPC_ON_DEVICE_ constexpr unsigned num_threads()
    {
        return Size;
    }

    WARPC_ON_DEVICE_ unsigned thread_rank()
    {
        return thread_block::thread_rank() % Size;
    }

    WARPC_METHOD_ unsigned meta_group_size() const
    {
        return __meta_size;
    }

    WARPC_METHOD_ unsigned meta_group_rank() const
    {
        return __meta_rank;
    }

    WARPC_ON_DEVICE_ void sync()
    {
        __syncwarp();
        if (__warpc_lane_id() == 0)
            __warpc_phase_wait(barrier(), __warpc_phase_arrive(barrier()));
        __syncwarp();
    }

    /* One lane of each warp offers its value. Returns the combination of those of the warps from
     * `first` up to `end`, or of `first` alone if there are none. */
    template <class Value, class Combine>
    WARPC_ON_DEVICE_ Value __across_warps(Value value, unsigned lane, unsigned first, unsigned end,
                                          Combine &&combine)
    {
        __shared__ __warpc::words_of<Value> __warpc_tile_values[32];
        __warpc::words_of<Value> *values =
            &__warpc_tile_values[thread_block::thread_rank() / Size * __warps];
        if (__warpc_lane_id() == lane)
            __builtin_memcpy(&values[thread_rank() / 32], (const void *)&value, sizeof value);
        sync();
        Value total = value;
        __builtin_memcpy((void *)&total, &values[first], sizeof value);
        for (unsigned warp = first + 1; warp < end; warp++) {
            __builtin_memcpy((void *)&value, &values[warp], sizeof value);
            total = combine(total, value);
        }
        sync();
        return total;
    }

    template <class Value> WARPC_ON_DEVICE_ Value shfl(Value value, unsigned rank)
    {
        return __across_warps(value, rank % 32, rank % Size / 32, 0,
                              [](Value a, Value) { return a; });
    }

    WARPC_ON_DEVICE_ int any(int predicate)
    {
        return __across_warps(__any_sync(~0U, predicate), 0, 0, __warps,
                              [](int a, int b) { return a | b; });
    }

    WARPC_ON_DEVICE_ int all(int predicate)
    {
        return !any(!predicate);
    }
};

template <unsigned Size> class __lane_tile : public __lane_group<Size>
{
    static_assert(Size && !(Size & (Size - 1)), "a tile's size is a power of two");

  public:
    template <class Parent>
    WARPC_METHOD_ explicit __lane_tile(const Parent &parent)
        : __lane_group<Size>(~0U >> (32 - Size) << __warpc::lane_at(0, Size),
                             (parent.size() + Size - 1) / Size, parent.thread_rank() / Size)
    {
    }

    WARPC_ON_DEVICE_ constexpr unsigned size()
    {
        return Size;
    }

    WARPC_ON_DEVICE_ constexpr unsigned num_threads()
    {
        return Size;
    }

    template <class Value> WARPC_METHOD_ Value shfl_xor(Value value, unsigned bits) const
    {
        return __warpc::from_lane(this->__members(), value, __warpc::lane_across(bits, Size));
    }
};

template <unsigned Size>
using __tile_of =
    typename std::conditional<(Size > 32), __warp_group<Size>, __lane_tile<Size>>::type;

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __tile_of<Size>
{
  public:
    template <class Parent>
    WARPC_METHOD_ thread_block_tile(const Parent &parent, std::true_type) : __tile_of<Size>(parent)
    {
    }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size>
{
  public:
    WARPC_METHOD_ explicit thread_block_tile(const Parent &parent)
        : thread_block_tile<Size>(parent, std::true_type())
    {
    }
};

/* Large tiles have shared memory of their own. */
template <unsigned MostThreads = 1024> struct block_tile_memory {
};

template <unsigned MostThreads>
WARPC_ON_DEVICE_ thread_block this_thread_block(block_tile_memory<MostThreads> &)
{
    return thread_block();
}

WARPC_ON_DEVICE_ grid_group this_grid()
{
    return grid_group();
}

WARPC_ON_DEVICE_ thread_block this_thread_block()
{
    return thread_block();
}

WARPC_ON_DEVICE_ thread_block_tile<1> this_thread()
{
    return thread_block_tile<1, thread_block>(thread_block());
}

WARPC_ON_DEVICE_ coalesced_group coalesced_threads()
{
    return coalesced_group(__activemask(), 1, 0);
}

template <class Group> WARPC_ON_DEVICE_ void sync(const Group &group)
{
    group.sync();
}

template <class Group>
WARPC_ON_DEVICE_ auto thread_rank(const Group &group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}

template <class Group>
WARPC_ON_DEVICE_ auto group_size(const Group &group) -> decltype(group.size())
{
    return group.size();
}

template <unsigned Size, class Parent>
WARPC_ON_DEVICE_ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    static_assert(!__is_same(Parent, coalesced_group) && !__is_same(Parent, thread_group),
                  "a tile of a fixed size is part of a block or of another such tile");
    return thread_block_tile<Size, Parent>(parent);
}

WARPC_ON_DEVICE_ coalesced_group tiled_partition(const thread_group &parent, unsigned tile_size)
{
    if (!tile_size || tile_size > 32 || tile_size & (tile_size - 1))
        __assert_fail("a tile's size is a power of two up to 32", "cooperative_groups.h", 0,
                      "tiled_partition");
    const unsigned meta_rank = parent.__rank / tile_size;
    unsigned lanes = 0;
    if (parent.__lanes) {
        for (unsigned rest = parent.__lanes, rank = 0; rest; rest &= rest - 1, rank++)
            lanes |= rank / tile_size == meta_rank ? rest & -rest : 0;
    } else {
        const unsigned count = umin(tile_size, parent.__size - (meta_rank * tile_size));
        lanes = ~0U >> (32 - count) << __warpc::lane_at(0, tile_size);
    }
    return coalesced_group(lanes, (parent.__size + tile_size - 1) / tile_size, meta_rank);
}

/* A group that fits in one tile keeps its place in its own parent. */
WARPC_ON_DEVICE_ coalesced_group tiled_partition(const coalesced_group &parent, unsigned tile_size)
{
    const coalesced_group tile = tiled_partition((const thread_group &)parent, tile_size);
    return parent.size() <= tile_size ? parent : tile;
}

template <unsigned TileSize, class Label>
WARPC_ON_DEVICE_ coalesced_group labeled_partition(const __lane_group<TileSize> &parent,
                                                   Label label)
{
    const unsigned alike = __warpc::lanes_alike(parent.__members(), label),
                   first = __ffs(alike) - 1;
    const unsigned leaders = __ballot_sync(parent.__members(), __warpc_lane_id() == first);
    return coalesced_group(alike, __popc(leaders), __popc(leaders & ((1U << first) - 1)));
}

template <unsigned TileSize>
WARPC_ON_DEVICE_ coalesced_group binary_partition(const __lane_group<TileSize> &parent, bool side)
{
    const unsigned ayes = __ballot_sync(parent.__members(), side);
    const unsigned noes = __ballot_sync(parent.__members(), !side);
    const bool is_split = ayes && noes;
    return coalesced_group(side ? ayes : noes, 1 + is_split, is_split && side);
}

template <class Group, class Function, class... Arguments>
WARPC_ON_DEVICE_ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
WARPC_ON_DEVICE_ auto invoke_one_broadcast(const Group &group, Function &&function,
                                           Arguments &&...arguments) ->
    typename std::decay<decltype(function(static_cast<Arguments &&>(arguments)...))>::type
{
    typedef typename std::decay<decltype(function(static_cast<Arguments &&>(arguments)...))>::type
        Value;
    __warpc::words_of<Value> bits = {};
    if (group.thread_rank() == 0)
        bits = __builtin_bit_cast(__warpc::words_of<Value>,
                                  function(static_cast<Arguments &&>(arguments)...));
    return __builtin_bit_cast(Value, group.shfl(bits, 0));
}

} // namespace cooperative_groups

#undef WARPC_SPLIT_BARRIER_
#undef WARPC_METHOD_

#endif

#endif
