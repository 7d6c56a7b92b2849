/* clang's builtins for what the lanes of an AMD wave do together, as on a chip with 32 lanes. They
 * follow AMD's instruction set manuals, and act among the lanes that have come to them together. */
#ifndef WARPC_HIP_AMD_LANES_H
#define WARPC_HIP_AMD_LANES_H

#include "../device_functions.h"
#include "lane_checks.h"

namespace __warpc
{

/* `otherwise` stands in for a lane that is not running. */
template <class Value>
WARPC_ON_DEVICE_ Value from_active(Value value, unsigned lane, Value otherwise)
{
    const unsigned active = __activemask();
    const bool is_active = lane < 32 && active >> lane & 1;
    value = from_lane(active, value, is_active ? lane : __warpc_lane_id());
    return is_active ? value : otherwise;
}

WARPC_ON_DEVICE_ unsigned lane_in_quad(unsigned choices)
{
    const unsigned own = __warpc_lane_id();
    return (own & ~3U) | (choices >> 2 * (own % 4) & 3);
}

/* The lane that a DPP control reads, or 32 for none. A row is 16 lanes. */
WARPC_ON_DEVICE_ unsigned lane_in_row(unsigned control, caller from)
{
    const unsigned own = __warpc_lane_id(), row = own & 16, place = own % 16, count = control % 16;
    switch (control & ~15U) {
    case 0x100: /* row_shl */
        return place + count < 16 ? own + count : 32;
    case 0x110: /* row_shr */
        return place >= count ? own - count : 32;
    case 0x120: /* row_ror */
        return row | (place - count) % 16;
    case 0x150: /* row_share */
        return row | count;
    case 0x160: /* row_xmask */
        return own ^ count;
    }
    if (control < 0x100)
        return lane_in_quad(control);
    if (control == 0x140 || control == 0x141) /* row_mirror, row_half_mirror */
        return own ^ (control == 0x140 ? 15 : 7);
    needs_64_lanes("a DPP control that crosses rows", from);
}

} // namespace __warpc

WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_wavefrontsize()
{
    return warpSize;
}

WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_ballot_w32(bool predicate)
{
    return __ballot_sync(__activemask(), predicate);
}

WARPC_ON_DEVICE_ unsigned long __builtin_amdgcn_ballot_w64(bool predicate)
{
    return __builtin_amdgcn_ballot_w32(predicate);
}

WARPC_ON_DEVICE_ unsigned long __builtin_amdgcn_read_exec()
{
    return __activemask();
}

WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_read_exec_lo()
{
    return __activemask();
}

WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_read_exec_hi()
{
    return 0;
}

WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_mbcnt_lo(unsigned bits, unsigned sum)
{
    return sum + __popc(bits & ((1U << __warpc_lane_id()) - 1));
}

WARPC_ON_DEVICE_ unsigned __builtin_amdgcn_mbcnt_hi(unsigned, unsigned sum)
{
    return sum;
}

WARPC_ON_DEVICE_ void __builtin_amdgcn_wave_barrier()
{
    __syncwarp(__activemask());
}

WARPC_ON_DEVICE_ int __builtin_amdgcn_readfirstlane(int value)
{
    const unsigned active = __activemask();
    return __warpc::from_lane(active, value, __builtin_ctz(active));
}

/* The hardware can read the register of a lane that is not running, but no other device can. */
WARPC_ON_DEVICE_ int __builtin_amdgcn_readlane(int value, unsigned lane, __warpc::caller from = {})
{
    const unsigned active = __activemask();
    if (lane >= 32)
        __warpc::needs_64_lanes("__builtin_amdgcn_readlane", from);
    if (!(active >> lane & 1))
        __assert_fail("the lane that is read is running", from.file, from.line,
                      "__builtin_amdgcn_readlane");
    return __warpc::from_lane(active, value, lane);
}

/* These two name a lane by its offset in bytes. */
WARPC_ON_DEVICE_ int __builtin_amdgcn_ds_bpermute(unsigned source, int value)
{
    return __warpc::from_active(value, source / 4 % 32, 0);
}

/* Of several lanes that write to one, the last wins. */
WARPC_ON_DEVICE_ int __builtin_amdgcn_ds_permute(unsigned destination, int value)
{
    const unsigned active = __activemask();
    unsigned writers = active;
#pragma unroll
    for (unsigned bit = 1; bit < 32; bit *= 2)
        writers &=
            __ballot_sync(active, destination / 4 & bit) ^ (__warpc_lane_id() & bit ? 0 : ~0U);
    return __warpc::from_active(value, 31 - __clz(writers), 0);
}

WARPC_ON_DEVICE_ int __builtin_amdgcn_ds_swizzle(int value, unsigned pattern)
    __attribute__((diagnose_if(pattern >= 0xc000,
                               "warpc does not support ds_swizzle's modes for rotation and FFT",
                               "error")))
{
    const unsigned by_bits = ((__warpc_lane_id() & pattern) | pattern >> 5) ^ pattern >> 10;
    return __warpc::from_active(
        value, pattern & 0x8000 ? __warpc::lane_in_quad(pattern) : by_bits % 32, 0);
}

template <class Old, class Value>
WARPC_ON_DEVICE_ Value __builtin_amdgcn_update_dpp(Old old, Value value, unsigned control,
                                                   unsigned rows, unsigned banks,
                                                   bool fills_with_zero, __warpc::caller from = {})
{
    const unsigned own = __warpc_lane_id();
    value = __warpc::from_active(value, __warpc::lane_in_row(control, from),
                                 fills_with_zero ? Value() : Value(old));
    return rows >> own / 16 & banks >> own / 4 % 4 & 1 ? value : Value(old);
}

template <class Value>
WARPC_ON_DEVICE_ Value __builtin_amdgcn_mov_dpp(Value value, unsigned control, unsigned rows,
                                                unsigned banks, bool fills_with_zero,
                                                __warpc::caller from = {})
{
    return __builtin_amdgcn_update_dpp(value, value, control, rows, banks, fills_with_zero, from);
}

#endif
