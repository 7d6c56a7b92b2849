/* The vocabulary on AMD's GPUs. The back end folds wc_warp_size(). Scopes and implicit arguments
 * are those of LLVM's "User Guide for AMDGPU Backend", for code object version 5.
 * lint-flags: --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -ffreestanding */
#include "devicelib/common/vocabulary.h"

#include <warpc/kernel.h>

#define INLINE __attribute__((always_inline))

#define DEFINE_BY_DIMENSION(name, builtin)                        \
    INLINE unsigned name(unsigned dimension)                      \
    {                                                             \
        if (dimension == 0)                                       \
            return __builtin_amdgcn_##builtin##_x();              \
        return dimension == 1 ? __builtin_amdgcn_##builtin##_y()  \
                              : __builtin_amdgcn_##builtin##_z(); \
    }
DEFINE_BY_DIMENSION(wc_thread_id, workitem_id)
DEFINE_BY_DIMENSION(wc_block_id, workgroup_id)
DEFINE_BY_DIMENSION(wc_block_size, workgroup_size)

/* The implicit arguments start with hidden_block_count_x, _y and _z. */
INLINE unsigned wc_grid_size(unsigned dimension)
{
    typedef const __attribute__((address_space(4))) uint32_t implicit_word;
    return ((implicit_word *)__builtin_amdgcn_implicitarg_ptr())[dimension];
}

INLINE unsigned wc_shared_size(bool with_static)
{
    enum { GROUP_SEGMENT_SIZE_WORD = 7 };
    typedef const __attribute__((address_space(4))) uint32_t packet_word;
    unsigned total = ((packet_word *)__builtin_amdgcn_dispatch_ptr())[GROUP_SEGMENT_SIZE_WORD];
    return with_static ? total : total - __builtin_amdgcn_groupstaticsize();
}

typedef const __attribute__((address_space(0))) void *flat_address;

INLINE bool wc_is_in_shared(const void *address)
{
    return __builtin_amdgcn_is_shared((flat_address)address);
}

INLINE bool wc_is_in_private(const void *address)
{
    return __builtin_amdgcn_is_private((flat_address)address);
}

/* The steady counter runs at 100 MHz. */
INLINE uint64_t wc_nanoseconds(void)
{
    return __builtin_readsteadycounter() * 10;
}

/* A dispatch has fewer than 2^32 threads along each dimension, and the runtime refuses more. */
INLINE size_t wc_global_id(unsigned dimension)
{
    return (wc_block_id(dimension) * wc_block_size(dimension)) + wc_thread_id(dimension);
}

INLINE size_t wc_global_size(unsigned dimension)
{
    return wc_grid_size(dimension) * wc_block_size(dimension);
}

/* Each instruction counts the bits of half a mask that lie below this lane. */
INLINE unsigned wc_lane_id(void)
{
    unsigned lanes = wc_warp_size(), low = __builtin_amdgcn_mbcnt_lo(UINT32_MAX, 0);
    unsigned lane = lanes == 32 ? low : __builtin_amdgcn_mbcnt_hi(UINT32_MAX, low);
    __builtin_assume(lane < lanes);
    return lane;
}

/* s_barrier only waits: it orders no memory. */
INLINE void wc_barrier(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

INLINE void wc_warp_barrier(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

/* NOLINTBEGIN(bugprone-branch-clone): the scopes differ. */
INLINE void wc_fence(enum wc_scope scope)
{
    if (scope == WC_SCOPE_BLOCK)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    else if (scope == WC_SCOPE_DEVICE)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
    else
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}
/* NOLINTEND(bugprone-branch-clone) */

static INLINE unsigned source_lane(int from, unsigned source, unsigned width)
{
    unsigned lane = wc_lane_id(), own = lane & (width - 1);
    switch (from) {
    case WARPC_FROM_LANE_:
        return lane - own + source;
    case WARPC_FROM_ABOVE_:
        return own + source < width ? lane + source : lane;
    case WARPC_FROM_BELOW_:
        return own >= source ? lane - source : lane;
    default:
        return lane ^ source;
    }
}

/* ds_bpermute_b32 names a lane by its offset in bytes. */
INLINE uint32_t wc_shuffle(uint32_t value, int from, unsigned source, unsigned width)
{
    return __builtin_amdgcn_ds_bpermute(source_lane(from, source, width) * sizeof value, value);
}

/* With 32 lanes, the upper half is zero. */
uint64_t wave_ballot(bool predicate) __asm__("llvm.amdgcn.ballot.i64");

INLINE uint64_t wc_ballot(bool predicate, unsigned width)
{
    uint64_t votes = wave_ballot(predicate);
    if (width == wc_warp_size())
        return votes;
    return (votes >> (wc_lane_id() & -width)) & (UINT64_MAX >> (64 - width));
}

/* v_perm_b32 takes a byte, not a digit, for each choice, and its high word first. */
INLINE uint32_t wc_native_byte_permute(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t pairs = (selector & 0x77) | (selector & 0x7700) << 8;
    return __builtin_amdgcn_perm(high, low, (pairs | pairs << 4) & 0x07070707);
}
