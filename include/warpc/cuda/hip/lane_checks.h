/* Much HIP source is written for warps of 64 lanes. Where a call shows that, the kernel stops. The
 * test is at run time, since programs also compile such code and then choose by warpSize. */
#ifndef WARPC_HIP_LANE_CHECKS_H
#define WARPC_HIP_LANE_CHECKS_H

#include "../device/libc.h"

namespace __warpc
{

/* As a default argument, it is the place of the call. */
struct caller {
    const char *file;
    unsigned line;
    __device__ constexpr caller(const char *in_file = __builtin_FILE(),
                                unsigned at_line = __builtin_LINE())
        : file(in_file), line(at_line)
    {
    }
};

WARPC_ON_DEVICE_ __attribute__((noreturn)) void needs_64_lanes(const char *function, caller from)
{
    __assert_fail("the code does not count on warps of 64 lanes (warpSize is 32)", from.file,
                  from.line, function);
}

constexpr int whole_warp = -1;

/* `reach` is how far away the other lane is. */
WARPC_ON_DEVICE_ int checked_width(int width, unsigned reach, const char *function, caller from)
{
    if (width > 32 || (width == whole_warp && reach / 32 == 1))
        needs_64_lanes(function, from);
    return width == whole_warp ? 32 : width;
}

} // namespace __warpc

#endif
